// clremap in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/check/support/border.h"
#include "tests/check/support/exact_scaling.h"
#include "tests/check/support/picture.h"

namespace gstcl::test {

struct Point {
  double x, y;
};

// From an output pixel, or a place between pixels, to the input.
using Warp = std::function<Point(double x, double y)>;

struct Interpolation {
  const char* name;
  int taps;
  double (*weight)(double distance);
  double levels;  // the tolerance at exact positions
};

inline constexpr Interpolation kNearest = {"nearest", 1, [](double) { return 1.0; }, 0};
inline constexpr Interpolation kLinear = {"linear", 2, [](double d) { return 1 - d; }, 1.01};
inline constexpr Interpolation kCubic = {"cubic", 4,
                                         [](double d) {
                                           constexpr double a = -0.75;
                                           return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1
                                                        : a * (((d - 5) * d + 8) * d - 4);
                                         },
                                         0.6};
inline constexpr Interpolation kLanczos = {"lanczos", 8, [](double d) { return sinc(d) * sinc(d / 4); }, 0.6};

struct Tap {
  std::optional<int> index;
  double weight;
};

inline std::vector<Tap> taps_at(double position, int count, const Interpolation& interpolation, Border border) {
  const double first = interpolation.taps == 1 ? std::nearbyint(position) : std::floor(position);
  // As far out, but within an int, and on the same place of every border's period.
  const double period = 2.0 * count * std::max(count - 1, 1);
  const double near = std::abs(first) < 1e9 ? first : std::fmod(first, period) + std::copysign(16 * period, first);
  std::vector<Tap> taps;
  double sum = 0;
  for (int offset = (1 - interpolation.taps) / 2; offset <= interpolation.taps / 2; ++offset) {
    taps.push_back({border_index(border, static_cast<int>(near) + offset, count),
                    interpolation.weight(std::abs(position - first - offset))});
    sum += taps.back().weight;
  }
  for (Tap& tap : taps) tap.weight /= sum;
  return taps;
}

inline double sample_at(const Plane& plane, Point at, const Interpolation& interpolation, Border border,
                        double outside) {
  if (!std::isfinite(at.x) || !std::isfinite(at.y)) return outside;
  const std::vector<Tap> columns = taps_at(at.x, plane.size.width, interpolation, border);
  double sum = 0;
  for (const Tap& row : taps_at(at.y, plane.size.height, interpolation, border)) {
    for (const Tap& column : columns)
      sum += row.weight * column.weight * (row.index && column.index ? plane.at(*column.index, *row.index) : outside);
  }
  return sum;
}

// `colour` is that of the border in each plane, unless it is black.
inline Picture exactly_remapped(const Picture& input, Size size, const Warp& warp, const Interpolation& interpolation,
                                Border border, const std::vector<double>& colour) {
  Picture exact(input.format(), size);
  for (size_t plane = 0; plane < input.planes.size(); ++plane) {
    const bool is_chroma = GST_VIDEO_INFO_IS_YUV(&input.info) && plane > 0;
    const auto offset = [&](GstVideoChromaSite cosited) {
      return !is_chroma || input.info.chroma_site & cosited ? 0 : 0.5;
    };
    const Point origin = {offset(GST_VIDEO_CHROMA_SITE_H_COSITED), offset(GST_VIDEO_CHROMA_SITE_V_COSITED)};
    const double step = is_chroma ? 2 : 1, outside = colour.empty() ? input.black(plane) : colour[plane];
    exact.planes[plane].fill([&](int x, int y) {
      const Point at = warp(step * x + origin.x, step * y + origin.y);
      const double value = sample_at(input.planes[plane], {(at.x - origin.x) / step, (at.y - origin.y) / step},
                                     interpolation, border, outside);
      return std::clamp<double>(value, 0, input.full_scale());
    });
  }
  return exact;
}

inline void set_map(GstElement* remap, Size size, const std::vector<float>& pairs) {
  GBytes* bytes = g_bytes_new(pairs.data(), pairs.size() * sizeof(float));
  g_signal_emit_by_name(remap, "set-map", size.width, size.height, bytes);
  g_bytes_unref(bytes);
}

inline void set_map(GstElement* remap, Size size, const Warp& warp) {
  std::vector<float> pairs;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point position = warp(x, y);
      pairs.insert(pairs.end(), {static_cast<float>(position.x), static_cast<float>(position.y)});
    }
  }
  set_map(remap, size, pairs);
}

// Has no pattern, and is exact in a float: a multiple of 1/1024 from 0 to 1.
inline double scatter(double x, double y, double seed) {
  const double value = 43758.5 * std::sin(12.9 * x + 78.2 * y + seed);
  return std::floor((value - std::floor(value)) * 1024) / 1024;
}

}  // namespace gstcl::test
