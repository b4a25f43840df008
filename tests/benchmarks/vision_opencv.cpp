#include "tests/benchmarks/vision_opencv.h"

#include <algorithm>

namespace gstcl::vision {

void SpectrumPainter::paint(const cv::Mat& transform, cv::Size size, cv::OutputArray out) {
  const int left = size.width / 2;
  cv::split(transform.colRange(0, left + 1), parts_.data());
  cv::magnitude(parts_[0], parts_[1], magnitude_);
  magnitude_ += 1;
  cv::log(magnitude_, magnitude_);
  cv::normalize(magnitude_, levels_, 0, 255, cv::NORM_MINMAX, CV_8U);

  out.create(size, CV_8UC1);
  cv::Mat picture = out.getMat();
  const auto row_of = [&](int frequency) { return levels_.ptr((frequency + size.height) % size.height); };
  for (int y = 0; y < size.height; ++y) {
    const int frequency = y - size.height / 2;
    std::reverse_copy(row_of(-frequency) + 1, row_of(-frequency) + 1 + left, picture.ptr(y));
    std::copy_n(row_of(frequency), size.width - left, picture.ptr(y) + left);
  }
}

EdgeBounds edge_bounds(Canny step, const cv::Mat& input) {
  const auto peaks_above = [&](int level) {
    return reference(std::array<Step, 1>{Canny{level, level, step.aperture, step.l2}}, input);
  };
  return {peaks_above(step.high), peaks_above(step.low)};
}

cv::Mat reference(Steps steps, const cv::Mat& input) { return OpenCvChain<cv::Mat>(steps).process(input); }

}  // namespace gstcl::vision
