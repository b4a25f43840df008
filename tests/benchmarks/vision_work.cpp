#include "tests/benchmarks/vision_work.h"

#include "gst/base/error.h"

namespace gstcl::vision {
namespace {

std::string element(Grey /*step*/) { return "clconvert ! video/x-raw,format=GRAY8"; }
std::string element(Blur step) { return join("clgaussian ksize=", step.ksize, " sigma=", step.sigma); }
std::string element(Otsu /*step*/) { return "clthreshold invert=true"; }
std::string element(Threshold step) { return join("clthreshold invert=true method=fixed level=", step.level); }
std::string element(Distance step) {
  return join("cldistance normalize=", std::boolalpha, step.normalize, " scale=", step.scale);
}
std::string element(Morphology step) {
  return join("clmorphology operation=", step.operation == cv::MORPH_OPEN ? "open" : "dilate",
              " shape=", step.shape == cv::MORPH_RECT ? "rect" : "ellipse", " ksize=", step.ksize,
              " iterations=", step.iterations);
}
std::string element(Laplacian /*step*/) { return "cllaplacian"; }
std::string element(Canny /*step*/) { return "clcanny"; }
std::string element(Spectrum step) { return step.is_single ? "cldft precision=single" : "cldft"; }

constexpr Blur kDefaultBlur{9, 1.2}, kBinomialBlur{5, 0};
constexpr Distance kInkDepth{true, 3060};
constexpr Morphology kDilation{cv::MORPH_DILATE, cv::MORPH_RECT, 7}, kOpening{cv::MORPH_OPEN, cv::MORPH_ELLIPSE, 7, 3};

std::vector<Step> document_steps() { return {Grey{}, kBinomialBlur, Otsu{}, kInkDepth, Otsu{}, kDilation, kOpening}; }

std::vector<Step> document_up_to(int steps) {
  std::vector<Step> all = document_steps();
  all.resize(steps);
  return all;
}

}  // namespace

std::string elements(Steps steps) {
  std::string line;
  for (const Step& step : steps)
    line += (line.empty() ? "" : " ! ") + std::visit([](auto known) { return element(known); }, step);
  return line;
}

std::vector<Work> chains() {
  return {{"edges, canny", {Grey{}, kDefaultBlur, Canny{}}},
          {"edges, laplacian", {Grey{}, kDefaultBlur, Laplacian{}}},
          {"document", document_steps()}};
}

std::vector<Work> single_elements() {
  const std::vector<Step> grey = {Grey{}}, blurred = {Grey{}, kDefaultBlur};
  return {
      {"clconvert, to GRAY8", grey},
      {"clgaussian, 5x5", {kBinomialBlur}, grey},
      {"clgaussian, 9x9", {kDefaultBlur}, grey},
      {"clconvert and clgaussian, 9x9", blurred},
      {"clthreshold, otsu", {Otsu{}}, document_up_to(2)},
      {"clthreshold, fixed", {Threshold{127}}, grey},
      {"cldistance, normalized", {kInkDepth}, document_up_to(3)},
      {"cldistance, plain", {Distance{false, 1}}, document_up_to(3)},
      {"clmorphology, dilate rect 7", {kDilation}, document_up_to(5)},
      {"clmorphology, open ellipse 7 x3", {kOpening}, document_up_to(6)},
      {"clmorphology, grey rect 11", {Morphology{cv::MORPH_DILATE, cv::MORPH_RECT, 11}}, grey},
      {"clmorphology, grey rect 101", {Morphology{cv::MORPH_DILATE, cv::MORPH_RECT, 101}}, grey},
      {"cllaplacian", {Laplacian{}}, blurred},
      {"clcanny", {Canny{}}, blurred},
      {"cldft", {Spectrum{}}, grey},
      {"cldft, single", {Spectrum{true}}, grey},
  };
}

}  // namespace gstcl::vision
