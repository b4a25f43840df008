// clremap's interpolations and borders in each class of format, against double precision.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "tests/check/support/border.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

struct Point {
  double x, y;
};

// From an output pixel, or a place between pixels, to the input.
using Warp = std::function<Point(double x, double y)>;

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

struct Interpolation {
  const char* name;
  int taps;
  double (*weight)(double distance);
  double levels;  // the tolerance at exact positions
};

constexpr Interpolation kNearest = {"nearest", 1, [](double) { return 1.0; }, 0};
constexpr Interpolation kLinear = {"linear", 2, [](double d) { return 1 - d; }, 1.01};
constexpr Interpolation kCubic = {"cubic", 4,
                                  [](double d) {
                                    constexpr double a = -0.75;
                                    return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1
                                                 : a * (((d - 5) * d + 8) * d - 4);
                                  },
                                  0.6};
constexpr Interpolation kLanczos = {"lanczos", 8, [](double d) { return sinc(d) * sinc(d / 4); }, 0.6};

constexpr std::pair<const char*, Border> kBorders[] = {{"constant", Border::constant},
                                                       {"replicate", Border::replicate},
                                                       {"reflect", Border::reflect},
                                                       {"reflect-101", Border::reflect_101},
                                                       {"wrap", Border::wrap}};

struct Tap {
  std::optional<int> index;
  double weight;
};

std::vector<Tap> taps_at(double position, int count, const Interpolation& interpolation, Border border) {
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

// A playing element, and what it should make.
class Sampler {
 public:
  explicit Sampler(const Interpolation& interpolation, const std::string& rest = "")
      : harness(join("clremap name=remap interpolation=", interpolation.name, ' ', rest)),
        interpolation_(interpolation) {}

  void set(const char* name, const std::string& value) const { set_property(harness.element("remap"), name, value); }

  void set_map(Size size, const Warp& warp) const {
    std::vector<float> pairs;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const Point position = warp(x, y);
        pairs.insert(pairs.end(), {static_cast<float>(position.x), static_cast<float>(position.y)});
      }
    }
    GBytes* bytes = g_bytes_new(pairs.data(), pairs.size() * sizeof(float));
    g_signal_emit_by_name(harness.element("remap"), "set-map", size.width, size.height, bytes);
    g_bytes_unref(bytes);
  }

  void check(const Picture& input, Size size, const Warp& warp, Border border, double levels) {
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
        const double value =
            sample(input.planes[plane], {(at.x - origin.x) / step, (at.y - origin.y) / step}, border, outside);
        return std::clamp<double>(value, 0, input.full_scale());
      });
    }
    check_close(filter(harness, input), exact, levels);
  }

  void check_each_border(const Picture& input, Size size, const Warp& warp, double levels) {
    for (const auto& [name, border] : kBorders) {
      const Case label(interpolation_.name, ' ', name, ' ', input.caps());
      set("border", name);
      check(input, size, warp, border, levels);
    }
  }

  void check_dense(const Picture& input, Size size, const Warp& warp) {
    set_map(size, warp);
    check_each_border(input, size, warp, interpolation_.levels);
  }

  Harness harness;
  std::vector<double> colour;  // of the border in each plane, unless it is black

 private:
  [[nodiscard]] double sample(const Plane& plane, Point at, Border border, double outside) const {
    if (!std::isfinite(at.x) || !std::isfinite(at.y)) return outside;
    const std::vector<Tap> columns = taps_at(at.x, plane.size.width, interpolation_, border);
    double sum = 0;
    for (const Tap& row : taps_at(at.y, plane.size.height, interpolation_, border)) {
      for (const Tap& column : columns)
        sum += row.weight * column.weight * (row.index && column.index ? plane.at(*column.index, *row.index) : outside);
    }
    return sum;
  }

  const Interpolation& interpolation_;
};

// Has no pattern, and is exact in a float: a multiple of 1/1024 from 0 to 1.
double scatter(double x, double y, double seed) {
  const double value = 43758.5 * std::sin(12.9 * x + 78.2 * y + seed);
  return std::floor((value - std::floor(value)) * 1024) / 1024;
}

// Bands of 8 rows: smooth, scattered inside, across the edges, on halves, far away, and no numbers at all.
constexpr Size kTrialSize = {53, 51};

