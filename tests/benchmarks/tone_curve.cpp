#include "tests/benchmarks/tone_curve.h"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

constexpr int kLevels = 256;
constexpr double kWhite = 255;
constexpr double kPercentile = 5, kMargin = 30, kMaxGain = 4, kTarget = 0.5, kMaxGamma = 2.5;
constexpr std::array kLumaWeights = {0.2126, 0.7152, 0.0722};

int level_at_rank(const cv::Mat_<double>& counts, double rank) {
  int level = 0;
  for (double seen = counts(0); seen < rank && level < kLevels - 1;) seen += counts(++level);
  return level;
}

}  // namespace

cv::Mat tone_curve(const Histograms& histograms) {
  cv::Mat_<double> pooled(kLevels, 1, 0.0), weighted(kLevels, 1, 0.0);
  for (size_t channel = 0; channel < histograms.size(); ++channel) {
    for (int level = 0; level < kLevels; ++level) {
      const double count = histograms[channel].at<float>(level);
      pooled(level) += count;
      weighted(level) += kLumaWeights[channel] * count;
    }
  }
  const double samples = cv::sum(pooled)[0];
  const double rank = std::max(1.0, std::ceil(samples * kPercentile / 100));
  const double low = level_at_rank(pooled, rank), high = level_at_rank(pooled, samples + 1 - rank), range = high - low;
  const double widening = std::min(kMargin, range * std::min(kMaxGain - 1, range / 8) / 2);
  const double from = std::max(low - widening, 0.0), to = std::min(high + widening, kWhite);

  cv::Mat_<double> curve(kLevels, 1);
  for (int level = 0; level < kLevels; ++level) {
    curve(level) = (range > 0 ? std::clamp(from + (level - low) * (to - from) / range, 0.0, kWhite) : level) / kWhite;
  }
  const double mean = curve.dot(weighted) / cv::sum(weighted)[0];
  const double exponent =
      mean > 0 && mean < 1 ? std::clamp(std::log(kTarget) / std::log(mean), 1 / kMaxGamma, kMaxGamma) : 1;
  cv::Mat table(1, kLevels, CV_8UC1);
  for (int level = 0; level < kLevels; ++level) {
    table.at<uchar>(level) = cv::saturate_cast<uchar>(kWhite * std::pow(curve(level), exponent));
  }
  return table;
}

}  // namespace gstcl
