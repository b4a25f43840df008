// clconvert: docs/clconvert.md.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "gst/elements/convert_caps.h"
#include "gst/elements/elements.h"
#include "gst/elements/recolour.h"
#include "gst/elements/resample.h"
#include "gst/filter/caps.h"
#include "gst/filter/neighbours.h"

namespace gstcl {
namespace {

constexpr int kAutomaticCrop = -1;

struct Settings {
  Scaling scaling = Scaling::linear;
  int left = 0, right = 0, top = 0, bottom = 0;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  GstVideoOrientationMethod tagged_direction = GST_VIDEO_ORIENTATION_IDENTITY;
  bool adds_borders = true;
  guint border_color = 0xff000000;
  int black_level = 0, white_level = 0;

  [[nodiscard]] bool has_direction(std::initializer_list<GstVideoOrientationMethod> methods) const {
    return std::ranges::count(methods, direction == GST_VIDEO_ORIENTATION_AUTO ? tagged_direction : direction) > 0;
  }
  [[nodiscard]] bool transposes() const {
    return has_direction({GST_VIDEO_ORIENTATION_90R, GST_VIDEO_ORIENTATION_90L, GST_VIDEO_ORIENTATION_UL_LR,
                          GST_VIDEO_ORIENTATION_UR_LL});
  }
  // All that the output's size depends on.
  [[nodiscard]] auto framing() const { return std::tuple(left, right, top, bottom, transposes()); }
  // Between the input's axes and the output's.
  [[nodiscard]] Size turned(Size size) const { return transposes() ? Size{size.height, size.width} : size; }
};

std::vector<Property> properties() {
  using namespace property;
  const auto crop = [](const char* name, const char* blurb, int Settings::*member) {
    return number(name, blurb, member, kAutomaticCrop, raw::kMaxSide);
  };
  return {
      choice("interpolation", "The filter for scaling; all but nearest widen to prevent aliasing", &Settings::scaling,
             enum_type("GstCLScaling", {{"nearest", "Nearest pixel"},
                                        {"linear", "Triangle"},
                                        {"cubic", "Catmull-Rom"},
                                        {"lanczos", "Lanczos, three lobes"}})),
      crop("left", "Pixels to crop at the left (-1: as the output size needs)", &Settings::left),
      crop("right", "Pixels to crop at the right (-1: as the output size needs)", &Settings::right),
      crop("top", "Pixels to crop at the top (-1: as the output size needs)", &Settings::top),
      crop("bottom", "Pixels to crop at the bottom (-1: as the output size needs)", &Settings::bottom),
      choice("video-direction", "Rotation or flip, after the crop", &Settings::direction,
             GST_TYPE_VIDEO_ORIENTATION_METHOD, kControllable),
      flag("add-borders", "Keep the picture's proportions with borders, if need be", &Settings::adds_borders),
      colour("border-color", "The borders, as 0xAARRGGBB", &Settings::border_color),
      number("black-level", "The input value that becomes black (0: the format's own)", &Settings::black_level, 0,
             65535),
      number("white-level", "The input value that becomes white (0: the format's own)", &Settings::white_level, 0,
             65535),
  };
}

// What is left of `size` pixels. An automatic side takes off what exceeds `wanted`.
Span cropped(int size, int before, int after, int wanted) {
  const int start = std::max(before, 0), length = size - start - std::max(after, 0);
  const int excess = before == kAutomaticCrop || after == kAutomaticCrop ? std::max(length - wanted, 0) : 0;
  const int excess_before = before != kAutomaticCrop ? 0 : after == kAutomaticCrop ? excess / 2 : excess;
  return {start + excess_before, length - excess};
}

// A share of `size` pixels in their middle. Its ends fall on multiples of `step`.
Span centred(int size, double share, int step) {
  const int length = std::max(static_cast<int>(std::lround(size * std::min(share, 1.0))), 1);
  const int start = (size - length) / 2 / step * step;
  return {start, std::min((length + step - 1) / step * step, size - start)};
}

Geometry geometry_for(const Stream& stream, const Settings& now) {
  const Size in = {stream.in.width, stream.in.height}, out = now.turned({stream.out.width, stream.out.height});
  const Span columns = cropped(in.width, now.left, now.right, out.width);
  const Span rows = cropped(in.height, now.top, now.bottom, out.height);
  if (columns.length < 1 || rows.length < 1) {
    throw Error(GST_LIBRARY_ERROR_SETTINGS, join("left=", now.left, " right=", now.right, " top=", now.top,
                                                 " bottom=", now.bottom, " leave nothing of a ", in, " frame"));
  }
  const Size pixel = now.turned({stream.out.par_n, stream.out.par_d});
  const double picture = 1.0 * columns.length * stream.in.par_n / rows.length / stream.in.par_d;
  const double frame = 1.0 * out.width * pixel.width / out.height / pixel.height;
  // A side that was rounded to keep the proportions needs no border.
  const bool fits = std::abs(out.width * picture / frame - out.width) <= 0.5 ||
                    std::abs(out.height * frame / picture - out.height) <= 0.5;
  const double widening = now.adds_borders && !fits ? picture / frame : 1;
  const int step = GST_VIDEO_INFO_IS_YUV(&stream.out) ? 2 : 1;
  return {.across = {columns, centred(out.width, widening, step),
                     now.has_direction({GST_VIDEO_ORIENTATION_HORIZ, GST_VIDEO_ORIENTATION_180,
                                        GST_VIDEO_ORIENTATION_90L, GST_VIDEO_ORIENTATION_UR_LL})},
          .down = {rows, centred(out.height, 1 / widening, step),
                   now.has_direction({GST_VIDEO_ORIENTATION_VERT, GST_VIDEO_ORIENTATION_180, GST_VIDEO_ORIENTATION_90R,
                                      GST_VIDEO_ORIENTATION_UR_LL})},
          .is_transposed = now.transposes(),
          .scaling = now.scaling,
          .border_colour = now.border_color};
}

bool moves_pixels(const Axis& axis, int in_size, int out_size) {
  const Span whole = {0, in_size};
  return axis.is_reversed || in_size != out_size || axis.from != whole || axis.to != whole;
}

// The format and colorimetry of `model` at the size of `frame`.
GstVideoInfo resized(const GstVideoInfo& model, const GstVideoInfo& frame) {
  GstVideoInfo info = video_info(GST_VIDEO_INFO_FORMAT(&model), frame.width, frame.height);
  info.colorimetry = model.colorimetry;
  info.chroma_site = model.chroma_site;
  return info;
}

double bytes_in(const GstVideoInfo& model, const GstVideoInfo& frame) {
  return static_cast<double>(video_info(GST_VIDEO_INFO_FORMAT(&model), 8, 8).size) / 64 * frame.width * frame.height;
}

class Convert : public OperationWith<Settings> {
  Plan plan(const Stream& stream) override {
    // A crop or a turn waits for the caps that go with it, but is refused at once if it cannot work.
    const Settings newest = settings();
    geometry_for(stream, newest);
    if (newest.framing() == in_force_.framing()) in_force_ = newest;
    const Settings& now = in_force_;
    const GstVideoInfo &in = stream.in, &out = stream.out;
    const Levels levels = {now.black_level, now.white_level};
    const Geometry geometry = geometry_for(stream, now);
    const bool recolours = changes_colours(stream, levels);
    if (!geometry.is_transposed && !moves_pixels(geometry.across, in.width, out.width) &&
        !moves_pixels(geometry.down, in.height, out.height)) {
      // With no work before it to join, it does better to join the work after it.
      if (has_luma_step(stream) && !ask_upstream_filter(element)) return {luma_step(stream, levels)};
      return recolours || moves_chroma(in, out) ? Plan{recolour_step(stream, levels, out)} : Plan{};
    }
    if (!recolours) return {resample_step(stream.context, geometry, in, out)};

    // Borders come last, since the input's format may lack their colour.
    const bool has_borders = geometry.across.to.length * geometry.down.to.length < out.width * out.height;
    if (!is_foreign(stream) && !has_borders && bytes_in(in, out) <= bytes_in(out, in)) {
      return {resample_step(stream.context, geometry, in, resized(in, out)), recolour_step(stream, levels, out)};
    }
    const GstVideoInfo between = resized(out, in);
    return {recolour_step(stream, levels, between), resample_step(stream.context, geometry, between, out)};
  }

