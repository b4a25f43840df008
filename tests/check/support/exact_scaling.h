// clconvert's scaling, cropping, turning and borders in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/check/support/conversion.h"

namespace gstcl::test {

inline double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

struct Kernel {
  const char* name;
  double radius;
  double (*weight)(double distance);
};

inline constexpr Kernel kKernels[] = {
    {"linear", 1, [](double d) { return 1 - d; }},
    {"cubic", 2, [](double d) { return d < 1 ? (1 - d) * (1 + d - 1.5 * d * d) : -0.5 * (d - 1) * (2 - d) * (2 - d); }},
    {"lanczos", 3, [](double d) { return sinc(d) * sinc(d / 3); }}};

// One axis of the input: which of its pixels show, and on which pixels of the output.
struct Placing {
  int from, from_length, to, to_length;
  bool is_reversed = false;
};

struct Framing {
  Placing across, down;
  bool is_transposed = false;
  std::vector<double> border = {};  // in each plane
};

// Sample i of a plane lies at pixel origin + i * step, in the input and in the output.
struct Siting {
  int step;
  double origin_in, origin_out;
};

// Scales each row to `samples`, and returns the rows as columns. Borders are NaN. No `kernel` takes the nearest sample.
inline Plane scale_rows(const Plane& plane, int samples, const Placing& axis, const Siting& siting,
                        const Kernel* kernel) {
  const int step = siting.step, first = axis.from / step, last = (axis.from + axis.from_length - 1) / step;
  const double ratio = 1.0 * axis.from_length / axis.to_length, stretch = std::max(ratio, 1.0);
  Plane scaled({plane.size.height, samples});
  std::vector<std::pair<int, double>> taps;
  for (int i = 0; i < samples; ++i) {
    const double along = (step * i + siting.origin_out + 0.5 - axis.to) * ratio;
    const double centre =
        (axis.from + (axis.is_reversed ? axis.from_length - along : along) - 0.5 - siting.origin_in) / step;
    taps.clear();
    if (kernel) {
      for (int k = std::ceil(centre - kernel->radius * stretch); k <= centre + kernel->radius * stretch; ++k)
        taps.emplace_back(k, kernel->weight(std::abs(k - centre) / stretch));
    } else {
      taps.emplace_back(std::floor(centre + 0.5 + 1e-9), 1);
    }
    for (int row = 0; row < plane.size.height; ++row) {
      double sum = 0, total = 0;
      for (const auto& [k, weight] : taps) {
        sum += weight * plane.at(std::clamp(k, first, last), row);
        total += weight;
      }
      scaled.at(row, i) = step * i >= axis.to && step * i < axis.to + axis.to_length ? sum / total : NAN;
    }
  }
  return scaled;
}

inline Picture exactly_framed(const Picture& input, Size size, const Framing& framing, const Kernel* kernel) {
  Picture exact = like(input, size);
  const bool turns = framing.is_transposed;
  for (size_t c = 0; c < exact.planes.size(); ++c) {
    const auto siting = [&](int axis) {
      if (c == 0 || !GST_VIDEO_INFO_IS_YUV(&input.info)) return Siting{1, 0, 0};
      return Siting{2, chroma_origin(input, axis), chroma_origin(input, turns ? 1 - axis : axis)};
    };
    const auto [width, height] = exact.planes[c].size;
    const Plane across = scale_rows(input.planes[c], turns ? height : width, framing.across, siting(0), kernel);
    const Plane upright = scale_rows(across, turns ? width : height, framing.down, siting(1), kernel);
    exact.planes[c].fill([&](int x, int y) {
      const double sample = turns ? upright.at(y, x) : upright.at(x, y);
      return std::isnan(sample) ? framing.border.at(c) : std::clamp<double>(sample, 0, exact.full_scale());
    });
  }
  return exact;
}

inline Picture exactly_scaled(const Picture& input, Size size, const Kernel& kernel) {
  const Framing whole = {{0, input.size().width, 0, size.width}, {0, input.size().height, 0, size.height}};
  return exactly_framed(input, size, whole, &kernel);
}

}  // namespace gstcl::test
