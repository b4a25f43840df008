// What clbayer2rgb does around the demosaic: defects, levels, flat field, white balance and colour matrix.
#include <algorithm>
#include <cmath>

#include "tests/check/support/exact_correction.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr Matrix kSaturating = {1.6, -0.4, -0.2, -0.3, 1.5, -0.2, 0.05, -0.65, 1.6};

// A sensor and what it is turned into. Each is a program to compile, so the tests share these.
struct Camera {
  const char* input;
  const Demosaic& method;
  const char* output;

  [[nodiscard]] std::string chain(const std::string& properties) const {
    return demosaic_to(output, method.name, properties);
  }
  [[nodiscard]] int sensor_units(double share) const { return share * Mosaic(input, {2, 2}, white).full_scale(); }
};

constexpr Camera kDeep = {"bggr12le", kMalvar, "RGBA64_LE"};
constexpr Camera kCameras[] = {kDeep, {"rggb", kBilinear, "RGBx"}, {"grbg10m", kMalvar, "BGR"}};

void check_on_small_frames(const Camera& camera, const Correction& correction,
                           const std::vector<Size>& sizes = {{2, 2}, {3, 5}, kSmall, {300, 70}}) {
  Harness harness(camera.chain(correction.properties()));
  for (const Size size : sizes) {
    for (const Pattern pattern : kPatterns) {
      const Mosaic mosaic(camera.input, size, pattern);
      correction.check(filter(harness, mosaic), camera.method, mosaic);
    }
  }
}

// Each sample times gain(colour, x, y).
template <class Function>
Mosaic scaled(Mosaic mosaic, const Function& gain) {
  const double full_scale = mosaic.full_scale();
  mosaic.plane.fill([&](int x, int y) {
    return std::min(full_scale, std::round(mosaic.plane.at(x, y) * gain(mosaic.colour_at(x, y), x, y)));
  });
  return mosaic;
}

// An evenly lit wall through a lens that darkens the corners, on a sensor that favours green.
Mosaic vignetted_wall(const char* format, Size size) {
  return scaled(Mosaic(format, size, white), [&](int colour, int x, int y) {
    const double radius = std::hypot(1.0 * x / size.width - 0.4, 1.0 * y / size.height - 0.5);
    return (colour == GST_VIDEO_COMP_G ? 0.9 : 0.6) * (1 - radius * radius);
  });
}

std::string flat_property(TempDir& dir, const Bytes& contents) {
  return join(" flat-field=\"", dir.write("flat.raw", contents), '"');
}

// A scene under coloured light, with a lamp at the top left that clips.
Mosaic lit_scene(const char* format, const Gains& light, Size size = {128, 64}) {
  return scaled(Mosaic(format, size, scene),
                [&](int colour, int x, int y) { return x < 24 && y < 24 ? 100 : light[colour]; });
}

// The element reports grey world's gains for this frame, and the picture has those that it reports.
Correction check_balanced(Harness& harness, const Camera& camera, Correction correction, const Mosaic& mosaic) {
  const Picture output = filter(harness, mosaic);
  const Gains exact = grey_world(correction, mosaic);
  correction.gains = gains_of(harness.element("demosaic"));
  for (int colour = 0; colour < 3; ++colour) {
    CHECK(std::abs(correction.gains[colour] / exact[colour] - 1) < 0.001, array_text(correction.gains), ", not ",
          array_text(exact));
  }
  correction.check(output, camera.method, mosaic);
  return correction;
}

TEST(a_white_level_that_no_sample_nears_is_refused) {
  const Mosaic brightest("rggb", kSmall, white);
  check_refused("clbayer2rgb white-level=4095", brightest, {"white-level=4095", "8-bit"});
  check_close(filter("clbayer2rgb white-level=256 ! " + only_format("RGBx"), brightest), Picture("RGBx", kSmall, white),
              1);
}

TEST(black_and_white_level_map_to_the_full_range) {
  for (const Camera& camera : kCameras) {
    check_on_small_frames(camera, {.black = camera.sensor_units(0.0625)});
    check_on_small_frames(camera, {.black = camera.sensor_units(0.1), .white = camera.sensor_units(0.45)});
  }
}

TEST(gains_scale_each_colour) {
  for (const Camera& camera : kCameras) {
    for (const Gains gains : {Gains{1.9, 1, 1.55}, Gains{0.5, 0, 7.25}})
      check_on_small_frames(camera, {.gains = gains});
  }
}

