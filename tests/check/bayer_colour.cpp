// What clbayer2rgb does around the demosaic: defects, levels, flat field, white balance and colour matrix.
#include <algorithm>
#include <cmath>
#include <optional>

#include "tests/check/support/border.h"
#include "tests/check/support/demosaic.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

using Gains = std::array<double, 3>;
using Matrix = std::array<double, 9>;

constexpr Matrix kSaturating = {1.6, -0.4, -0.2, -0.3, 1.5, -0.2, 0.05, -0.65, 1.6};
constexpr double kLargestFlatGain = 16;

template <size_t kCount>
std::string array_text(const std::array<double, kCount>& numbers) {
  std::string text;
  for (const double number : numbers) text += join(text.empty() ? '<' : ',', std::to_string(number));
  return text + '>';
}

// Of the samples for which counts(x, y) holds.
template <class Predicate>
Gains colour_means(const Mosaic& mosaic, double black, const Predicate& counts) {
  Gains sums = {}, samples = {};
  for (int y = 0; y < mosaic.plane.size.height; ++y) {
    for (int x = 0; x < mosaic.plane.size.width; ++x) {
      if (!counts(x, y)) continue;
      sums[mosaic.colour_at(x, y)] += mosaic.plane.at(x, y) - black;
      ++samples[mosaic.colour_at(x, y)];
    }
  }
  return {sums[0] / samples[0], sums[1] / samples[1], sums[2] / samples[2]};
}

double mended(const Mosaic& mosaic, double threshold, int x, int y) {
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

Gains grey_world(const Correction& correction, const Mosaic& mosaic) {
  const double limit = 0.98 * correction.white_of(mosaic);
  const Gains means = colour_means(mosaic, correction.black, [&](int x, int y) {
    const Plane& raw = mosaic.plane;
    return (x | 1) < raw.size.width && (y | 1) < raw.size.height &&
           std::max({raw.at(x, y), raw.at(x ^ 1, y), raw.at(x, y ^ 1), raw.at(x ^ 1, y ^ 1)}) < limit;
  });
  const double brightest = std::ranges::max(means);
  return {brightest / means[0], brightest / means[1], brightest / means[2]};
}

Gains gains_of(const Harness& harness) {
  GValue value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(harness.element("demosaic")), "gains", &value);
  CHECK_EQ(gst_value_array_get_size(&value), 3);
  Gains gains;
  for (guint colour = 0; colour < 3; ++colour) {
    gains[colour] = g_value_get_double(gst_value_array_get_value(&value, colour));
  }
  g_value_unset(&value);
  return gains;
}

// The element reports grey world's gains for this frame, and the picture has those that it reports.
Correction check_balanced(Harness& harness, const Camera& camera, Correction correction, const Mosaic& mosaic) {
  const Picture output = filter(harness, mosaic);
  const Gains exact = grey_world(correction, mosaic);
  correction.gains = gains_of(harness);
  for (int colour = 0; colour < 3; ++colour) {
    CHECK(std::abs(correction.gains[colour] / exact[colour] - 1) < 0.001, array_text(correction.gains), ", not ",
          array_text(exact));
  }
  correction.check(output, camera.method, mosaic);
  return correction;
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
    for (const double gain : gains_of(harness)) CHECK(std::isfinite(gain) && gain >= 1, gain);
  }
}

TEST(turning_the_balance_off_locks_the_gains) {
  Harness harness(kDeep.chain("auto-white-balance=true"));
  const Correction chosen = check_balanced(harness, kDeep, {}, lit_scene(kDeep.input, {0.5, 1, 0.7}));
  set_property(harness.element("demosaic"), "auto-white-balance", "false");
  const Mosaic later = lit_scene(kDeep.input, {1.2, 0.8, 0.4});
  chosen.check(filter(harness, later), kDeep.method, later);
  CHECK(gains_of(harness) == chosen.gains);

  const Correction manual = {.gains = {1, 2, 3}};
  set_property(harness.element("demosaic"), "gains", array_text(manual.gains));
  manual.check(filter(harness, later), kDeep.method, later);
}

}  // namespace
}  // namespace gstcl::test
