#include <algorithm>
#include <array>
#include <cmath>

#include "tests/check/support/exact_remap.h"
#include "tests/check/support/filtering.h"
#include "tests/check/support/text.h"

namespace gstcl::test {
namespace {

using Numbers = std::vector<double>;

struct Intrinsics {
  double fx, fy, cx, cy;

  [[nodiscard]] Numbers matrix() const { return {fx, 0, cx, 0, fy, cy, 0, 0, 1}; }
};

struct Camera {
  // With a field of view of about 65 degrees and a centre that is off the pixel grid.
  Camera(Size size, Numbers distortion, bool fisheye = false)
      : size(size), distortion(std::move(distortion)), fisheye(fisheye) {
    const double focal = 0.8 * std::max(size.width, size.height);
    input = output = {focal, 1.02 * focal, 0.52 * size.width - 0.4, 0.47 * size.height - 0.3};
  }

  [[nodiscard]] std::string element() const {
    return join("clremap name=remap camera-matrix=", array_text(input.matrix()), " distortion=", array_text(distortion),
                " model=", fisheye ? "fisheye" : "radtan");
  }

  [[nodiscard]] std::string camera_info() const {
    const auto matrix = [](const char* name, int rows, const Numbers& data) {
      return join(name, ":\n  rows: ", rows, "\n  cols: ", data.size() / rows, "\n  data: [", listed(data), "]\n");
    };
    const double cosine = std::cos(roll), sine = std::sin(roll);
    return join("image_width: ", size.width, "\nimage_height: ", size.height, "\ncamera_name: test\n",
                matrix("camera_matrix", 3, input.matrix()), "distortion_model: ", fisheye ? "equidistant" : "plumb_bob",
                '\n', matrix("distortion_coefficients", 1, distortion),
                matrix("rectification_matrix", 3, {cosine, -sine, 0, sine, cosine, 0, 0, 0, 1}),
                matrix("projection_matrix", 3, {output.fx, 0, output.cx, 0, 0, output.fy, output.cy, 0, 0, 0, 1, 0}));
  }

  [[nodiscard]] Point ray(double column, double row) const {
    const double x = (column - output.cx) / output.fx, y = (row - output.cy) / output.fy;
    return {x * std::cos(roll) + y * std::sin(roll), y * std::cos(roll) - x * std::sin(roll)};
  }