TEST(the_matrix_follows_levels_and_gains) {
  for (const Camera& camera : kCameras) {
    check_on_small_frames(camera, {.matrix = {0, 1, 0, 0, 0, 1, 1, 0, 0}});
    check_on_small_frames(camera, {.black = camera.sensor_units(0.05), .gains = {1.7, 1, 1.3}, .matrix = kSaturating});
  }
  check_on_small_frames({"gbrg12p", kMalvar, "NV12"}, {.black = 200, .gains = {1.7, 1, 1.3}, .matrix = kSaturating});
}

TEST(corrections_change_while_playing) {
  Harness harness(kDeep.chain(""));
  const Mosaic mosaic(kDeep.input, kSmall, noise);
  Correction correction;
  const auto change = [&](const char* property, const std::string& value) {
    set_property(harness.element("demosaic"), property, value);
    correction.check(filter(harness, mosaic), kDeep.method, mosaic);
  };
  change("black-level", "0");
  change("black-level", join(correction.black = 256));
  change("white-level", join(correction.white = 3000));
  change("gains", array_text(correction.gains = {1.5, 1, 2}));
  change("color-matrix", array_text(correction.matrix = kSaturating));
  change("defect-threshold", join(correction.defect_threshold = 0.11));
  change("defect-threshold", join(correction.defect_threshold = 0));
  harness.messages().check_clean();
}

TEST(defects_are_mended_exactly) {
  for (const Camera& camera : kCameras) {
    check_on_small_frames(camera, {.black = camera.sensor_units(0.05), .gains = {1.5, 1, 2}, .defect_threshold = 0.03},
                          {{4, 4}, {5, 7}, kSmall, {300, 70}});
  }
}

TEST(defects_are_mended_where_both_mirrors_show_the_sample_itself) {
  check_on_small_frames(kDeep, {.defect_threshold = 0.03}, {{3, 5}, {9, 2}, {2, 2}});
}

TEST(hot_and_dead_pixels_vanish_up_to_the_corners) {
  const Mosaic clean =
      scaled(Mosaic(kDeep.input, kSmall, white), [](int colour, int, int) { return 0.3 + 0.1 * colour; });
  Mosaic spotted = clean;
  for (const int y : {0, 5, 18, 29, kSmall.height - 1}) {
    for (const int x : {0, 7, 16, 31, kSmall.width - 1}) spotted.plane.at(x, y) = (x + y) % 3 ? clean.full_scale() : 0;
  }
  spotted.plane.at(40, 1) = spotted.plane.at(1, 12) = 0;  // which mirroring makes their own neighbours
  check_demosaic(filter(kDeep.chain("defect-threshold=0.2"), spotted), kDeep.method, clean);
}

TEST(a_flat_field_is_exact_with_every_other_correction) {
  for (const Camera& camera : kCameras) {
    TempDir dir;
    Mosaic flat = vignetted_wall(camera.input, kSmall);
    const int black = camera.sensor_units(0.05);
    // Dust, and samples that see nothing.
    flat.plane.at(9, 9) = black + camera.sensor_units(0.1);
    flat.plane.at(20, 9) = black + 1;
    flat.plane.at(31, 20) = black;
    const Correction correction = {black, 0, {1.2, 1, 1.4}, kSaturating, 0.03, flat};
    Harness harness(camera.chain(correction.properties() + flat_property(dir, flat.bytes())));
    for (const Pattern pattern : kPatterns) {
      const Mosaic mosaic(camera.input, kSmall, pattern);
      correction.check(filter(harness, mosaic), camera.method, mosaic);
    }
  }
}

// Both magnify any rounding that comes before them.
TEST(a_strong_matrix_and_a_narrow_range_stay_within_a_level) {
  TempDir dir;
  const Mosaic flat = vignetted_wall(kDeep.input, kSmall), mosaic(kDeep.input, kSmall, noise);
  const Correction shaded = {.black = 100, .matrix = {9, -4, -4, -4, 9, -4, -4, -4, 9}, .flat = flat};
  shaded.check(filter(kDeep.chain(shaded.properties() + flat_property(dir, flat.bytes())), mosaic), kMalvar, mosaic);

  Mosaic faint = mosaic;
  for (double& sample : faint.plane.samples) sample = 4000 + std::fmod(sample, 4);
  const Correction narrow = {.black = 4000, .white = 4003, .gains = {0.9, 0.7, 1.1}, .matrix = shaded.matrix};
  narrow.check(filter(kDeep.chain(narrow.properties()), faint), kMalvar, faint);
}

