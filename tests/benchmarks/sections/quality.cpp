// How close each demosaic comes to the pictures that the mosaics were taken from.
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

constexpr int kBorder = 10;

cv::Mat inner_colours(const cv::Mat& picture) {
  cv::Mat colours;
  cv::cvtColor(picture({kBorder, picture.rows - kBorder}, {kBorder, picture.cols - kBorder}), colours,
               cv::COLOR_RGBA2RGB);
  return colours;
}

cv::Mat demosaic(const char* method, const cv::Mat& raw) {
  Feed feed(join("clbayer2rgb method=", method, " ! ", kRgbxCaps), Format::kBayer, {raw}, Origin::kMalloc,
            Ending::kRead);
  feed.run(1);
  return feed.last_output();
}

}  // namespace

void section::quality(Bench& bench) {
  Table table(join("Demosaic quality, dB of PSNR over all three channels, rggb, ", kBorder, " border pixels left out"),
              {"method", "mean", "worst picture"});
  for (const char* method : {"bilinear", "malvar", "directional"}) {
    std::vector<double> scores;
    for (const cv::Mat& photograph : bench.photographs()) {
      scores.push_back(cv::PSNR(inner_colours(demosaic(method, mosaic(photograph))), inner_colours(photograph)));
    }
    table.add({method, fixed(std::reduce(scores.begin(), scores.end()) / scores.size(), 2),
               fixed(std::ranges::min(scores), 2)});
  }
  table.print();
}

}  // namespace gstcl
