// clbayer2rgb's defects, levels, flat field, white balance and colour matrix in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "tests/check/support/border.h"
#include "tests/check/support/check.h"
#include "tests/check/support/demosaic.h"
#include "tests/check/support/text.h"

namespace gstcl::test {

using Gains = std::array<double, 3>;
using Matrix = std::array<double, 9>;

inline constexpr double kLargestFlatGain = 16;

// Of the samples for which counts(x, y) holds.
template <class Predicate>
Gains colour_means(const Mosaic& mosaic, double black, const Predicate& counts) {
  Gains sums = {}, samples = {};
  for (int y = 0; y < mosaic.plane.size.height; ++y) {
    for (int x = 0; x < mosaic.plane.size.width; ++x) {
      if (!counts(x, y)) continue;
      sums[mosaic.colour_at(x, y)] += std::max(mosaic.plane.at(x, y) - black, 0.0);
      ++samples[mosaic.colour_at(x, y)];
    }
  }
  return {sums[0] / samples[0], sums[1] / samples[1], sums[2] / samples[2]};
}

inline double mended(const Mosaic& mosaic, double threshold, int x, int y) {
  const Size size = mosaic.plane.size;
  const int diagonal = mosaic.colour_at(x, y) == GST_VIDEO_COMP_G ? 1 : 2;
  std::vector<double> neighbours;
  for (const int down : {-1, 0, 1}) {
    for (const int right : {-1, 0, 1}) {
      const int distance = right != 0 && down != 0 ? diagonal : 2;
      const int column = *border_index(Border::reflect_101, x + distance * right, size.width);
      const int row = *border_index(Border::reflect_101, y + distance * down, size.height);
      if (column != x || row != y) neighbours.push_back(mosaic.plane.at(column, row));
    }
  }
  const double sample = mosaic.plane.at(x, y);
  if (neighbours.empty()) return sample;
  const double closest = std::clamp(sample, std::ranges::min(neighbours), std::ranges::max(neighbours));
  return std::abs(sample - closest) > threshold * mosaic.full_scale() ? closest : sample;
}

struct Correction {
  int black = 0, white = 0;
  Gains gains = {1, 1, 1};
  Matrix matrix = {1, 0, 0, 0, 1, 0, 0, 0, 1};
  double defect_threshold = 0;
  std::optional<Mosaic> flat = std::nullopt;

  // All but the flat field, which needs a file.
  [[nodiscard]] std::string properties() const {
    return join("black-level=", black, " white-level=", white, " gains=", array_text(gains),
                " color-matrix=", array_text(matrix), " defect-threshold=", defect_threshold);
  }

  [[nodiscard]] double white_of(const Mosaic& mosaic) const { return white > 0 ? white : mosaic.full_scale(); }

  [[nodiscard]] Plane levels(const Mosaic& mosaic) const {
    const Gains flat_means = flat ? colour_means(*flat, black, [](int, int) { return true; }) : Gains();
    const double span = white_of(mosaic) - black;
    Plane levels(mosaic.plane.size);
    levels.fill([&](int x, int y) {
      const int colour = mosaic.colour_at(x, y);
      const double sample = defect_threshold > 0 ? mended(mosaic, defect_threshold, x, y) : mosaic.plane.at(x, y);
      const double mean = flat_means[colour];
      const double flat_gain = flat ? mean / std::max(flat->plane.at(x, y) - black, mean / kLargestFlatGain) : 1;
      return std::clamp((sample - black) * flat_gain * gains[colour] / span, 0.0, 1.0);
    });
    return levels;
  }

  void check(const Picture& output, const Demosaic& method, const Mosaic& mosaic) const {
    const Case label(properties(), ' ', mosaic.format, ' ', mosaic.plane.size);
    const Rgb sensed = exact_demosaic(method, mosaic, levels(mosaic));
    check_shows(output, rgb_of(output.size(), [&](int row, int x, int y) {
                  double sum = 0;
                  for (int column = 0; column < 3; ++column) sum += matrix[3 * row + column] * sensed[column].at(x, y);
                  return sum;
                }));
  }
};

inline Gains grey_world(const Correction& correction, const Mosaic& mosaic) {
  const double limit = 0.98 * correction.white_of(mosaic);
  const Gains means = colour_means(mosaic, correction.black, [&](int x, int y) {
    const Plane& raw = mosaic.plane;
    return (x | 1) < raw.size.width && (y | 1) < raw.size.height &&
           std::max({raw.at(x, y), raw.at(x ^ 1, y), raw.at(x, y ^ 1), raw.at(x ^ 1, y ^ 1)}) < limit;
  });
  const double brightest = std::ranges::max(means);
  return {brightest / means[0], brightest / means[1], brightest / means[2]};
}

inline Gains gains_of(GstElement* demosaic) {
  GValue value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(demosaic), "gains", &value);
  CHECK_EQ(gst_value_array_get_size(&value), 3);
  Gains gains;
  for (guint colour = 0; colour < 3; ++colour) {
    gains[colour] = g_value_get_double(gst_value_array_get_value(&value, colour));
  }
  g_value_unset(&value);
  return gains;
}

}  // namespace gstcl::test
