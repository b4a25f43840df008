// clbayer2rgb, clautogamma, clremap and clgaussian.
#include "tests/check/support/exact_blur.h"
#include "tests/check/support/exact_correction.h"
#include "tests/check/support/exact_remap.h"
#include "tests/check/support/exact_tone.h"
#include "tests/long/steps.h"

namespace gstcl::test {
namespace {

Correction draw_correction(Dice& dice, int full_scale) {
  Correction correction;
  correction.black = dice.between(1, full_scale / 4);
  if (dice.one_in(2)) correction.white = dice.between(full_scale / 2, full_scale);
  for (double& gain : correction.gains) gain = dice.of_any_magnitude(0.25, 4);
  if (dice.one_in(2)) {
    for (double& factor : correction.matrix) factor += dice.real(-0.8, 0.8);
  }
  return correction;
}

// Nothing is promised where a colour has too little light to balance on.
void check_balance(const Correction& reported, const Mosaic& mosaic) {
  const Gains exact = grey_world(reported, mosaic);
  if (!std::ranges::all_of(exact, [](double gain) { return gain >= 1 && gain < 4; })) return;
  for (int colour = 0; colour < 3; ++colour) {
    CHECK(std::abs(reported.gains[colour] / exact[colour] - 1) < 0.001, array_text(reported.gains), ", not ",
          array_text(exact));
  }
}

struct Map {
  std::string properties;
  Size size;
  Warp warp;
};

// In 64ths, so that its positions are exact in a float.
std::vector<double> draw_affine(Dice& dice, Size input) {
  const auto slope = [&] { return dice.between(-96, 96) / 64.0; };
  const auto shift = [&](int side) { return dice.between(-32 * side, 64 * side) / 64.0; };
  if (dice.one_in(2)) return {1 + slope() / 4, 0, slope(), 0, 1 + slope() / 4, slope(), 0, 0, 1};
  std::vector<double> matrix = {slope(), slope(), shift(input.width), slope(), slope(), shift(input.height), 0, 0, 1};
  if (matrix[0] * matrix[4] == matrix[1] * matrix[3]) return draw_affine(dice, input);
  return matrix;
}

Warp projecting(const std::vector<double>& m) {
  return [m](double x, double y) {
    const double depth = m[6] * x + m[7] * y + m[8];
    return Point{(m[0] * x + m[1] * y + m[2]) / depth, (m[3] * x + m[4] * y + m[5]) / depth};
  };
}

Map draw_dense_map(Dice& dice, const Picture& input) {
  const Size in = input.size();
  // Chroma takes its positions from between the map's, which only an affine map settles.
  if (GST_VIDEO_INFO_IS_YUV(&input.info) || dice.one_in(2))
    return {"", draw_size(dice, 2), projecting(draw_affine(dice, in))};
  const double seed = dice.between(0, 1000), reach = dice.pick({0, 1, 9, 300});
  return {"", draw_size(dice), [=](double x, double y) {
            return Point{
                scatter(x, y, seed + 2) < 0.02 ? NAN : scatter(x, y, seed) * (in.width - 1 + 2 * reach) - reach,
                scatter(x, y, seed + 1) * (in.height - 1 + 2 * reach) - reach};
          }};
}

Map draw_homography(Dice& dice, Size size, bool has_perspective) {
  std::vector<double> matrix = draw_affine(dice, size);
  if (has_perspective) {
    matrix[6] = dice.real(-0.2, 0.2) / size.width;
    matrix[7] = dice.real(-0.2, 0.2) / size.height;
  }
  return {"matrix=" + array_text(matrix), size, projecting(matrix)};
}

// Gentle enough never to fold back.
Map draw_lens(Dice& dice, Size size) {
  const double fx = std::max(size.width, size.height) * dice.real(1, 2), fy = fx * dice.real(0.95, 1.05);
  const double cx = size.width * dice.real(0.3, 0.7), cy = size.height * dice.real(0.3, 0.7);
  const double k1 = dice.real(-0.15, 0.4), k2 = dice.real(0, 0.1), p1 = dice.real(-1, 1) / 100,
               p2 = dice.real(-1, 1) / 100;
  return {
      join("camera-matrix=", array_text({fx, 0, cx, 0, fy, cy, 0, 0, 1}), " distortion=", array_text({k1, k2, p1, p2})),
      size, [=](double column, double row) {
        const double x = (column - cx) / fx, y = (row - cy) / fy, r2 = x * x + y * y, scale = 1 + r2 * (k1 + r2 * k2);
        return Point{cx + fx * (x * scale + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)),
                     cy + fy * (y * scale + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y)};
      }};
}

}  // namespace