Warp trial_for(Size input) {
  return [input](double x, double y) -> Point {
    const double a = scatter(x, y, 0), b = scatter(x, y, 1);
    constexpr double kOdd[] = {NAN,   INFINITY, -INFINITY, 0x1p100, -0x1p100, 0x1p31, -0x1p31, 65535,
                               65536, 49152,    -16384,    49000,   -16000,   32768,  -0.0,    1.25};
    switch (static_cast<int>(y) / 8) {
      case 0:
        return {x * 0.9375 + y / 64 + 3, y + x / 32 + 3};
      case 1:
        return {a * input.width / 2 + std::floor(input.width / 4.0),
                b * input.height / 2 + std::floor(input.height / 4.0)};
      case 2:
        return {a * (input.width + 12) - 6, b * (input.height + 12) - 6};
      case 3:
        return {x * 1.5 - 4, std::floor(b * (input.height + 6)) - 3.5};
      case 4:
        return {std::floor(a * 1e5) - 3e4 + std::floor(b * 8) / 8, y < 36 ? b * input.height : -b * 4e4};
      case 5:
        return {kOdd[static_cast<int>(a * 16)], kOdd[static_cast<int>(b * 16)]};
      default:
        return {input.width - 1 - x / 8, input.height - 1 - (y - 48) * 2};
    }
  };
}

// Each pair of an interpolation and a pixel layout is a program, so the large windows try fewer.
void check_trial(const Interpolation& interpolation, const std::vector<const char*>& formats) {
  Sampler sampler(interpolation);
  for (const char* format : formats) {
    for (const Size size : {Size{1, 1}, Size{2, 2}, Size{3, 5}, Size{8, 8}, kSmall})
      sampler.check_dense(Picture(format, size, noise), kTrialSize, trial_for(size));
  }
}

TEST(nearest_is_exact_at_any_position) { check_trial(kNearest, {"GRAY8", "RGB", "xRGB", "RGBA64_LE"}); }

TEST(linear_is_exact_at_any_position) { check_trial(kLinear, {"GRAY8", "RGB", "RGBx", "GRAY16_LE", "RGBA64_LE"}); }

TEST(cubic_is_exact_at_any_position) { check_trial(kCubic, {"GRAY8", "RGB", "xRGB", "GRAY16_LE"}); }

TEST(lanczos_is_exact_at_any_position) { check_trial(kLanczos, {"GRAY8", "RGBA", "RGBA64_LE"}); }

TEST(both_ends_of_the_longest_frames_are_exact) {
  for (const Interpolation* interpolation : {&kNearest, &kLinear, &kLanczos}) {
    Sampler sampler(*interpolation);
    for (const Size size : {Size{32768, 9}, Size{9, 32768}}) {
      sampler.check_dense(Picture("RGBA64_LE", size, noise), {64, 8}, [size](double x, double y) {
        const Point end = y < 4 ? Point{0, 0} : Point{size.width - 9.0, size.height - 9.0};
        return Point{end.x + x / 4 - 4, end.y + std::floor(scatter(x, y, 0) * 64) / 4 - 4};
      });
    }
  }
}

TEST(whole_positions_copy_and_flat_pictures_stay_flat) {
  for (const Interpolation* interpolation : {&kLinear, &kCubic, &kLanczos}) {
    const Case label(interpolation->name);
    for (const char* format : {"GRAY8", interpolation == &kLanczos ? "RGBA64_LE" : "GRAY16_LE"}) {
      Sampler sampler(*interpolation, "border=reflect matrix=<1,0,0,0,1,0,0,0,1>");
      const Picture input(format, kSmall, noise), even = flat(format, kSmall, input.full_scale() - 1);
      check_same(filter(sampler.harness, input), input);
      sampler.set("matrix", "<0.931,0.1,-3,0.07,1.13,-2,0,0,1>");
      check_same(filter(sampler.harness, even), even);
    }
  }
}

TEST(the_border_colour_reaches_every_format) {
  const auto check = [](const char* format, const std::vector<double>& colour) {
    Sampler sampler(kLinear, "border-color=0x80ff3300");
    sampler.colour = colour;
    const Warp half_missing = [](double x, double y) { return Point{y < 10 ? NAN : x - 20, y + 0.5}; };
    sampler.check_dense(stating(Picture(format, kSmall, noise), "chroma-site=cosited"), kSmall, half_missing);
  };
  check("RGB", {255, 51, 0});
  check("RGBA64_LE", {65535, 51 * 257, 0, 128 * 257});
  check("NV12", {107, 75, 221});  // BT.601 at video levels
}

// Sheared, zoomed out and in perspective, so that every edge shows.
constexpr const char* kTiltMatrix = "<1.3,0.2,-40,-0.15,1.4,-9,0.0004,-0.0003,1>";

Point tilt(double x, double y) {
  const double depth = 0.0004 * x - 0.0003 * y + 1;
  return {(1.3 * x + 0.2 * y - 40) / depth, (-0.15 * x + 1.4 * y - 9) / depth};
}

constexpr Size kWide = {321, 103};
constexpr const char* kSitings[] = {"chroma-site=jpeg", "chroma-site=mpeg2", "chroma-site=cosited"};

std::vector<Picture> deep_and_yuv_pictures(Size size) {
  std::vector<Picture> pictures;
  for (const char* format : kDeepFormats) pictures.emplace_back(format, size, noise);
  for (const char* format : kYuvFormats)
    for (const char* siting : kSitings) pictures.push_back(stating(Picture(format, size, noise), siting));
  return pictures;
}

