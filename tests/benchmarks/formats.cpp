#include "tests/benchmarks/formats.h"

#include <array>
#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"

namespace gstcl {
namespace {

struct Description {
  const char* caps;
  double bytes_per_pixel;
};

// In the order of Format.
constexpr auto kDescriptions = std::to_array<Description>({
    {kBayerCaps, 1},
    {"video/x-bayer,format=rggb12le", 2},
    {"video/x-bayer,format=rggb12m", 1.5},
    {kRgbxCaps, 4},
    {"video/x-raw,format=RGBA64_LE", 8},
    {kGreyCaps, 1},
    {"video/x-raw,format=NV12,colorimetry=bt601,chroma-site=jpeg", 1.5},
});

}  // namespace

const char* caps_text(Format format) { return kDescriptions.at(static_cast<size_t>(format)).caps; }

double bytes_per_pixel(Format format) { return kDescriptions.at(static_cast<size_t>(format)).bytes_per_pixel; }

cv::Size picture_size(const cv::Mat& frame, Format format) {
  return {static_cast<int>(frame.cols * frame.elemSize() / bytes_per_pixel(format)), frame.rows};
}

cv::Mat deepened(const cv::Mat& mosaic, int seed) {
  constexpr int kStep = 1 << (kSensorDepth - 8);
  cv::Mat samples(mosaic.size(), CV_16UC1);
  cv::RNG(seed + 1).fill(samples, cv::RNG::UNIFORM, 0, kStep);
  cv::addWeighted(mosaic, kStep, samples, 1, 0, samples, CV_16U);
  return samples;
}

cv::Mat packed(const cv::Mat& samples) {
  cv::Mat groups(samples.rows, samples.cols / 2, CV_8UC3);
  groups.forEach<cv::Vec3b>([&](cv::Vec3b& group, const int* at) {
    const ushort* pair = samples.ptr<ushort>(at[0], 2 * at[1]);
    group = cv::Vec3i(pair[0] >> 4, pair[1] >> 4, pair[0] % 16 | pair[1] % 16 << 4);
  });
  return groups.reshape(1);
}

cv::Mat unpacked(const cv::Mat& bytes) {
  cv::Mat pairs(bytes.rows, bytes.cols / 3, CV_16UC2);
  pairs.forEach<cv::Vec2w>([&](cv::Vec2w& pair, const int* at) {
    const uchar* group = bytes.ptr(at[0], 3 * at[1]);
    pair = cv::Vec2i(group[0] << 4 | group[2] % 16, group[1] << 4 | group[2] >> 4);
  });
  return pairs.reshape(1);
}

cv::Mat nv12_of(const cv::Mat& rgbx) {
  cv::Mat luma, halved, chroma, frame;
  cv::transform(rgbx, luma, cv::Matx<float, 1, 5>{0.25679, 0.50413, 0.09791, 0, 16});
  cv::resize(rgbx, halved, rgbx.size() / 2, 0, 0, cv::INTER_AREA);
  cv::transform(halved, chroma,
                cv::Matx<float, 2, 5>{-0.14822, -0.29099, 0.43922, 0, 128, 0.43922, -0.36779, -0.07143, 0, 128});
  cv::vconcat(luma, chroma.reshape(1), frame);
  return frame;
}

}  // namespace gstcl
