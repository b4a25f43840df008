// The vision steps on OpenCV: a peer to time, and the reference for every output.
#pragma once

#include <array>
#include <opencv2/calib3d.hpp>  // where OpenCV 5 has parts of imgproc

#include "tests/benchmarks/vision_work.h"

namespace gstcl::vision {

// Draws what cldft does from a real picture's transform, of which only columns 0 to width / 2 are read.
class SpectrumPainter {
 public:
  void paint(const cv::Mat& transform, cv::Size size, cv::OutputArray out);

 private:
  std::array<cv::Mat, 2> parts_;
  cv::Mat magnitude_, levels_;
};

// `Image` is cv::Mat or cv::UMat. It allocates nothing after the first frame, though OpenCV itself does.
template <class Image>
class OpenCvSteps {
 public:
  void apply(const Step& step, const Image& in, Image& out) {
    std::visit([&](auto known) { run(known, in, out); }, step);
  }

 private:
  void run(Grey /*step*/, const Image& in, Image& out) { cv::cvtColor(in, out, cv::COLOR_RGBA2GRAY); }
  void run(Blur step, const Image& in, Image& out) {
    cv::GaussianBlur(in, out, {step.ksize, step.ksize}, step.sigma, step.sigma, step.border);
    if (step.sharpen > 0) cv::addWeighted(in, 1 + step.sharpen, out, -step.sharpen, 0, out);
  }
  void run(Otsu /*step*/, const Image& in, Image& out) {
    cv::threshold(in, out, 0, 255, cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
  }
  void run(Threshold step, const Image& in, Image& out) {
    cv::threshold(in, out, step.level, 255, cv::THRESH_BINARY_INV);
  }
  void run(Distance step, const Image& in, Image& out) {
    cv::distanceTransform(in, wide_, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    wide_.convertTo(out, CV_8U, step.scale / (step.normalize ? std::max(1.0, cv::norm(wide_, cv::NORM_INF)) : 1));
  }
  void run(Morphology step, const Image& in, Image& out) {
    cv::morphologyEx(in, out, step.operation, cv::getStructuringElement(step.shape, {step.ksize, step.ksize}), {-1, -1},
                     step.iterations);
  }
  void run(Laplacian step, const Image& in, Image& out) {
    cv::Laplacian(in, wide_, CV_16S, step.ksize, step.scale);
    cv::convertScaleAbs(wide_, out);
  }
  void run(Canny step, const Image& in, Image& out) { cv::Canny(in, out, step.low, step.high, step.aperture, step.l2); }
  void run(Spectrum /*step*/, const Image& in, Image& out) {
    in.convertTo(wide_, CV_32F);
    cv::dft(wide_, transform_, cv::DFT_COMPLEX_OUTPUT);
    painter_.paint(transform_, in.size(), out);
  }

  Image wide_;
  cv::Mat transform_;
  SpectrumPainter painter_;
};

template <class Image>
class OpenCvChain {
 public:
  explicit OpenCvChain(Steps steps) : steps_(steps.begin(), steps.end()), results_(steps.size()) {}

  const Image& process(const Image& input) {
    const Image* in = &input;
    for (size_t i = 0; i < steps_.size(); in = &results_[i++]) opencv_.apply(steps_[i], *in, results_[i]);
    return *in;
  }

 private:
  std::vector<Step> steps_;
  std::vector<Image> results_;
  OpenCvSteps<Image> opencv_;
};

// Whatever its hysteresis, Canny's method draws all that is in `strong` and nothing that is not in `weak`.
struct EdgeBounds {
  cv::Mat nearest_to(const cv::Mat& edges) const { return strong | (weak & edges); }

  cv::Mat strong, weak;
};
EdgeBounds edge_bounds(Canny step, const cv::Mat& input);

cv::Mat reference(Steps steps, const cv::Mat& input);

}  // namespace gstcl::vision
