
#include <algorithm>
#include <cmath>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/controller.h"
#include "tests/check/support/exact_blur.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

void check_blur(const Blur& blur, const std::string& format, const std::vector<Size>& sizes = {{3, 5}, kSmall}) {
  Harness harness(blur.element());
  for (const Size size : sizes) {
    for (const Pattern pattern : kPatterns) {
      const Case label(blur.element(), ' ', format, ' ', size);
      const Picture input(format, size, pattern);
      check_close(filter(harness, input), exact(blur, input), 1);
    }
  }
}

const std::vector<Size> kAllSizes(std::begin(kSizes), std::end(kSizes));

TEST(small_kernel_is_exact_in_every_format) {
  for (const char* format : kFormats) check_blur({.sigma = 1.5, .ksize = 5}, format, kAllSizes);
}

TEST(large_kernel_is_exact_in_every_format) {
  for (const char* format : kFormats) check_blur({.sigma = 2.5}, format, kAllSizes);
}

TEST(deep_and_yuv_formats_are_exact) {
  for (const char* format : kDeepAndYuvFormats) {
    for (const Border border : {Border::reflect_101, Border::constant}) {
      const std::vector<Size> sizes = {{1, 1}, {3, 5}, {131, 77}};
      check_blur({.sigma = 1.5, .ksize = 5, .border = border, .sharpen = 10}, format, sizes);
      check_blur({.sigma = 0, .ksize = 5, .border = border}, format, sizes);
      for (const double sigma : {2.2, 14.0, 100.0}) check_blur({.sigma = sigma, .border = border}, format, sizes);
    }
  }
}

TEST(decimated_blur_is_exact_at_every_size_and_pixel_layout) {
  check_blur({.sigma = 9}, "GRAY8", kAllSizes);
  check_blur({.sigma = 60}, "GRAY8", {{1100, 9}, {9, 1100}});
  for (const char* format : {"RGB", "RGBx", "xBGR", "RGBA"}) check_blur({.sigma = 12}, format, {{2, 2}, {1031, 61}});
}

TEST(steps_and_stripes_are_exact_at_every_phase) {
  // Stripes whose period and place differ by column: a decimated blur aliases some and misses the cut of others.
  const Pattern stripes = [](Plane& plane, int full_scale, unsigned) {
    plane.fill([&](int x, int y) { return (y + x) / (x < 64 ? x + 1 : 5 * x - 256) % 2 * full_scale; });
  };
  for (const char* format : {"GRAY8", "GRAY16_LE"}) {
    for (const double sigma_y : {4.0, 5.0, 6.5, 8.0, 10.0, 13.0, 17.0, 22.0, 30.0, 41.0, 55.0, 77.0, 100.0}) {
      const Blur blur = {.sigma = 0.05, .sigma_y = sigma_y};
      const Case label(blur.element(), ' ', format);
      const Picture input(format, {160, 700}, stripes);
      check_close(filter(blur.element(), input), exact(blur, input), 1);
    }
  }
}

TEST(impulses_are_exact) {
  const Pattern impulses = [](Plane& plane, int full_scale, unsigned) {
    plane.fill([&](int x, int y) { return x % 41 == 7 && y % 97 == x / 41 ? full_scale : 0; });
  };
  const Picture input("GRAY16_LE", {300, 200}, impulses);
  for (const Blur& blur : {Blur{.sigma = 2}, Blur{.sigma = 0.3, .sigma_y = 40}, Blur{.sigma = 40, .sigma_y = 0.3}})
    check_close(filter(blur.element(), input), exact(blur, input), 1);
}

TEST(ksize_cuts_a_wide_kernel) {
  for (const int ksize : {41, 151, 301, 451}) check_blur({.sigma = 80, .ksize = ksize}, "GRAY8", {{3, 5}, {530, 330}});
  check_blur({.sigma = 20, .ksize = 601}, "GRAY8", {{90, 330}});
}

