// clgaussian in double precision.
#pragma once

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "tests/check/support/border.h"
#include "tests/check/support/check.h"
#include "tests/check/support/picture.h"

namespace gstcl::test {

struct Blur {
  double sigma = 1.2, sigma_y = 0;
  int ksize = 0;
  Border border = Border::reflect_101;
  double sharpen = 0;

  [[nodiscard]] std::string element() const { return "clgaussian name=blur " + properties(); }
  [[nodiscard]] std::string properties() const {
    return join("sigma=", sigma, " sigma-y=", sigma_y, " ksize=", ksize, " border=", name_of(border),
                " sharpen=", sharpen);
  }
};

inline std::vector<double> gaussian_weights(double sigma, int ksize, bool is_chroma) {
  const int radius = ksize > 0 ? ksize / 2 : static_cast<int>(std::ceil(3 * sigma));
  if (!is_chroma) return cv::getGaussianKernel(2 * radius + 1, sigma, CV_64F);
  return cv::getGaussianKernel(2 * ((radius + 1) / 2) + 1, (sigma > 0 ? sigma : 0.15 * ksize + 0.35) / 2, CV_64F);
}

inline Plane blur_rows_and_transpose(const Plane& input, const std::vector<double>& taps, Border border,
                                     double constant) {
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

inline Picture exact(const Blur& blur, Picture picture) {
  for (size_t index = 0; index < picture.planes.size(); ++index) {
    const bool is_chroma = GST_VIDEO_INFO_IS_YUV(&picture.info) && index > 0;
    const std::vector<double> across = gaussian_weights(blur.sigma, blur.ksize, is_chroma);
    const std::vector<double> down =
        gaussian_weights(blur.sigma_y > 0 ? blur.sigma_y : blur.sigma, blur.ksize, is_chroma);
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

}  // namespace gstcl::test
