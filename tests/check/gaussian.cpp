#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "tests/check/support/border.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr const char* kBorderNames[] = {"constant", "replicate", "reflect", "reflect-101", "wrap"};

struct Blur {
  double sigma = 1.2, sigma_y = 0;
  int ksize = 0;
  Border border = Border::reflect_101;
  double sharpen = 0;

  [[nodiscard]] std::string element() const {
    return join("clgaussian name=blur sigma=", sigma, " sigma-y=", sigma_y, " ksize=", ksize,
                " border=", kBorderNames[static_cast<int>(border)], " sharpen=", sharpen);
  }
};

std::vector<double> weights(double sigma, int ksize) {
  return cv::getGaussianKernel(ksize > 0 ? ksize : 2 * static_cast<int>(std::ceil(3 * sigma)) + 1, sigma, CV_64F);
}

Plane blur_rows_and_transpose(const Plane& input, const std::vector<double>& taps, Border border, double constant) {
  const int radius = static_cast<int>(taps.size()) / 2;
  Plane output({input.size.height, input.size.width});
  output.fill([&](int y, int x) {
    double sum = 0;
    for (int tap = -radius; tap <= radius; ++tap) {
      const std::optional<int> column = border_index(border, x + tap, input.size.width);
      sum += taps[tap + radius] * (column ? input.at(*column, y) : constant);
    }
    return sum;
  });
  return output;
}

Picture exact(const Blur& blur, Picture picture) {
  const std::vector<double> across = weights(blur.sigma, blur.ksize);
  const std::vector<double> down = weights(blur.sigma_y > 0 ? blur.sigma_y : blur.sigma, blur.ksize);
  for (size_t index = 0; index < picture.planes.size(); ++index) {
    Plane& plane = picture.planes[index];
    const double black = picture.black(index);
    const Plane blurred =
        blur_rows_and_transpose(blur_rows_and_transpose(plane, across, blur.border, black), down, blur.border, black);
    plane.fill([&](int x, int y) {
      if (blur.sharpen == 0) return blurred.at(x, y);
      const double sharpened = plane.at(x, y) + blur.sharpen * (plane.at(x, y) - blurred.at(x, y));
      return std::clamp<double>(sharpened, 0, picture.full_scale());
    });
  }
  return picture;
}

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
      check_blur({.sigma = 3, .border = border}, format, sizes);
    }
  }
}

TEST(sharpen_is_an_unsharp_mask) {
  for (const char* format : kPixelLayouts) {
    for (const double sharpen : {0.3, 1.0, 4.0}) {
      check_blur({.sigma = 1.5, .ksize = 5, .sharpen = sharpen}, format);
      check_blur({.sigma = 3, .sharpen = sharpen}, format);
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
}

}  // namespace
}  // namespace gstcl::test
