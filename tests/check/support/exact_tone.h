// clautogamma in double precision.
#pragma once

#include <algorithm>
#include <cmath>

#include "tests/check/support/check.h"
#include "tests/check/support/picture.h"

namespace gstcl::test {

inline constexpr const char* kToneModes[] = {"stretch", "gamma", "both", "fixed", "srgb"};

struct Tone {
  std::string mode = "both";
  double gamma = 2.2, percentile = 5, margin = 30, max_gain = 4, target = 0.5, max_gamma = 2.5;
  bool linked = true;
  int sample_step = 1;

  [[nodiscard]] std::string element() const { return "clautogamma name=tone " + properties(); }
  [[nodiscard]] std::string properties() const {
    return join("mode=", mode, " gamma=", gamma, " percentile=", percentile, " margin=", margin, " max-gain=", max_gain,
                " target=", target, " max-gamma=", max_gamma, " linked=", linked, " sample-step=", sample_step);
  }
};

struct Range {
  double lo, hi;
};

// Between a picture's code values and the scale of 0 to 255.
struct Scale {
  explicit Scale(const Picture& picture)
      : deep(picture.full_scale() > 255), black(picture.black(0)), span(black > 0 ? 219 : picture.full_scale()) {}

  [[nodiscard]] double level_of(double code) const {
    return deep ? std::floor(code / 16) * 255 / 4095 : std::clamp((code - black) * 255 / span, 0.0, 255.0);
  }

  // `curve` takes a level and gives a share of full scale.
  template <class Function>
  [[nodiscard]] double through(const Function& curve, double code) const {
    if (!deep) return black + span * curve(level_of(code));
    const double position = code * 4095 / 65535, bin = std::min(std::floor(position), 4094.0);
    return span * std::lerp(curve(level_of(16 * bin)), curve(level_of(16 * (bin + 1))), position - bin);
  }

  bool deep;
  double black, span;
};

// The curve that the settings choose for one picture.
class Curve {
 public:
  Curve(const Tone& tone, const Picture& picture) : tone_(tone), scale_(picture) {
    std::vector<std::vector<double>> channels;
    std::vector<double> pooled;
    for (size_t channel = 0; channel < picture.colour_planes(); ++channel) {
      channels.push_back(sample(picture.planes[channel]));
      pooled.insert(pooled.end(), channels.back().begin(), channels.back().end());
    }
    for (const std::vector<double>& samples : channels) ranges.push_back(range_of(tone.linked ? pooled : samples));
    if (tone.mode == "fixed") exponent = 1 / tone.gamma;
    if (tone.mode == "gamma" || tone.mode == "both") exponent = exponent_for(channels);
  }

  [[nodiscard]] Picture apply(Picture picture) const {
    for (size_t channel = 0; channel < picture.colour_planes(); ++channel) {
      const auto curve = [&](double level) { return bend(stretch(channel, level) / 255); };
      for (double& value : picture.planes[channel].samples) value = scale_.through(curve, value);
    }
    return picture;
  }

  std::vector<Range> ranges;
  double exponent = 1;

 private:
  [[nodiscard]] std::vector<double> sample(const Plane& plane) const {
    std::vector<double> samples;
    for (int y = 0; y < plane.size.height; y += tone_.sample_step) {
      for (int x = 0; x < plane.size.width; x += tone_.sample_step) samples.push_back(scale_.level_of(plane.at(x, y)));
    }
    return samples;
  }

  [[nodiscard]] Range range_of(std::vector<double> samples) const {
    const size_t k = std::max(1.0, std::ceil(samples.size() * tone_.percentile / 100));
    const auto nth = [&](size_t rank) {
      std::nth_element(samples.begin(), samples.begin() + rank, samples.end());
      return samples[rank];
    };
    return {nth(k - 1), nth(samples.size() - k)};
  }

  [[nodiscard]] double stretch(size_t channel, double value) const {
    const auto [lo, hi] = ranges[channel];
    const double d = hi - lo;
    if (d <= 0 || (tone_.mode != "stretch" && tone_.mode != "both")) return value;
    const double w = std::min(tone_.margin, d * std::min(tone_.max_gain - 1, d / 8) / 2);
    const double a = std::max(lo - w, 0.0), b = std::min(hi + w, 255.0);
    return std::clamp(a + (value - lo) * (b - a) / d, 0.0, 255.0);
  }

  [[nodiscard]] double exponent_for(const std::vector<std::vector<double>>& channels) const {
    // In ten-thousandths, so that white comes to exactly 1.
    const std::vector<double> weights = channels.size() == 3 ? std::vector{2126.0, 7152.0, 722.0} : std::vector{1e4};
    double sum = 0;
    for (size_t channel = 0; channel < channels.size(); ++channel) {
      for (const double value : channels[channel]) sum += weights[channel] * stretch(channel, value);
    }
    const double mean = sum / (1e4 * 255 * channels[0].size());
    if (mean <= 0 || mean >= 1) return 1;
    return std::clamp(std::log(tone_.target) / std::log(mean), 1 / tone_.max_gamma, tone_.max_gamma);
  }

  [[nodiscard]] double bend(double share) const {
    if (tone_.mode != "srgb") return std::pow(share, exponent);
    return share <= 0.0031308 ? 12.92 * share : 1.055 * std::pow(share, 1 / 2.4) - 0.055;
  }

  Tone tone_;
  Scale scale_;
};

inline Picture exact(const Tone& tone, const Picture& input) { return Curve(tone, input).apply(input); }

// `offset` is in 255ths of full scale.
inline Picture transformed(Picture picture, double gain, double offset) {
  const double full_scale = picture.full_scale();
  for (Plane& plane : picture.planes) {
    for (double& value : plane.samples)
      value = std::clamp(std::round(value * gain + offset * full_scale / 255), 0.0, full_scale);
  }
  return picture;
}

// Ordinary, bright, nearly black, nearly flat, clipped, and flat pictures.
inline std::vector<Picture> exposures(const std::string& format) {
  const Picture grain(format, kSmall, noise), dim(format, kSmall, scene);
  return {grain,
          dim,
          Picture(format, kSmall, scene, 2),
          transformed(dim, -1, 255),
          transformed(grain, 0.02, 0),
          transformed(grain, 0.01, 120),
          transformed(grain, 0.06, 60),
          transformed(dim, 4, -200),
          flat(format, kSmall, 0),
          transformed(grain, 0, 77),
          Picture(format, kSmall, white)};
}

}  // namespace gstcl::test