  Owned<GstCaps> output_caps(GstCaps* input, GstCaps* candidates) override {
    const Settings& now = in_force_ = settings();
    const Size in = size_of(input);
    set_input_size(in);
    const Size kept = {std::max(cropped(in.width, now.left, now.right, in.width).length, 1),
                       std::max(cropped(in.height, now.top, now.bottom, in.height).length, 1)};
    Size pixel = {1, 1};
    gst_structure_get_fraction(gst_caps_get_structure(input, 0), "pixel-aspect-ratio", &pixel.width, &pixel.height);
    if (pixel.width <= 0) pixel = {1, 1};
    const bool crops_to_fit = std::min({now.left, now.right, now.top, now.bottom}) == kAutomaticCrop;
    return converted_caps(input, candidates, {now.turned(kept), now.turned(pixel)}, !crops_to_fit);
  }

  PropertyNames take_tags(GstTagList* tags) override {
    GstVideoOrientationMethod tagged = GST_VIDEO_ORIENTATION_IDENTITY;
    if (!gst_video_orientation_from_tag(tags, &tagged)) return {};
    edit([&](Settings& settings) { settings.tagged_direction = tagged; });
    return {"video-direction"};
  }

  void stop() override {
    set_input_size({});
    edit([](Settings& settings) { settings.tagged_direction = GST_VIDEO_ORIENTATION_IDENTITY; });
  }

  void changed(const PropertyNames& names) override {
    // A crop that leaves nothing must reach plan() with the old caps, or it would be an error and not a warning.
    const Settings now = settings();
    const Size in = input_size();
    if (in.width > 0 && (cropped(in.width, now.left, now.right, in.width).length < 1 ||
                         cropped(in.height, now.top, now.bottom, in.height).length < 1))
      return;
    for (const char* name : {"left", "right", "top", "bottom", "video-direction"}) {
      if (names.contains(name)) renegotiate();
    }
  }

  Size input_size() {
    const std::lock_guard lock(size_mutex_);
    return input_size_;
  }

  void set_input_size(Size size) {
    const std::lock_guard lock(size_mutex_);
    input_size_ = size;
  }

  Settings in_force_;
  std::mutex size_mutex_;
  Size input_size_;  // size_mutex_; as an atomic it would need libatomic with Clang
};

const ElementInfo kConvert = {
    .type_name = "GstCLConvert",
    .long_name = "OpenCL converter",
    .classification = "Filter/Converter/Video/Scaler/Colorspace",
    .description = "Converts formats, scales, crops, flips and rotates",
    .input = Input::convertible,
    .properties = properties,
    .create = create<Convert>,
};

const Registration kRegistration("clconvert", [] { return register_filter(kConvert); });

}  // namespace
}  // namespace gstcl