TEST(every_small_kernel_size_is_exact) {
  for (const char* format : kPixelLayouts) {
    for (const int ksize : {3, 7, 9, 11}) check_blur({.sigma = 2, .ksize = ksize}, format, kAllSizes);
  }
}

TEST(narrow_and_wide_sigmas_are_exact) {
  for (const double sigma : {0.05, 0.3, 0.5, 0.8, 1.0, 1.34, 4.0, 8.0, 30.0, 100.0}) {
    check_blur({.sigma = sigma}, "RGBx", {{1, 1}, {3, 5}, {150, 90}});
  }
  check_blur({.sigma = 8}, "GRAY8", kAllSizes);
  check_blur({.sigma = 100, .ksize = 5}, "RGBx");
  check_blur({.sigma = 0.6, .ksize = 31}, "RGBx");
}

TEST(defaults_are_those_documented) {
  const Picture input("RGBx", kSmall, noise);
  check_close(filter("clgaussian", input), exact({}, input), 1);
}

TEST(sigma_y_blurs_columns_apart) {
  check_blur({.sigma = 0.5, .sigma_y = 1.3}, "RGBx");
  check_blur({.sigma = 5, .sigma_y = 0.4}, "RGBx");
  check_blur({.sigma = 0.4, .sigma_y = 5}, "GRAY8");
  check_blur({.sigma = 0.7, .sigma_y = 3, .ksize = 5}, "RGBx");
}

TEST(sigma_zero_takes_the_weights_from_ksize) {
  for (const int ksize : {3, 5, 7, 9, 11, 21}) check_blur({.sigma = 0, .ksize = ksize}, "RGBx");
}

TEST(ksize_one_passes_through) {
  const Picture input("RGBA", kSmall, noise);
  check_same(filter("clgaussian ksize=1", input), input);
}

TEST(every_border_is_exact) {
  for (const Border border : {Border::constant, Border::replicate, Border::reflect, Border::wrap}) {
    for (const char* format : {"GRAY8", "RGB", "RGBx", "xBGR", "RGBA", "ARGB"}) {
      const std::vector<Size> sizes = {{1, 1}, {2, 2}, {3, 5}, kSmall, {200, 70}};
      check_blur({.sigma = 1.5, .ksize = 5, .border = border}, format, sizes);
      for (const double sigma : {3.0, 11.0}) check_blur({.sigma = sigma, .border = border}, format, sizes);
    }
  }
}

TEST(sharpen_is_an_unsharp_mask) {
  for (const char* format : kPixelLayouts) {
    for (const double sharpen : {0.3, 1.0, 4.0}) {
      check_blur({.sigma = 1.5, .ksize = 5, .sharpen = sharpen}, format);
      for (const double sigma : {3.0, 25.0}) check_blur({.sigma = sigma, .sharpen = sharpen}, format);
    }
  }
}

TEST(flat_stays_exactly_flat) {
  for (const Blur& blur :
       {Blur{.sigma = 1.5, .ksize = 5}, Blur{}, Blur{.sigma = 8}, Blur{.sigma = 100}, Blur{.sigma = 3, .sharpen = 4}}) {
    Harness harness(blur.element());
    for (int level = 0; level <= 255; level += 17) {
      const Case label(blur.element(), " at level ", level);
      const Picture input = flat("RGBx", {19, 11}, level);
      check_same(filter(harness, input), input);
    }
  }
}

TEST(flat_stays_exactly_flat_in_16_bits) {
  for (const double sigma : {0.6, 7.0, 33.0, 100.0}) {
    for (const double sharpen : {0.0, 10.0}) {
      Harness harness(Blur{.sigma = sigma, .sharpen = sharpen}.element());
      for (int level = 65535; level >= 0; level -= 1285) {
        const Case label("sigma ", sigma, ", sharpen ", sharpen, " at level ", level);
        const Picture input = flat("GRAY16_LE", {5, 29}, level);
        check_same(filter(harness, input), input);
      }
    }
  }
}

