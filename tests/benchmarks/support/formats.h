// The formats of the chains' frames, each held in one cv::Mat.
#pragma once

namespace gstcl {

// A kNv12 frame is its luma above its chroma.
enum class Format { kBayer, kDeepBayer, kRgbx, kRgba64, kGrey, kNv12 };

// Of kDeepBayer.
inline constexpr int kSensorDepth = 12, kSensorWhite = (1 << kSensorDepth) - 1;

// As in caps.
const char* format_name(Format format);
double bytes_per_pixel(Format format);

}  // namespace gstcl
