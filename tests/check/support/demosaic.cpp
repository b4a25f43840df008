#include "tests/check/support/demosaic.h"

#include <algorithm>

#include "tests/check/support/border.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

Stencil stencil_for(const Demosaic& method, const Mosaic& mosaic, int colour, int x, int y) {
  if (mosaic.colour_at(x, y) == colour) return {16, 0, 0, 0, 0, 0};
  if (colour == GST_VIDEO_COMP_G) return method.green;
  if (mosaic.colour_at(x + 1, y) == colour) return method.from_row;
  if (mosaic.colour_at(x, y + 1) == colour) return method.from_row.transposed();
  return method.from_diagonals;
}

// A centred sample is the mean of its block. A co-sited one is filtered 1 2 1 along its row, and takes one row alone.
double at_chroma_site(const Plane& plane, GstVideoChromaSite site, int x, int y) {
  const auto along = [&](int row) {
    const auto at = [&](int column) { return plane.at(std::clamp(column, 0, plane.size.width - 1), row); };
    if (site & GST_VIDEO_CHROMA_SITE_H_COSITED) return (at(2 * x - 1) + 2 * at(2 * x) + at(2 * x + 1)) / 4;
    return (at(2 * x) + at(2 * x + 1)) / 2;
  };
  if (site & GST_VIDEO_CHROMA_SITE_V_COSITED) return along(2 * y);
  return (along(2 * y) + along(std::min(2 * y + 1, plane.size.height - 1))) / 2;
}

void encode_luma_and_chroma(const Rgb& rgb, Picture& picture) {
  double red = 0.299, blue = 0.114;  // where the caps name no matrix
  gst_video_color_matrix_get_Kr_Kb(picture.info.colorimetry.matrix, &red, &blue);
  Plane luma(picture.size());
  luma.fill([&](int x, int y) {
    return red * rgb[0].at(x, y) + (1 - red - blue) * rgb[1].at(x, y) + blue * rgb[2].at(x, y);
  });
  const double black = picture.black(GST_VIDEO_COMP_Y);
  const double luma_span = black > 0 ? 219 : picture.full_scale(), chroma_span = black > 0 ? 224 : 255;
  picture.planes[0].fill([&](int x, int y) { return black + luma_span * luma.at(x, y); });
  for (size_t plane = 1; plane < picture.planes.size(); ++plane) {
    const bool is_u = plane == GST_VIDEO_COMP_U;
    picture.planes[plane].fill([&](int x, int y) {
      const GstVideoChromaSite site = picture.info.chroma_site;
      const double difference = at_chroma_site(rgb[is_u ? 2 : 0], site, x, y) - at_chroma_site(luma, site, x, y);
      return std::min(255.0, 128 + chroma_span * difference / (2 * (1 - (is_u ? blue : red))));
    });
  }
}

}  // namespace

double mirrored_at(const Plane& plane, int x, int y) {
  return plane.at(*border_index(Border::reflect_101, x, plane.size.width),
                  *border_index(Border::reflect_101, y, plane.size.height));
}

Rgb exact_demosaic(const Demosaic& method, const Mosaic& mosaic, const Plane& levels) {
  return rgb_of(levels.size, [&](int colour, int x, int y) {
    const auto at = [&](int right, int down) { return mirrored_at(levels, x + right, y + down); };
    const Stencil weight = stencil_for(method, mosaic, colour, x, y);
    const double sum = weight.centre * at(0, 0) + weight.row_near * (at(-1, 0) + at(1, 0)) +
                       weight.column_near * (at(0, -1) + at(0, 1)) +
                       weight.diagonal * (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) +
                       weight.row_far * (at(-2, 0) + at(2, 0)) + weight.column_far * (at(0, -2) + at(0, 2));
    return sum / 16;
  });
}

void check_shows(const Picture& output, Rgb exact) {
  CHECK_EQ(output.size(), exact[0].size);
  for (Plane& plane : exact) {
    for (double& level : plane.samples) level = std::clamp(level, 0.0, 1.0);
  }
  Picture expected = output;
  if (GST_VIDEO_INFO_IS_RGB(&output.info)) {
    for (size_t plane = 0; plane < expected.planes.size(); ++plane) {
      expected.planes[plane].fill(
          [&](int x, int y) { return output.full_scale() * (plane < 3 ? exact[plane].at(x, y) : 1); });
    }
  } else {
    encode_luma_and_chroma(exact, expected);
  }
  check_close(output, expected, 1);
  if (GST_VIDEO_INFO_HAS_ALPHA(&output.info)) CHECK(output.planes.back().samples == expected.planes.back().samples);
}

void check_demosaic(const Picture& output, const Demosaic& method, const Mosaic& mosaic) {
  Plane levels = mosaic.plane;
  const double full_scale = mosaic.full_scale();
  for (double& sample : levels.samples) sample = std::min(sample / full_scale, 1.0);
  check_shows(output, exact_demosaic(method, mosaic, levels));
}

std::string demosaic_to(const std::string& format, const std::string& method, const std::string& properties) {
  return join("clbayer2rgb name=demosaic method=", method, ' ', properties, " ! ", only_format(format));
}

}  // namespace gstcl::test
