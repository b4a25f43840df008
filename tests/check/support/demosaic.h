// The linear demosaics in double precision. Levels run from 0 to 1.
#pragma once

#include <array>
#include <string>

#include "tests/check/support/mosaic.h"

namespace gstcl::test {

// Weights, in sixteenths, of the samples around one that lacks a colour.
struct Stencil {
  double centre, row_near, column_near, diagonal, row_far, column_far;

  [[nodiscard]] Stencil transposed() const { return {centre, column_near, row_near, diagonal, column_far, row_far}; }
};

struct Demosaic {
  const char* name;
  Stencil green, from_row, from_diagonals;
};

inline constexpr Demosaic kBilinear = {"bilinear", {0, 4, 4, 0, 0, 0}, {0, 8, 0, 0, 0, 0}, {0, 0, 0, 4, 0, 0}};
// Malvar, He and Cutler, "High-quality linear interpolation for demosaicing of Bayer-patterned color images", figure 2.
inline constexpr Demosaic kMalvar = {"malvar", {8, 4, 4, 0, -2, -2}, {10, 8, 0, -2, -2, 1}, {12, 0, 0, 4, -3, -3}};

using Rgb = std::array<Plane, 3>;

// Makes three planes from value(colour, x, y).
template <class Function>
Rgb rgb_of(Size size, const Function& value) {
  Rgb rgb = {Plane(size), Plane(size), Plane(size)};
  for (int colour = 0; colour < 3; ++colour) rgb[colour].fill([&](int x, int y) { return value(colour, x, y); });
  return rgb;
}

// Mirrors at the edges without repeating them.
double mirrored_at(const Plane& plane, int x, int y);

// `levels` stand in for the samples of `mosaic`. The result may overshoot.
Rgb exact_demosaic(const Demosaic& method, const Mosaic& mosaic, const Plane& levels);

// `output` is within a level of `exact`, clamped and put into its format, colorimetry and chroma siting.
void check_shows(const Picture& output, const Rgb& exact);
// For an element whose other properties are at their defaults.
void check_demosaic(const Picture& output, const Demosaic& method, const Mosaic& mosaic);

// A clbayer2rgb named "demosaic" and the format after it.
std::string demosaic_to(const std::string& format, const std::string& method, const std::string& properties = "");

}  // namespace gstcl::test
