// clconvert.
#include "tests/check/support/exact_colours.h"
#include "tests/check/support/exact_scaling.h"
#include "tests/long/steps.h"

namespace gstcl::test {
namespace {

// Where a conversion and a scaling share an element, the picture between them is rounded, and either step can magnify
// that: a colour matrix by up to 3.3 and Lanczos by 2.4. In 255ths.
constexpr double kTwoSteps = 0.5 * 3.3 + kFromYuv * 2.4;

struct Direction {
  const char* name;
  bool reverses_across, reverses_down, transposes;
};

constexpr Direction kDirections[] = {{"identity", false, false, false}, {"horiz", true, false, false},
                                     {"vert", false, true, false},      {"180", true, true, false},
                                     {"ul-lr", false, false, true},     {"90l", true, false, true},
                                     {"90r", false, true, true},        {"ur-ll", true, true, true}};

// Chroma that keeps its place along an axis is not interpolated there, which exactly() does not know.
std::string fields_that_move_chroma(Dice& dice, const Picture& input) {
  constexpr const char* kOpposites[2][2] = {{"jpeg", "v-cosited"}, {"mpeg2", "cosited"}};
  const std::string fields = draw_fields(dice, "NV12");
  return fields.substr(0, fields.rfind('=') + 1) +
         kOpposites[chroma_origin(input, 0) != 0][chroma_origin(input, 1) != 0];
}

struct Shot {
  std::string properties, fields;
  Size size;
  Framing framing;
  const Kernel* kernel;
};

Placing draw_placing(Dice& dice, int side, bool is_reversed) {
  const int from = dice.one_in(2) ? dice.between(0, side - 1) : 0;
  const int length = dice.one_in(2) ? dice.between(1, side - from) : side - from;
  return {from, length, 0, length, is_reversed};
}

// Keeps the picture's proportions and adds borders along one axis. Returns the output's length along that.
int draw_borders(Dice& dice, Placing& along, Placing& other) {
  const int zoom = along.from_length * other.from_length < 500 ? 2 : 1;
  along.to_length = zoom * along.from_length;
  other.to_length = zoom * other.from_length;
  // Less would be taken for a side that was rounded.
  const int extra = along.to_length / other.to_length + dice.between(2, 20);
  along.to = extra / 2;
  return along.to_length + extra;
}

Shot draw_shot(Dice& dice, Size input, bool may_add_borders, int step) {
  const Direction& direction = dice.pick(kDirections);
  Shot shot = {.properties = {},
               .fields = {},
               .size = {},
               .framing = {draw_placing(dice, input.width, direction.reverses_across),
                           draw_placing(dice, input.height, direction.reverses_down), direction.transposes},
               .kernel = dice.one_in(4) ? nullptr : &dice.pick(kKernels)};
  Placing &across = shot.framing.across, &down = shot.framing.down;
  const bool adds_borders = may_add_borders && dice.one_in(4);
  Size upright = dice.one_in(4) ? Size{across.to_length, down.to_length} : draw_size(dice);
  if (!adds_borders) {
    across.to_length = upright.width;
    down.to_length = upright.height;
  } else {
    const bool is_across = dice.one_in(2);
    Placing& along = is_across ? across : down;
    const int side = draw_borders(dice, along, is_across ? down : across);
    upright = {is_across ? side : across.to_length, is_across ? down.to_length : side};
    along.to = along.to / step * step;
    along.to_length = (along.to_length + step - 1) / step * step;
  }
  // A frame that passes through keeps the junk in its x bytes.
  if (&direction == kDirections && upright.width == input.width && upright.height == input.height)
    return draw_shot(dice, input, may_add_borders, step);
  shot.size = direction.transposes ? Size{upright.height, upright.width} : upright;
  shot.fields = join(',', sized(shot.size), ",pixel-aspect-ratio=1/1");
  shot.properties =
      join("interpolation=", shot.kernel ? shot.kernel->name : "nearest", " video-direction=", direction.name,
           " left=", across.from, " right=", input.width - across.from - across.from_length, " top=", down.from,
           " bottom=", input.height - down.from - down.from_length, " add-borders=", adds_borders);
  return shot;
}

}  // namespace

Step recolour_step(const std::string& format, const std::string& output_format) {
  return {"clconvert", output_format, [=](Dice& dice, const Frame& frame) {
            const auto* const sensor = std::get_if<Mosaic>(&frame);
            const int full_scale = std::visit([](const auto& input) { return input.full_scale(); }, frame);
            const bool stretches = !is_yuv(format) && (format == output_format || dice.one_in(2));
            const int black = stretches ? dice.between(1, full_scale / 3) : 0;
            const int white = stretches ? dice.between(full_scale / 2, full_scale) : full_scale;
            const Picture input =
                sensor ? stretched(sensor->plane, black, white) : levelled(std::get<Picture>(frame), black, white);
            return Trial{join("black-level=", black, " white-level=", stretches ? white : 0),
                         [input](const Picture& output, GstElement*) {
                           check_within_codes(
                               output, exactly(input, output),
                               GST_VIDEO_INFO_IS_YUV(&input.info) ? kFromYuv * output.full_scale() / 255 : kRounding);
                         },
                         is_yuv(format) && is_yuv(output_format) ? fields_that_move_chroma(dice, input)
                                                                 : draw_fields(dice, output_format)};
          }};
}

Step framing_step(Dice& /*dice*/, const std::string& format) {
  return {"clconvert", format, [=](Dice& dice, const Frame& frame) {
            const auto& input = std::get<Picture>(frame);
            Shot shot = draw_shot(dice, input.size(), true, is_yuv(format) ? 2 : 1);
            const Colouring colouring = draw_colouring(dice, input);
            shot.framing.border = colouring.planes;
            return Trial{shot.properties + ' ' + colouring.property,
                         [shot, &input](const Picture& output, GstElement*) {
                           check_within_codes(output, exactly_framed(input, shot.size, shot.framing, shot.kernel),
                                              kRounding);
                         },
                         shot.fields + input.fields};
          }};
}

Step framing_and_recolour_step(Dice& dice, const std::string& format) {
  std::string output_format = format;
  while (output_format == format || (is_yuv(format) && is_yuv(output_format))) output_format = draw_format(dice);
  return {"clconvert", output_format, [=](Dice& dice, const Frame& frame) {
            const auto& input = std::get<Picture>(frame);
            const Shot shot = draw_shot(dice, input.size(), false, 1);
            const auto check = [shot, &input](const Picture& output, GstElement*) {
              const auto framed = [&](const Picture& picture) {
                return exactly_framed(picture, shot.size, shot.framing, shot.kernel);
              };
              const double codes = kTwoSteps * output.full_scale() / 255;
              // The element may take the steps in either order.
              try {
                check_within_codes(output, exactly(framed(input), output), codes);
              } catch (const std::runtime_error&) {
                check_within_codes(output, framed(exactly(input, like(output, input.size()))), codes);
              }
            };
            return Trial{shot.properties, check, shot.fields + draw_fields(dice, output_format)};
          }};
}

}  // namespace gstcl::test
