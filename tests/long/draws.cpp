#include "tests/long/draws.h"

#include "tests/check/support/exact_colours.h"

namespace gstcl::test {

bool is_yuv(const std::string& format) {
  return GST_VIDEO_FORMAT_INFO_IS_YUV(gst_video_format_get_info(gst_video_format_from_string(format.c_str())));
}

Size draw_size(Dice& dice, int least) {
  const int shape = dice.between(0, 99);
  const Size most = shape < 15   ? Size{5, 5}
                    : shape < 85 ? Size{40, 24}
                    : shape < 90 ? Size{2200, 4}
                    : shape < 95 ? Size{6, 600}
                    : shape < 99 ? Size{140, 70}
                                 : Size{560, 70};
  Size size = {dice.between(least, most.width), dice.between(least, most.height)};
  // Tiles and vectors end at multiples of 16.
  if (size.width > 16 && dice.one_in(3)) size.width = size.width / 16 * 16 + dice.between(-1, 1);
  return size;
}

std::string draw_fields(Dice& dice, const std::string& format) {
  if (!is_yuv(format)) return "";
  const char* colorimetry = dice.pick({"bt601", "bt709", "bt2020", "1:4:5:1"});
  return join(",colorimetry=(string)", colorimetry, ",chroma-site=", dice.pick({"jpeg", "mpeg2", "cosited"}));
}

std::string draw_format(Dice& dice) { return dice.one_in(2) ? dice.pick(kFormats) : dice.pick(kDeepAndYuvFormats); }

Colouring draw_colouring(Dice& dice, const Picture& picture) {
  const Picture colour("RGBA", {1, 1}, noise, dice.between(0, 1 << 20));
  guint word = 0;
  for (const int c : {3, 0, 1, 2}) word = word << 8 | static_cast<guint>(colour.planes[c].at(0, 0));
  Colouring colouring = {join("border-color=", word), {}};
  for (const Plane& plane : exactly(colour, like(picture, {1, 1})).planes) {
    const double sample = plane.at(0, 0);
    if (std::abs(sample - std::round(sample)) > 0.49) return draw_colouring(dice, picture);
    colouring.planes.push_back(std::round(sample));
  }
  return colouring;
}

}  // namespace gstcl::test
