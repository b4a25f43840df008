// How close each demosaic comes to the pictures that the mosaics were taken from.
#include <numeric>
#include <opencv2/imgproc.hpp>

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

cv::Mat through_plugin(Step method, const cv::Mat& raw) {
  const Work work = {"", Format::kBayer, {method}};
  Feed feed(work.elements(""), work.input, {raw}, Origin::kMalloc, Ending::kRead);
  feed.run(1);
  return feed.last_output();
}

}  // namespace

void section::quality(Bench& bench) {
  Table table(join("Demosaic quality, dB of PSNR over all three channels, rggb, ", kBorder, " border pixels left out"),
              {"method", "mean", "worst picture"});
  const auto add = [&](const char* name, const std::function<cv::Mat(const cv::Mat& raw)>& demosaic) {
    std::vector<double> scores;
    for (const cv::Mat& photograph : bench.photographs()) {
      scores.push_back(cv::PSNR(inner_colours(demosaic(mosaic(photograph))), inner_colours(photograph)));
    }
    table.add({name, fixed(std::reduce(scores.begin(), scores.end()) / scores.size(), 2),
               fixed(std::ranges::min(scores), 2)});
  };
  add("bilinear", std::bind_front(through_plugin, Step::kBilinear));
  add("malvar", std::bind_front(through_plugin, Step::kMalvar));
  add("directional", std::bind_front(through_plugin, Step::kDirectional));
  table.print();
}

}  // namespace gstcl
