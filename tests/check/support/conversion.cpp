#include "tests/check/support/conversion.h"

#include <cmath>

namespace gstcl::test {

std::string into(const std::string& caps, const std::string& converter) {
  return join(converter, " ! capsfilter caps=\"video/x-raw,", caps, '"');
}

std::string sized(Size size) { return join("width=", size.width, ",height=", size.height); }

std::string stock_converter(const Picture& input, const std::string& to) {
  const std::string element = "videoconvertscale method=bilinear2 dither=none";
  // Its 8-bit path from YUV to RGB is itself several levels from exact arithmetic.
  const bool needs_deep_path = GST_VIDEO_INFO_IS_YUV(&input.info) && Picture(to, {1, 1}).colour_planes() == 3;
  return needs_deep_path ? join(into("format=RGBA64_LE", element), " ! ", element) : element;
}

void waves(Plane& plane, int full_scale, unsigned seed) {
  plane.fill([&](int x, int y) {
    return std::round(full_scale * (0.5 + 0.06 * std::sin(x / 40.0 + seed) + 0.06 * std::cos(y / 50.0 + 2 * seed)));
  });
}

double chroma_origin(const Picture& picture, int axis) {
  return picture.info.chroma_site & (axis == 0 ? GST_VIDEO_CHROMA_SITE_H_COSITED : GST_VIDEO_CHROMA_SITE_V_COSITED)
             ? 0
             : 0.5;
}

}  // namespace gstcl::test