TEST(bytes_do_not_depend_on_the_first_sigma) {
  const Picture input("RGBx", {600, 70}, noise);
  Harness harness("clgaussian name=blur sigma=5 sharpen=0.5");
  filter(harness, input);
  for (const double sigma : {0.6, 1.2, 20.0}) {
    set_property(harness.element("blur"), "sigma", join(sigma));
    check_same(filter(harness, input), filter(join("clgaussian sharpen=0.5 sigma=", sigma), input));
  }
}

TEST(setting_a_wide_sigma_leaves_the_stream_nothing_to_build) {
  const Picture input("RGBx", kSmall, noise);
  Harness harness(kRemap + " ! clgaussian name=blur sigma=0.6");
  filter(harness, input);
  set_property(harness.element("blur"), "sigma", "9");
  const Calls before = calls_so_far();
  const Picture output = filter(harness, input);
  CHECK_EQ((calls_so_far() - before)[Call::build], 0);
  check_close(output, exact({.sigma = 9}, filter(kRemap, input)), 1);
}

TEST(a_controller_sweeps_sigma_without_building_and_seldom_allocates) {
  constexpr int kFrames = 200;
  const Picture input("RGBx", kSmall, noise);
  Harness harness("clgaussian name=blur sigma=0");
  const Controller controller(harness.element("blur"), "sigma");
  Calls before;
  for (int frame = 0; frame <= kFrames; ++frame) {
    const double sigma = 100.0 * frame / kFrames;
    controller.set(frame * GST_SECOND, sigma);
    Owned<GstBuffer> buffer = pack(input);
    GST_BUFFER_PTS(buffer.get()) = frame * GST_SECOND;
    const Picture output = filter(harness, input.caps(), std::move(buffer));
    if (frame % 25 == 1) check_close(output, exact({.sigma = sigma}, input), 1);
    if (frame == 0) before = calls_so_far();
  }
  const Calls sweep = calls_so_far() - before;
  CHECK_EQ(sweep[Call::build], 0);
  CHECK(sweep[Call::buffer] < kFrames / 4, sweep[Call::buffer]);
}

TEST(properties_change_while_playing) {
  Blur blur = {.sigma = 1.5, .ksize = 5};
  Harness harness(blur.element());
  const Picture input("RGBA", kSmall, noise);
  const auto change = [&](const char* property, const char* value) {
    const Case label(property, '=', value);
    set_property(harness.element("blur"), property, value);
    check_close(filter(harness, input), exact(blur, input), 1);
  };
  change("ksize", "5");
  blur.sigma = 0.7;
  change("sigma", "0.7");
  blur.ksize = 1;
  change("ksize", "1");
  blur.ksize = 0;
  change("ksize", "0");
  blur.sigma_y = 4;
  change("sigma-y", "4");
  blur.border = Border::wrap;
  change("border", "wrap");
  blur.sharpen = 0.5;
  change("sharpen", "0.5");
  harness.messages().check_clean();
}

TEST(even_ksize_is_an_error_at_the_start) {
  check_refused("clgaussian ksize=6", Picture("RGBx", kSmall, noise), {"ksize", "6"});
}

TEST(even_ksize_while_playing_warns_and_keeps_the_old_settings) {
  Harness harness(kBlur + " name=blur");
  const Picture input("RGBx", kSmall, noise);
  const Picture before = filter(harness, input);
  set_property(harness.element("blur"), "ksize", "6");
  for (int frame = 0; frame < 3; ++frame) check_same(filter(harness, input), before);
  harness.messages().check_one_warning({"ksize", "6"});
  set_property(harness.element("blur"), "sigma", "0.7");
  check_same(filter(harness, input), filter(kBlur + " sigma=0.7", input));
}

}  // namespace
}  // namespace gstcl::test