Step demosaic_step(Dice& dice, const std::string& /*format*/) {
  // The directional method has no closed form, so only its bytes are compared.
  const Demosaic* const method = dice.pick<const Demosaic*>({&kBilinear, &kMalvar, nullptr});
  const bool corrects = !dice.one_in(3), mends = dice.one_in(3);
  const bool balances = corrects && dice.one_in(3), has_flat = corrects && !balances && dice.one_in(2);
  const std::string output_format = draw_format(dice);
  const auto dir = std::make_shared<TempDir>();
  return {"clbayer2rgb", output_format, [=](Dice& dice, const Frame& frame) {
            const auto& mosaic = std::get<Mosaic>(frame);
            Correction correction = corrects ? draw_correction(dice, mosaic.full_scale()) : Correction();
            if (mends) correction.defect_threshold = dice.real(0.01, 0.6);
            std::string properties = join("method=", method ? method->name : "directional",
                                          " auto-white-balance=", balances, ' ', correction.properties());
            if (has_flat) {
              Mosaic& flat = correction.flat.emplace(mosaic.format, mosaic.plane.size, noise, dice.between(0, 9999));
              for (double& sample : flat.plane.samples) sample = std::ceil((2 * sample + flat.full_scale()) / 3);
              write_file(dir->path("flat.raw"), flat.bytes());
              properties += " flat-field=" + dir->path("flat.raw");
            }
            const auto check = [=, &mosaic](const Picture& output, GstElement* element) mutable {
              if (balances) correction.gains = gains_of(element);
              if (balances && !mends) check_balance(correction, mosaic);
              if (method) correction.check(output, *method, mosaic);
            };
            return Trial{properties, check, draw_fields(dice, output_format)};
          }};
}

Step tone_step(Dice& dice, const std::string& format) {
  const bool surveys = !dice.one_in(3), skips = dice.one_in(3);
  return {"clautogamma", format, [=](Dice& dice, const Frame& frame) {
            const Tone tone = {.mode = surveys ? dice.pick({"stretch", "gamma", "both"}) : dice.pick({"fixed", "srgb"}),
                               .gamma = dice.of_any_magnitude(0.1, 10),
                               .percentile = dice.between(0, dice.pick({40, 200})) / 4.0,
                               .margin = dice.real(0, dice.pick({0, 40, 255})),
                               .max_gain = dice.of_any_magnitude(1, 255),
                               .target = dice.real(0.01, 0.99),
                               .max_gamma = dice.of_any_magnitude(1, 10),
                               .linked = dice.one_in(2),
                               .sample_step = skips ? dice.between(2, dice.pick({4, 70})) : 1};
            return Trial{tone.properties(),
                         [tone, &input = std::get<Picture>(frame)](const Picture& output, GstElement*) {
                           check_close(output, exact(tone, input), 1);
                         }};
          }};
}

Step remap_step(Dice& dice, const std::string& format) {
  const Interpolation* const interpolation = dice.pick({&kNearest, &kLinear, &kLinear, &kCubic, &kLanczos});
  // The nearest pixel is settled only where the position is exact.
  const bool is_smooth = interpolation != &kNearest;
  const bool folds = dice.one_in(2), is_dense = dice.one_in(3), is_lens = is_smooth && dice.one_in(2);
  return {"clremap", format, [=](Dice& dice, const Frame& frame) {
            const auto& input = std::get<Picture>(frame);
            const Map map = is_dense  ? draw_dense_map(dice, input)
                            : is_lens ? draw_lens(dice, input.size())
                                      : draw_homography(dice, input.size(), is_smooth && dice.one_in(2));
            const Border border = folds ? kBorders[dice.between(1, 4)] : Border::constant;
            const Colouring colouring = draw_colouring(dice, input);
            Trial trial = {join("interpolation=", interpolation->name, " border=", name_of(border), ' ',
                                colouring.property, ' ', map.properties),
                           [=, &input](const Picture& output, GstElement*) {
                             check_close(
                                 output,
                                 exactly_remapped(input, map.size, map.warp, *interpolation, border, colouring.planes),
                                 is_dense || !is_smooth ? interpolation->levels : 2);
                           }};
            if (is_dense) trial.prepare = [map](GstElement* element) { set_map(element, map.size, map.warp); };
            return trial;
          }};
}

Step blur_step(Dice& dice, const std::string& format) {
  // Each radius up to 4 is a program, and all larger ones share one.
  const int radius = dice.between(1, 6);
  const bool sharpens = dice.one_in(3);
  const Border border = dice.pick(kBorders);
  return {"clgaussian", format, [=](Dice& dice, const Frame& frame) {
            Blur blur = {.sigma = dice.of_any_magnitude(0.1, 10), .ksize = 2 * radius + 1, .border = border};
            if (radius > 4) {
              blur.sigma = dice.of_any_magnitude(1.4, dice.pick({6, 20, 100}));
              blur.ksize = dice.one_in(3) ? 2 * dice.between(5, dice.pick({15, 300})) + 1 : 0;
            }
            if (blur.ksize > 0 && dice.one_in(6)) blur.sigma = 0;
            if (dice.one_in(3)) blur.sigma_y = dice.of_any_magnitude(0.1, 100);
            if (sharpens) blur.sharpen = dice.of_any_magnitude(0.05, 10);
            return Trial{blur.properties(),
                         [blur, &input = std::get<Picture>(frame)](const Picture& output, GstElement*) {
                           check_close(output, exact(blur, input), 1);
                         }};
          }};
}

}  // namespace gstcl::test
