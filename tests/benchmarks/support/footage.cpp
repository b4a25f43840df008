#include "tests/benchmarks/support/footage.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "examples/support/picture.h"

namespace gstcl {
namespace {

constexpr int kFewestFrames = 4;
constexpr int kMostFrames = 160;  // tiny sizes are for trials and for host time, where the cache does not matter

// An 8-bit mosaic as a 12-bit sensor would see it, with noise in the new bits.
cv::Mat deepened(const cv::Mat& mosaic, int seed) {
  constexpr int kStep = 1 << (kSensorDepth - 8);
  cv::Mat samples(mosaic.size(), CV_16UC1);
  cv::RNG(seed + 1).fill(samples, cv::RNG::UNIFORM, 0, kStep);
  cv::addWeighted(mosaic, kStep, samples, 1, 0, samples, CV_16U);
  return samples;
}

}  // namespace

std::vector<cv::Mat> load_photographs(const std::string& directory) {
  std::vector<cv::Mat> photographs;
  if (directory.empty()) {
    for (int seed = 0; seed < 4; ++seed) photographs.push_back(draw_street({768, 512}, seed));
    return photographs;
  }
  const std::set<std::filesystem::path> sorted(std::filesystem::directory_iterator(directory), {});
  for (const std::filesystem::path& path : sorted) {
    if (g_regex_match_simple(R"(\.(png|jpe?g)$)", path.extension().c_str(), G_REGEX_CASELESS, {})) {
      photographs.push_back(read_picture(path));
    }
  }
  if (photographs.empty()) throw std::runtime_error("No PNG or JPEG file is in " + directory);
  return photographs;
}

cv::Mat mirrored(const cv::Mat& photograph, cv::Rect window) {
  cv::Mat larger;
  cv::copyMakeBorder(photograph, larger, 0, std::max(0, window.br().y - photograph.rows), 0,
                     std::max(0, window.br().x - photograph.cols), cv::BORDER_REFLECT_101 | cv::BORDER_ISOLATED);
  return larger(window);
}

Footage::Footage(std::vector<cv::Mat> photographs, cv::Size size)
    : lens(size, 0.8), photographs_(std::move(photographs)) {
  write_file(calibration(), lens.calibration());
}

cv::Mat Footage::make_frame(Format format, int index) const {
  const cv::Mat& photograph = photographs_[index % photographs_.size()];
  cv::Mat frame = mirrored(photograph, {{37 * index % photograph.cols, 23 * index % photograph.rows}, size()});
  if (format == Format::kBayer) return mosaic(frame);
  if (format == Format::kDeepBayer) return deepened(mosaic(frame), index);
  if (format == Format::kRgbx) return frame.clone();
  CV_Assert(format == Format::kGrey);
  cv::cvtColor(frame, frame, cv::COLOR_RGBA2GRAY);
  return frame;
}

const std::vector<cv::Mat>& Footage::frames(Format format) {
  std::vector<cv::Mat>& frames = frames_[format];
  if (frames.empty()) {
    const int count = std::clamp<int>(1.0 * kBytesInRotation / size().area() / bytes_per_pixel(format) + 1,
                                      kFewestFrames, kMostFrames);
    frames.resize(count);
    cv::parallel_for_({0, count}, [&](const cv::Range& range) {
      for (int i = range.start; i < range.end; ++i) frames[i] = make_frame(format, i);
    });
  }
  return frames;
}

}  // namespace gstcl
