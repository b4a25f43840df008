// The formats of the timed frames, and how a cv::Mat holds each.
#pragma once

#include <opencv2/core.hpp>

namespace gstcl {

// A kPackedBayer frame is its rows of bytes, and a kNv12 one its luma above its chroma. Bayer is rggb.
enum class Format { kBayer, kDeepBayer, kPackedBayer, kRgbx, kRgba64, kGrey, kNv12 };

// Of kDeepBayer and kPackedBayer.
inline constexpr int kSensorDepth = 12, kSensorWhite = (1 << kSensorDepth) - 1;

const char* caps_text(Format format);
double bytes_per_pixel(Format format);
// For the formats of one plane.
cv::Size picture_size(const cv::Mat& frame, Format format);

// An 8-bit mosaic as a 12-bit sensor would see it, with noise in the new bits.
cv::Mat deepened(const cv::Mat& mosaic, int seed);
// Between kDeepBayer and kPackedBayer.
cv::Mat packed(const cv::Mat& samples);
cv::Mat unpacked(const cv::Mat& bytes);
// In the colorimetry and chroma siting that the caps of kNv12 state.
cv::Mat nv12_of(const cv::Mat& rgbx);

}  // namespace gstcl