TEST(a_flat_field_evens_out_its_own_wall) {
  const Mosaic wall = vignetted_wall(kDeep.input, kSmall);
  const Gains means = colour_means(wall, 0, [](int, int) { return true; });
  for (const size_t stride : {wall.row_bytes(), size_t{192}}) {
    const Case label("stride ", stride);
    TempDir dir;
    Harness harness(kDeep.chain(flat_property(dir, wall.bytes(stride))));
    check_shows(filter(harness, wall.caps(), padded(wall, stride)),
                rgb_of(kSmall, [&](int colour, int, int) { return means[colour] / wall.full_scale(); }));
  }
}

TEST(a_flat_field_of_the_wrong_size_is_one_error_that_gives_the_sizes) {
  const Mosaic mosaic(kDeep.input, kSmall, scene);
  for (const Size size : {Size{60, 35}, Size{67, 50}}) {
    TempDir dir;
    const Bytes flat = vignetted_wall(kDeep.input, size).bytes();
    check_refused(kDeep.chain(flat_property(dir, flat)), mosaic,
                  {"flat.raw", join(flat.size()), join(mosaic.bytes().size())});
  }
}

TEST(a_missing_flat_field_is_one_error_that_names_it) {
  const TempDir dir;
  Pipeline(join("videotestsrc num-buffers=1 ! video/x-bayer ! ",
                kDeep.chain(join("flat-field=\"", dir.path("absent.raw"), '"')), " ! fakesink"))
      .run()
      .check_one_error({"absent.raw"});
}

TEST(automatic_gains_make_the_world_grey) {
  for (const Camera& camera : kCameras) {
    const Correction correction = {.black = camera.sensor_units(0.01), .white = camera.sensor_units(0.9)};
    Harness harness(camera.chain(correction.properties() + " auto-white-balance=true"));
    for (const Gains light : {Gains{0.5, 1, 0.7}, Gains{1.2, 0.8, 0.4}}) {
      for (const Size size : {Size{128, 64}, Size{642, 204}}) {
        check_balanced(harness, camera, correction, lit_scene(camera.input, light, size));
      }
    }
  }
}

TEST(one_clipped_sample_keeps_its_whole_block_from_the_balance) {
  Harness harness(kDeep.chain("auto-white-balance=true"));
  // In the upper rows red is twice as bright as below, and only one of the two greens clips.
  check_balanced(harness, kDeep, {}, scaled(Mosaic(kDeep.input, {128, 64}, white), [](int colour, int x, int y) {
                   if (y >= 32) return 0.2 + 0.1 * colour;
                   return x % 2 == 1 && y % 2 == 0 ? 0.985 : 0.4;
                 }));
}

TEST(clipped_highlights_stay_white) {
  for (const Camera& camera : kCameras) {
    const Picture output = filter(camera.chain("auto-white-balance=true"), lit_scene(camera.input, {1.2, 0.8, 0.4}));
    for (const Plane& plane : output.planes) CHECK_EQ(plane.at(10, 10), output.full_scale());
  }
}

TEST(clipped_highlights_stay_white_under_a_flat_field) {
  TempDir dir;
  const std::string flat = flat_property(dir, vignetted_wall(kDeep.input, kSmall).bytes());
  const Picture output = filter(kDeep.chain("auto-white-balance=true" + flat), Mosaic(kDeep.input, kSmall, white));
  check_same(output, Picture(kDeep.output, kSmall, white));
}

TEST(frames_with_nothing_to_balance_on_keep_black_and_white) {
  Harness harness(kDeep.chain("auto-white-balance=true"));
  for (const double level : {1, 0}) {
    const Mosaic mosaic = scaled(Mosaic(kDeep.input, kSmall, white), [&](int, int, int) { return level; });
    check_demosaic(filter(harness, mosaic), kDeep.method, mosaic);
    for (const double gain : gains_of(harness.element("demosaic"))) CHECK(std::isfinite(gain) && gain >= 1, gain);
  }
}

TEST(turning_the_balance_off_locks_the_gains) {
  Harness harness(kDeep.chain("auto-white-balance=true"));
  const Correction chosen = check_balanced(harness, kDeep, {}, lit_scene(kDeep.input, {0.5, 1, 0.7}));
  set_property(harness.element("demosaic"), "auto-white-balance", "false");
  const Mosaic later = lit_scene(kDeep.input, {1.2, 0.8, 0.4});
  chosen.check(filter(harness, later), kDeep.method, later);
  CHECK(gains_of(harness.element("demosaic")) == chosen.gains);

  const Correction manual = {.gains = {1, 2, 3}};
  set_property(harness.element("demosaic"), "gains", array_text(manual.gains));
  manual.check(filter(harness, later), kDeep.method, later);
}

}  // namespace
}  // namespace gstcl::test
