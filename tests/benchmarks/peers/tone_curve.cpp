#include "tests/benchmarks/peers/tone_curve.h"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

constexpr double kWhite = 255;
constexpr double kPercentile = 5, kMargin = 30, kMaxGain = 4, kTarget = 0.5, kMaxGamma = 2.5;
constexpr std::array kLumaWeights = {0.2126, 0.7152, 0.0722};

double level_of(int bin, int bins) { return bin * kWhite / (bins - 1); }

double level_at_rank(const cv::Mat_<double>& counts, double rank) {
  int bin = 0;
  for (double seen = counts(0); seen < rank && bin < counts.rows - 1;) seen += counts(++bin);
  return level_of(bin, counts.rows);
}

cv::Mat table_of(cv::Mat_<double>& curve, double exponent) {
  for (double& share : curve) share = std::pow(share, exponent);
  cv::Mat table;
  curve.reshape(1, 1).convertTo(table, curve.rows == 256 ? CV_8U : CV_16U, curve.rows == 256 ? 255 : 65535);
  return table;
}

}  // namespace

cv::Mat tone_curve(const Histograms& histograms) {
  const int bins = static_cast<int>(histograms[0].total());
  cv::Mat_<double> pooled(bins, 1, 0.0), weighted(bins, 1, 0.0);
  for (size_t channel = 0; channel < histograms.size(); ++channel) {
    for (int bin = 0; bin < bins; ++bin) {
      const double count = histograms[channel].at<float>(bin);
      pooled(bin) += count;
      weighted(bin) += kLumaWeights[channel] * count;
    }
  }
  const double samples = cv::sum(pooled)[0];
  const double rank = std::max(1.0, std::ceil(samples * kPercentile / 100));
  const double low = level_at_rank(pooled, rank), high = level_at_rank(pooled, samples + 1 - rank), range = high - low;
  const double widening = std::min(kMargin, range * std::min(kMaxGain - 1, range / 8) / 2);
  const double from = std::max(low - widening, 0.0), to = std::min(high + widening, kWhite);

  cv::Mat_<double> curve(bins, 1);
  for (int bin = 0; bin < bins; ++bin) {
    const double level = level_of(bin, bins);
    curve(bin) = (range > 0 ? std::clamp(from + (level - low) * (to - from) / range, 0.0, kWhite) : level) / kWhite;
  }
  const double mean = curve.dot(weighted) / cv::sum(weighted)[0];
  const double exponent =
      mean > 0 && mean < 1 ? std::clamp(std::log(kTarget) / std::log(mean), 1 / kMaxGamma, kMaxGamma) : 1;
  return table_of(curve, exponent);
}

cv::Mat gamma_curve(double gamma, int bins) {
  cv::Mat_<double> line(bins, 1);
  for (int bin = 0; bin < bins; ++bin) line(bin) = level_of(bin, bins) / kWhite;
  return table_of(line, 1 / gamma);
}

}  // namespace gstcl
