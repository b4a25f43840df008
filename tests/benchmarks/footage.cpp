#include "tests/benchmarks/footage.h"

#include <opencv2/imgproc.hpp>
#include <set>

#include "examples/support/picture.h"

namespace gstcl {
namespace {

constexpr int kBytesInRotation = 125'000'000;  // an H100 caches 50 MB
constexpr int kFewestFrames = 4;
constexpr int kMostFrames = 160;  // tiny sizes are for trials and for host time, where the cache does not matter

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

Footage::Footage(std::vector<cv::Mat> photographs, cv::Size size)
    : lens(size, 0.8), photographs_(std::move(photographs)) {
  write_file(calibration(), lens.calibration());
}

// Mirrored and not scaled, so that every size has a photograph's detail per pixel.
cv::Mat Footage::make_frame(Format format, int index) const {
  const cv::Mat& photograph = photographs_[index % photographs_.size()];
  const cv::Rect window({37 * index % photograph.cols, 23 * index % photograph.rows}, size());
  cv::Mat frame;
  cv::copyMakeBorder(photograph, frame, 0, std::max(0, window.br().y - photograph.rows), 0,
                     std::max(0, window.br().x - photograph.cols), cv::BORDER_REFLECT_101);
  if (format == Format::kBayer) return mosaic(frame(window));
  if (format == Format::kDeepBayer) return deepened(mosaic(frame(window)), index);
  if (format == Format::kPackedBayer) return packed(deepened(mosaic(frame(window)), index));
  if (format == Format::kRgbx) return frame(window).clone();
  CV_Assert(format == Format::kGrey);
  cv::cvtColor(frame(window), frame, cv::COLOR_RGBA2GRAY);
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