  [[nodiscard]] Point distort(Point ray) const {
    std::array<double, 12> k{};
    std::copy(distortion.begin(), distortion.end(), k.begin());
    const auto [x, y] = ray;
    const double r2 = x * x + y * y;
    if (fisheye) {
      const double r = std::sqrt(r2), angle = std::atan(r), a2 = angle * angle;
      const double scale = r == 0 ? 1 : angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / r;
      return {x * scale, y * scale};
    }
    const double scale = (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    return {x * scale + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + r2 * (k[8] + r2 * k[9]),
            y * scale + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y + r2 * (k[10] + r2 * k[11])};
  }

  [[nodiscard]] Point source_of(double column, double row) const {
    const Point distorted = distort(ray(column, row));
    return {input.fx * distorted.x + input.cx, input.fy * distorted.y + input.cy};
  }

  Size size;
  Numbers distortion;
  bool fisheye;
  Intrinsics input{}, output{};
  double roll = 0;  // the rectification, about the optical axis
};

// Its corners look outside the picture.
const Numbers kPincushion = {0.21, 0.04, 0.003, -0.002, 0.01};
const Numbers kBarrel = {-0.28, 0.09, 0.001, 0.0005};
const Numbers kFisheye = {-0.04, 0.01, -0.003, 0.0004};

Picture exact(const Camera& camera, const Picture& input) {
  const Warp warp = [&](double x, double y) { return camera.source_of(x, y); };
  return exactly_remapped(input, input.size(), warp, kLinear, Border::constant, {});
}

void check_remap(Harness& harness, const Camera& camera, const std::string& format = "RGBx") {
  for (const Pattern pattern : kPatterns) {
    const Case label(format, ' ', camera.size, ' ', listed(camera.distortion));
    const Picture input(format, camera.size, pattern);
    check_close(filter(harness, input), exact(camera, input), 2);
  }
}

void check_inline(const Camera& camera, const std::string& format = "RGBx") {
  Harness harness(camera.element());
  check_remap(harness, camera, format);
}

std::string from_file(const std::string& path) { return "clremap name=remap calibration=\"" + path + '"'; }

TEST(is_exact_in_every_format_and_size) {
  for (const Size size : kSizes) {
    const Camera camera(size, kPincushion);
    Harness harness(camera.element());
    for (const char* format : kFormats) check_remap(harness, camera, format);
  }
}

TEST(every_model_is_exact) {
  const Numbers rational = {0.3, -0.1, 0.002, 0.001, 0.02, 0.55, -0.05, 0.03};
  Numbers thin_prism = rational;
  thin_prism.insert(thin_prism.end(), {0.004, -0.002, -0.003, 0.001});
  for (const Size size : {kSmall, Size{641, 203}, Size{203, 641}}) {
    for (const Numbers& distortion : {kBarrel, rational, thin_prism}) check_inline({size, distortion});
    check_inline({size, kFisheye, true});
  }
}

TEST(a_lens_without_distortion_changes_nothing) {
  const Picture input("RGBA", {641, 203}, noise);
  check_same(filter(Camera(input.size(), {0, 0, 0, 0}).element(), input), input);
}

TEST(passes_through_without_a_map) {
  const Picture input("RGBA", kSmall, noise);
  check_same(filter("clremap", input), input);
}

TEST(rays_past_the_fold_get_the_border_colour) {
  // r * (1 - r * r) peaks at r * r = 1/3; further out it would show the picture a second time.
  Camera camera({320, 240}, {-1, 0, 0, 0});
  camera.input.fx = camera.input.fy = camera.output.fx = camera.output.fy = 150;
  const Picture output = filter(camera.element(), flat("GRAY8", camera.size, 200));
  for (int y = 0; y < camera.size.height; ++y) {
    for (int x = 0; x < camera.size.width; ++x) {
      const Point ray = camera.ray(x, y);
      const double pixels_past_fold = 150 * (std::hypot(ray.x, ray.y) - std::sqrt(1.0 / 3));
      const double value = output.planes[0].at(x, y);
      CHECK(std::abs(pixels_past_fold) < 1 || value == (pixels_past_fold > 0 ? 0 : 200), value, " at ", x, ',', y);
    }
  }
}

TEST(follows_the_rectification_and_projection_of_a_file) {
  TempDir dir;
  for (Camera camera : {Camera({641, 203}, kPincushion), Camera({641, 203}, kFisheye, true)}) {
    // Zoomed out, so that every edge of the input shows, and zoomed in.
    for (const double zoom : {0.6, 1.7}) {
      camera.roll = 0.3;
      camera.output = {zoom * camera.input.fx, zoom * camera.input.fy, 300, 110};
      Harness harness(from_file(dir.write("lens.yaml", camera.camera_info())));
      for (const char* format : kPixelLayouts) check_remap(harness, camera, format);
    }
  }
}

TEST(roi_fits_the_lens_to_a_cropped_or_binned_stream) {
  struct View {
    double x, y, width, height, scale;
  };
  Camera full({640, 480}, kPincushion);
  full.output = {480, 490, 330, 230};
  TempDir dir;
  const std::string file = dir.write("lens.yaml", full.camera_info());
  for (const View& view : {View{0, 0, 640, 480, 0.5}, View{100, 60, 200, 150, 1}, View{64, 48, 400, 320, 0.25}}) {
    const auto fit = [&](const Intrinsics& whole) {
      return Intrinsics{whole.fx * view.scale, whole.fy * view.scale, (whole.cx - view.x + 0.5) * view.scale - 0.5,
                        (whole.cy - view.y + 0.5) * view.scale - 0.5};
    };
    const std::string roi = " roi=" + array_text({view.x, view.y, view.width, view.height});
    const Case label(roi);
    Camera part({static_cast<int>(view.width * view.scale), static_cast<int>(view.height * view.scale)}, kPincushion);
    part.input = part.output = fit(full.input);
    Harness with_inline_lens(full.element() + roi);
    check_remap(with_inline_lens, part);
    part.output = fit(full.output);
    Harness with_file(from_file(file) + roi);
    check_remap(with_file, part);
  }
}

TEST(a_missing_or_damaged_file_is_one_error) {
  TempDir dir;
  const Picture input("RGBx", kSmall, noise);
  const std::string whole = Camera(kSmall, kPincushion).camera_info();
  check_refused(from_file(dir.path("missing.yaml")), input, {"missing.yaml"});
  check_refused(from_file(dir.write("empty.yaml", "")), input, {"empty.yaml"});
  check_refused(from_file(dir.write("cut.yaml", whole.substr(0, whole.find('[') + 9))), input, {"cut.yaml"});
  check_refused(from_file(dir.write("picture.yaml", bytes_of(pack(input).get()))), input, {"picture.yaml"});
  check_refused(from_file(dir.write("model.yaml", replaced(whole, "plumb", "weird"))), input, {"weird_bob"});
}

TEST(a_stream_of_another_size_is_one_error_that_suggests_roi) {
  TempDir dir;
  const std::string element = from_file(dir.write("lens.yaml", Camera({640, 480}, kPincushion).camera_info()));
  check_refused(element, Picture("RGBx", {320, 240}, noise), {"640x480", "320x240", "roi"});
}

TEST(bad_inline_properties_are_one_error) {
  const Picture input("RGBx", kSmall, noise);
  const std::string good = Camera(kSmall, kPincushion).element();
  check_refused("clremap camera-matrix=<1,2,3> distortion=<0,0,0,0>", input, {"camera-matrix"});
  check_refused(good + " distortion=<0.1,0.2,0.3>", input, {"distortion"});
  check_refused(good + " roi=<0,0,0,0>", input, {"roi"});
}

TEST(two_sources_at_the_start_are_one_error) {
  TempDir dir;
  const Camera camera(kSmall, kPincushion);
  check_refused(join(camera.element(), " calibration=\"", dir.write("lens.yaml", camera.camera_info()), '"'),
                Picture("RGBx", kSmall, noise), {"calibration", "camera-matrix"});
}

TEST(the_newest_complete_source_wins_while_playing) {
  TempDir dir;
  const Camera in_file(kSmall, kPincushion), first(kSmall, kBarrel);
  Camera second(kSmall, {0.1, 0, 0, 0});
  second.input = second.output = {40, 41, 30, 20};
  Harness harness("clremap name=remap");
  GstElement* remap = harness.element("remap");
  const Picture input("RGBA", kSmall, noise);
  check_same(filter(harness, input), input);

  const auto set_inline = [&](const Camera& wanted, const Camera& until_complete) {
    set_property(remap, "camera-matrix", array_text(wanted.input.matrix()));
    check_remap(harness, until_complete);
    set_property(remap, "distortion", array_text(wanted.distortion));
    check_remap(harness, wanted);
  };
  set_property(remap, "calibration", dir.write("lens.yaml", in_file.camera_info()));
  check_remap(harness, in_file);
  set_inline(first, in_file);
  set_inline(second, first);
  set_property(remap, "calibration", dir.path("lens.yaml"));
  check_remap(harness, in_file);
  harness.messages().check_clean();
}

TEST(a_bad_source_while_playing_warns_and_keeps_the_old_map) {
  TempDir dir;
  const Camera camera(kSmall, kPincushion);
  Harness harness(from_file(dir.write("lens.yaml", camera.camera_info())));
  check_remap(harness, camera);
  set_property(harness.element("remap"), "calibration", dir.path("missing.yaml"));
  check_remap(harness, camera);
  harness.messages().check_one_warning({"missing.yaml"});
}

}  // namespace
}  // namespace gstcl::test
