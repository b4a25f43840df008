// clgaussian alone, with frames on the device, from a narrow sigma to the widest.
#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"
#include "tests/benchmarks/gaussian_peers.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

// Of the top rows, which keeps a wide kernel's reference quick. cv::GaussianBlur has only 8 bits for its weights.
std::string check_top(Checker& checker, const cv::Mat& output, const cv::Mat& input, const cv::Mat& weights,
                      Tolerance tolerance) {
  const cv::Range top(0, std::min(input.rows, 256));
  cv::Mat expected;
  cv::sepFilter2D(input.rowRange(top), expected, -1, weights, weights, {-1, -1}, 0, cv::BORDER_REPLICATE);
  return checker.compare(output.rowRange(top), expected, tolerance);
}

std::vector<std::string> measure(Bench& bench, const std::vector<cv::Mat>& frames, double sigma) {
  const int ksize = 2 * static_cast<int>(std::ceil(3 * sigma)) + 1;
  const cv::Mat weights = cv::getGaussianKernel(ksize, sigma, CV_32F);
  // NPP has no other border.
  Feed feed(join("clgaussian border=replicate sigma=", sigma, " ! ", kRgbxCaps), Format::kRgbx, frames, Origin::kDevice,
            Ending::kDiscard);
  const double ours = Bench::pipeline_ms(feed, bench.seconds);
  const std::string error = check_top(bench.checker, feed.last_output(), feed.last_input(), weights, kSameArithmetic);

  Figure npp, opencv;
  std::string npp_error = "-";
  if (const npp::Api* api = bench.npp_api()) {
    const NppResult result = npp_gaussian(*api, frames, weights, bench.seconds);
    npp = result.ms;
    npp_error = check_top(bench.checker, result.output, frames.front(), weights, kSamePicture);
  }
  if (bench.options.peers && bench.on_cpu) opencv = opencv_gaussian_ms(frames, ksize, sigma, bench.seconds);
  return {join(sigma),      number(ours), error,          number(npp),
          times(npp, ours), npp_error,    number(opencv), times(opencv, ours)};
}

}  // namespace

void section::gaussian(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kUltraHd})) {
    Table table(join("clgaussian, RGBx ", text_of(size), " (targets: 2x NPP, 1.5x OpenCV, sigma 100 within 2x of 10)"),
                {"sigma", "ms", "error", "NPP", "ahead", "error", "OpenCV", "ahead"});
    for (const double sigma : {0.5, 1.2, 2.0, 3.0, 5.0, 10.0, 30.0, 100.0})
      table.add(measure(bench, bench.footage(size).frames(Format::kRgbx), sigma));
    table.print();
  }
}

}  // namespace gstcl
