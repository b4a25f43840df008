#include "gst/elements/convert_caps.h"

#include <algorithm>
#include <cmath>

#include "gst/filter/caps.h"

namespace gstcl {
namespace {

constexpr const char* kPixelShape = "pixel-aspect-ratio";

// A sensor's grey counts as the format that holds all of it.
GstVideoInfo info_of(GstCaps* input) {
  GstVideoInfo info;
  const bool is_known = !sensor_format(input) && gst_video_info_from_caps(&info, input) &&
                        GST_VIDEO_INFO_FORMAT(&info) != GST_VIDEO_FORMAT_GRAY16_BE;
  return is_known ? info : video_info(GST_VIDEO_FORMAT_GRAY16_LE, 2, 2);
}

// After the formats that any encoder takes, those that lose least.
std::vector<FormatNames> formats_for(const GstVideoInfo& in) {
  std::vector<FormatNames> lists = {{GST_VIDEO_INFO_NAME(&in)}, {"NV12"}, {"I420"}};
  if (GST_VIDEO_INFO_COMP_DEPTH(&in, 0) > 8) lists.push_back({"RGBA64_LE"});
  if (GST_VIDEO_INFO_IS_GRAY(&in)) lists.push_back({"GRAY8", "GRAY16_LE"});
  if (GST_VIDEO_INFO_HAS_ALPHA(&in)) lists.push_back({"RGBA", "BGRA", "ARGB", "ABGR", "RGBA64_LE"});
  lists.push_back(rgb_formats());
  lists.push_back({"RGBA64_LE", "GRAY16_LE", "GRAY8"});
  return lists;
}

// Between formats of one colour model, so that the samples keep their values.
void keep_colorimetry(GstCaps* input, const GstVideoInfo& in, GstStructure* out) {
  constexpr int kModel = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_GRAY;
  const GstVideoFormat format = gst_video_format_from_string(gst_structure_get_string(out, "format"));
  if ((gst_video_format_get_info(format)->flags ^ in.finfo->flags) & kModel) return;
  // YUV's defaults depend on the size, so the input's are stated.
  const Owned<GstCaps> stated(GST_VIDEO_INFO_IS_YUV(&in) ? gst_video_info_to_caps(&in) : gst_caps_ref(input));
  for (const char* name : {"colorimetry", "chroma-site"}) {
    const char* value = gst_structure_get_string(gst_caps_get_structure(stated.get(), 0), name);
    if (!value) continue;
    if (gst_structure_has_field(out, name)) {
      gst_structure_fixate_field_string(out, name, value);
    } else {
      gst_structure_set(out, name, G_TYPE_STRING, value, nullptr);
    }
  }
}

// Those that take the picture as it is, or else all: with pixels of another shape the size must stay open.
Owned<GstCaps> preferring_shape(GstCaps* candidates, const Shape& wanted) {
  const Owned<GstCaps> shaped(gst_caps_copy(candidates));
  gst_caps_set_simple(shaped.get(), "width", G_TYPE_INT, wanted.size.width, "height", G_TYPE_INT, wanted.size.height,
                      kPixelShape, GST_TYPE_FRACTION, wanted.pixel.width, wanted.pixel.height, nullptr);
  return preferring(candidates, shaped.get());
}

int nearest_allowed(const GstStructure* fields, const char* name, int wanted) {
  const Owned<GstStructure> trial(gst_structure_copy(fields));
  gst_structure_fixate_field_nearest_int(trial.get(), name, wanted);
  gst_structure_get_int(trial.get(), name, &wanted);
  return wanted;
}

// Returns the width of a pixel over its height.
double fixate_pixel_shape(GstStructure* fields, Size wanted) {
  if (gst_structure_has_field(fields, kPixelShape)) {
    gst_structure_fixate_field_nearest_fraction(fields, kPixelShape, wanted.width, wanted.height);
  } else {
    gst_structure_set(fields, kPixelShape, GST_TYPE_FRACTION, wanted.width, wanted.height, nullptr);
  }
  gst_structure_get_fraction(fields, kPixelShape, &wanted.width, &wanted.height);
  return static_cast<double>(wanted.width) / wanted.height;
}

// As videoscale does, it changes the pixels' shape before the width, and the width before the height.
void fixate_shape(GstStructure* fields, const Shape& wanted, bool keeps_proportions) {
  Size size = {nearest_allowed(fields, "width", wanted.size.width),
               nearest_allowed(fields, "height", wanted.size.height)};
  Size pixel = wanted.pixel;
  if (keeps_proportions) {
    gst_util_fraction_multiply(wanted.pixel.width, wanted.pixel.height, wanted.size.width * size.height,
                               wanted.size.height * size.width, &pixel.width, &pixel.height);
  }
  const double width_over_height = static_cast<double>(wanted.size.width) / wanted.size.height * wanted.pixel.width /
                                   wanted.pixel.height / fixate_pixel_shape(fields, pixel);
  const auto takes = [&](const char* name, double exact, int& side) {
    const auto rounded = static_cast<int>(std::lround(std::clamp(exact, 1.0, 1.0 * G_MAXINT)));
    if (nearest_allowed(fields, name, rounded) != rounded) return false;
    side = rounded;
    return true;
  };
  if (keeps_proportions && !takes("width", size.height * width_over_height, size.width))
    takes("height", size.width / width_over_height, size.height);
  gst_structure_set(fields, "width", G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, nullptr);
}

}  // namespace

Owned<GstCaps> converted_caps(GstCaps* input, GstCaps* candidates, const Shape& wanted, bool keeps_proportions) {
  const GstVideoInfo in = info_of(input);
  Owned<GstCaps> chosen = choose_format(preferring_shape(candidates, wanted).get(), formats_for(in));
  GstStructure* fields = gst_caps_get_structure(chosen.get(), 0);
  fixate_shape(fields, wanted, keeps_proportions);
  keep_colorimetry(input, in, fields);
  return fixated(std::move(chosen));
}

}  // namespace gstcl