TEST(a_homography_is_exact_in_deep_and_yuv_formats) {
  Sampler sampler(kLinear, join("matrix=", kTiltMatrix));
  for (const Size size : {Size{1, 1}, Size{3, 5}, kWide})
    for (const Picture& input : deep_and_yuv_pictures(size)) sampler.check_each_border(input, size, tilt, 2);
}

TEST(a_lens_is_exact_in_deep_and_yuv_formats) {
  const Warp lens = [](double column, double row) {
    const double x = (column - 160) / 300, y = (row - 50) / 310, scale = 1 + 0.2 * (x * x + y * y);
    return Point{300 * x * scale + 160, 310 * y * scale + 50};
  };
  const std::string settings = "camera-matrix=<300,0,160,0,310,50,0,0,1> distortion=<0.2,0,0,0>";
  Sampler linear(kLinear, settings), cubic(kCubic, settings);
  // An 8-bit stream comes first, since its map is too coarse for the next.
  linear.check_each_border(Picture("RGBx", kWide, noise), kWide, lens, 2);
  for (const Picture& input : deep_and_yuv_pictures(kWide)) linear.check_each_border(input, kWide, lens, 2);
  for (const char* format : {"GRAY16_LE", "NV12"})
    cubic.check_each_border(Picture(format, kWide, noise), kWide, lens, 2);
}

// So gentle that the map leaves out rows, even in 16 bits.
TEST(a_sparse_map_is_exact_in_16_bits) {
  const Warp lens = [](double column, double row) {
    const double x = (column - 160) / 3000, y = (row + 600) / 3000, scale = 1 - 0.1 * (x * x + y * y);
    return Point{3000 * x * scale + 160, 3000 * y * scale - 600};
  };
  Sampler sampler(kLinear, "camera-matrix=<3000,0,160,0,3000,-600,0,0,1> distortion=<-0.1,0,0,0>");
  sampler.check_each_border(Picture("GRAY16_LE", kWide, noise), kWide, lens, 2);
}

TEST(chroma_follows_a_dense_map) {
  const Warp turned = [](double x, double y) { return Point{0.75 * x - 0.5 * y + 4, 0.5 * x + 1.25 * y - 20}; };
  const Warp with_a_seam = [](double x, double y) { return Point{x < 21 ? x + 40 : x - 27, y}; };
  Sampler sampler(kLinear);
  for (const char* format : kYuvFormats) {
    for (const char* siting : kSitings) {
      const Picture input = stating(Picture(format, kSmall, noise), siting);
      for (const Size size : {Size{2, 2}, Size{3, 5}, Size{90, 41}}) sampler.check_dense(input, size, turned);
      sampler.check_dense(input, kSmall, with_a_seam);
      sampler.check_dense(input, {1, 1}, [](double x, double y) { return Point{x + 5, y + 3}; });
    }
  }
}

TEST(nearest_rounds_a_homographys_halves_to_even) {
  Sampler sampler(kNearest, "matrix=<1,0,-2.5,0,1,0.5,0,0,1>");
  const Warp shifted = [](double x, double y) { return Point{x - 2.5, y + 0.5}; };
  sampler.check_each_border(Picture("GRAY8", kSmall, noise), kSmall, shifted, 0);
}

TEST(a_blur_gives_the_same_bytes_joined_or_apart) {
  for (const auto& [interpolation, format] : {std::pair{"cubic", "xRGB"}, std::pair{"linear", "RGBA64_LE"}}) {
    const std::string remap = join("clremap border=reflect interpolation=", interpolation, " matrix=", kTiltMatrix);
    const Picture input(format, kWide, noise);
    check_same(filter(join(remap, " ! ", kBlur), input), filter(kBlur, filter(remap, input)));
  }
}

// As in same_bytes.cpp, this says only that devices and schedules agree.
TEST(floats_give_the_pinned_bytes) {
  Bytes output;
  for (const auto& [interpolation, format] : {std::pair{"linear", "RGBA64_LE"}, std::pair{"cubic", "xRGB"},
                                              std::pair{"lanczos", "RGBA64_LE"}, std::pair{"lanczos", "RGBA"}}) {
    const std::string remap = join("clremap interpolation=", interpolation, " matrix=", kTiltMatrix);
    const Bytes frame = bytes_of(pack(filter(remap, Picture(format, kWide, noise)), {}).get());
    output.insert(output.end(), frame.begin(), frame.end());
  }
  const Owned<gchar> sum(g_compute_checksum_for_data(G_CHECKSUM_SHA256, output.data(), output.size()));
  CHECK_EQ(std::string(sum.get()), "0d0d9f03ded6f7bc12e9d0ac049ea4a015693f5b23d680ce2ed0fa20e7d45a3d");
}

}  // namespace
}  // namespace gstcl::test
