#include "tests/check/support/demosaic.h"

#include <algorithm>

#include "tests/check/support/border.h"
#include "tests/check/support/exact_colours.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

Stencil stencil_for(const Demosaic& method, const Mosaic& mosaic, int colour, int x, int y) {
  if (mosaic.colour_at(x, y) == colour) return {16, 0, 0, 0, 0, 0};
  if (colour == GST_VIDEO_COMP_G) return method.green;
  if (mosaic.colour_at(x + 1, y) == colour) return method.from_row;
  if (mosaic.colour_at(x, y + 1) == colour) return method.from_row.transposed();
  return method.from_diagonals;
}

}  // namespace

double mirrored_at(const Plane& plane, int x, int y) {
  return plane.at(*border_index(Border::reflect_101, x, plane.size.width),
                  *border_index(Border::reflect_101, y, plane.size.height));
}

Rgb exact_demosaic(const Demosaic& method, const Mosaic& mosaic, const Plane& levels) {
  return rgb_of(levels.size, [&](int colour, int x, int y) {
    const auto at = [&](int right, int down) { return mirrored_at(levels, x + right, y + down); };
    const Stencil weight = stencil_for(method, mosaic, colour, x, y);
    const double sum = weight.centre * at(0, 0) + weight.row_near * (at(-1, 0) + at(1, 0)) +
                       weight.column_near * (at(0, -1) + at(0, 1)) +
                       weight.diagonal * (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) +
                       weight.row_far * (at(-2, 0) + at(2, 0)) + weight.column_far * (at(0, -2) + at(0, 2));
    return sum / 16;
  });
}

void check_shows(const Picture& output, const Rgb& exact) {
  CHECK_EQ(output.size(), exact[0].size);
  Picture unrounded("RGB", output.size());
  for (size_t colour = 0; colour < exact.size(); ++colour)
    unrounded.planes[colour].fill([&](int x, int y) { return 255 * std::clamp(exact[colour].at(x, y), 0.0, 1.0); });
  const Picture expected = exactly(unrounded, output);
  check_close(output, expected, 1);
  if (GST_VIDEO_INFO_HAS_ALPHA(&output.info)) CHECK(output.planes.back().samples == expected.planes.back().samples);
}

void check_demosaic(const Picture& output, const Demosaic& method, const Mosaic& mosaic) {
  Plane levels = mosaic.plane;
  const double full_scale = mosaic.full_scale();
  for (double& sample : levels.samples) sample = std::min(sample / full_scale, 1.0);
  check_shows(output, exact_demosaic(method, mosaic, levels));
}

std::string demosaic_to(const std::string& format, const std::string& method, const std::string& properties) {
  return join("clbayer2rgb name=demosaic method=", method, ' ', properties, " ! ", only_format(format));
}

}  // namespace gstcl::test
