// method=directional has no closed form, so these test what any good demosaic must do.
#include <algorithm>
#include <cmath>

#include "tests/check/support/demosaic.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr Size kView = {192, 128};

struct Route {
  const char *input, *output;

  [[nodiscard]] std::string chain(const std::string& method = "directional", const std::string& properties = "") const {
    return demosaic_to(output, method, properties);
  }
};

constexpr Route kRoutes[] = {{"rggb", "RGBx"}, {"bggr12le", "RGBA64_LE"}, {"grbg10m", "BGR"}, {"gbrg16be", "RGBx"}};

Mosaic photographed(const Rgb& view, const char* format) {
  Mosaic mosaic(format, view[0].size, white);
  const double full_scale = mosaic.full_scale();
  mosaic.plane.fill([&](int x, int y) { return std::round(full_scale * view[mosaic.colour_at(x, y)].at(x, y)); });
  return mosaic;
}

// From 0 to 1 over about a pixel and a half, as a lens blurs an edge.
double edge(double distance) { return std::clamp(0.5 + distance / 1.5, 0.0, 1.0); }

// Fences in both directions and rings, in gently changing colours.
Rgb fine_detail() {
  return rgb_of(kView, [](int colour, int x, int y) {
    const double phase = x < 64 ? 2.0 * x + 0.1 * y : x < 128 ? 2.2 * y : 1.1 * std::hypot(x - 160, y - 64);
    return (0.55 + 0.35 * std::sin(phase)) * (0.8 + 0.15 * std::sin(0.02 * x + 0.03 * y + 2 * colour));
  });
}

// Discs of primary and secondary colours on a background of another.
Rgb saturated_discs() {
  return rgb_of(kView, [](int colour, int x, int y) {
    const int tile = x / 32 + 7 * (y / 32), inside = 1 + tile % 6, outside = 1 + (y / 32 + 2) % 6;
    const double cover = edge(11 - std::hypot(x % 32 - 15.3, y % 32 - 15.8));
    return 0.08 + 0.8 * std::lerp(outside >> colour & 1, inside >> colour & 1, cover);
  });
}

double psnr(const Route& route, const std::string& method, const Rgb& view) {
  const Picture output = filter(route.chain(method), photographed(view, route.input));
  double squares = 0;
  for (size_t colour = 0; colour < view.size(); ++colour) {
    for (size_t index = 0; index < view[colour].samples.size(); ++index) {
      squares += std::pow(output.planes[colour].samples[index] / output.full_scale() - view[colour].samples[index], 2);
    }
  }
  return -10 * std::log10(squares / (view.size() * view[0].samples.size()));
}

void check_ahead_of_malvar(const Rgb& view, double decibels) {
  for (const Route& route : kRoutes) {
    const double directional = psnr(route, "directional", view), malvar = psnr(route, "malvar", view);
    CHECK(directional >= malvar + decibels, route.input, ": ", directional, " dB against ", malvar);
  }
}

TEST(a_flat_colour_stays_flat_at_every_size) {
  for (const Route& route : kRoutes) {
    Harness harness(route.chain());
    for (const Size size : kSizes) {
      if (size.width < 2) continue;
      for (const std::array colour :
           {std::array{1.0, 1.0, 1.0}, std::array{0.0, 0.0, 0.0}, std::array{1.0, 0.0, 1 / 3.0}}) {
        const Case label(route.input, ' ', size, " with blue at ", colour[2]);
        const Rgb view = rgb_of(size, [&](int channel, int, int) { return colour[channel]; });
        const Picture output = filter(harness, photographed(view, route.input));
        check_shows(output, view);
        for (const Plane& plane : output.planes)
          CHECK_EQ(std::ranges::min(plane.samples), std::ranges::max(plane.samples));
      }
    }
  }
}

// The margin also moves the picture across the kernel's tiles.
TEST(edges_mirror_down_to_the_smallest_frames) {
  constexpr int kMargin = 22;
  for (const Route& route : kRoutes) {
    Harness harness(route.chain());
    for (const Size size : {Size{2, 2}, Size{3, 2}, Size{3, 5}, Size{8, 7}, kSmall, Size{641, 203}}) {
      const Case label(route.input, ' ', size);
      const Mosaic mosaic(route.input, size, scene);
      Mosaic extended(route.input, {size.width + 2 * kMargin, size.height + 2 * kMargin}, white);
      extended.plane.fill([&](int x, int y) { return mirrored_at(mosaic.plane, x - kMargin, y - kMargin); });
      const Picture whole = filter(harness, extended);
      check_shows(filter(harness, mosaic), rgb_of(size, [&](int colour, int x, int y) {
                    return whole.planes[colour].at(x + kMargin, y + kMargin) / whole.full_scale();
                  }));
    }
  }
}

TEST(is_well_ahead_of_malvar_on_fine_detail) { check_ahead_of_malvar(fine_detail(), 3); }

TEST(is_no_worse_than_malvar_on_saturated_colours) { check_ahead_of_malvar(saturated_discs(), 0); }

TEST(takes_levels_gains_and_a_matrix) {
  const Route& route = kRoutes[1];
  // A grey of 0.4 as such a sensor sees it, and a matrix that tints it.
  const std::array sensed = {0.3, 0.5, 0.2}, shown = {0.8, 0.4, 0.2};
  const Rgb view = rgb_of(kSmall, [&](int colour, int, int) { return sensed[colour] * 2000 / 4095; });
  check_shows(
      filter(route.chain("directional",
                         "black-level=200 white-level=2200 gains=<2.0,1.0,4.0> color-matrix=<1,1,0,0,1,0,0,-1,1.5>"),
             photographed(view, route.input)),
      rgb_of(kSmall, [&](int colour, int, int) { return shown[colour]; }));
}

}  // namespace
}  // namespace gstcl::test
