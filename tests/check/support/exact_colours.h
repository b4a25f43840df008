// clconvert's formats and levels in double precision.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/check/support/conversion.h"

namespace gstcl::test {

using Colour = std::array<double, 4>;  // R, G, B and alpha from 0 to 1

// Interpolated chroma is rounded before a matrix that multiplies it by up to 2.12.
inline constexpr double kFromYuv = kRounding + 0.5 * 2.12;

struct Coding {
  explicit Coding(const Picture& picture) : luma_scale(picture.full_scale()) {
    gst_video_color_matrix_get_Kr_Kb(picture.info.colorimetry.matrix, &red, &blue);
    if (picture.info.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
      black = 16, luma_scale = 219, chroma_scale = 224;
  }

  [[nodiscard]] double luma(const Colour& c) const { return red * c[0] + (1 - red - blue) * c[1] + blue * c[2]; }

  double red = 0.299, blue = 0.114, black = 0, luma_scale, chroma_scale = 255;
};

inline double clamped_at(const Plane& plane, int x, int y) {
  return plane.at(std::clamp(x, 0, plane.size.width - 1), std::clamp(y, 0, plane.size.height - 1));
}

inline double chroma_at(const Picture& picture, size_t component, int x, int y) {
  const Plane& plane = picture.planes[component];
  const double u = (x - chroma_origin(picture, 0)) / 2;
  const double v = picture.info.finfo->h_sub[component] ? (y - chroma_origin(picture, 1)) / 2 : y;
  const int left = std::floor(u), top = std::floor(v);
  const auto row = [&](int i) {
    return std::lerp(clamped_at(plane, left, i), clamped_at(plane, left + 1, i), u - left);
  };
  return std::lerp(row(top), row(top + 1), v - top);
}

inline Colour colour_at(const Picture& picture, const Coding& coding, int x, int y) {
  const auto share = [&](size_t plane) { return (picture.planes[plane].at(x, y) - coding.black) / coding.luma_scale; };
  if (GST_VIDEO_INFO_IS_GRAY(&picture.info)) return {share(0), share(0), share(0), 1};
  if (GST_VIDEO_INFO_IS_RGB(&picture.info))
    return {share(0), share(1), share(2), picture.planes.size() == 4 ? share(3) : 1};
  const double blue = share(0) + 2 * (1 - coding.blue) * (chroma_at(picture, 1, x, y) - 128) / coding.chroma_scale;
  const double red = share(0) + 2 * (1 - coding.red) * (chroma_at(picture, 2, x, y) - 128) / coding.chroma_scale;
  return {red, (share(0) - coding.red * red - coding.blue * blue) / (1 - coding.red - coding.blue), blue, 1};
}

// `input` in the format and colorimetry of `result`.
inline Picture exactly(const Picture& input, Picture result) {
  const Coding from(input), to(result);
  const Size size = input.size();
  const auto component = [&](size_t c, int x, int y) {
    const Colour colour = colour_at(input, from, std::clamp(x, 0, size.width - 1), std::min(y, size.height - 1));
    if (GST_VIDEO_INFO_IS_RGB(&result.info)) return colour[c] * to.luma_scale;
    if (c == 0) return to.black + to.luma(colour) * to.luma_scale;
    return 128 + to.chroma_scale * (colour[c == 1 ? 2 : 0] - to.luma(colour)) / (2 - 2 * (c == 1 ? to.blue : to.red));
  };
  const auto halved = [&](size_t c, int x, int y) {
    const int other = chroma_origin(result, 0) == 0 ? x - 1 : x + 1;
    const auto row = [&](int i) {
      return (2 * component(c, x, i) + component(c, x + 1, i) + component(c, other, i)) / 4;
    };
    return (row(y) + row(chroma_origin(result, 1) == 0 ? y : y + 1)) / 2;
  };
  for (size_t c = 0; c < result.planes.size(); ++c) {
    const bool is_chroma = c > 0 && GST_VIDEO_INFO_IS_YUV(&result.info);
    result.planes[c].fill([&](int x, int y) {
      return std::clamp<double>(is_chroma ? halved(c, 2 * x, 2 * y) : component(c, x, y), 0, result.full_scale());
    });
  }
  return result;
}

inline Picture levelled(Picture picture, double black, double white) {
  const double full_scale = picture.full_scale();
  for (size_t c = 0; c < picture.colour_planes(); ++c) {
    for (double& sample : picture.planes[c].samples)
      sample = full_scale * std::clamp((sample - black) / (white - black), 0.0, 1.0);
  }
  return picture;
}

inline Picture stretched(const Plane& samples, double black, double white) {
  Picture grey("GRAY16_LE", samples.size);
  grey.planes[0].fill(
      [&](int x, int y) { return 65535 * std::clamp((samples.at(x, y) - black) / (white - black), 0.0, 1.0); });
  return grey;
}

}  // namespace gstcl::test
