#include "gst/filter/stream.h"

#include "gst/base/owned.h"

namespace gstcl {
namespace {

GstVideoInfo video_info(GstCaps* caps) {
  GstVideoInfo info;
  if (!gst_video_info_from_caps(&info, caps)) {
    throw Error(GST_STREAM_ERROR_FORMAT, join("Cannot work with ", Owned<gchar>(gst_caps_to_string(caps)).get()));
  }
  return info;
}

}  // namespace

std::optional<raw::Format> bayer_format(GstCaps* caps) {
  const GstStructure* fields = gst_caps_get_structure(caps, 0);
  const char* name = gst_structure_get_string(fields, "format");
  return name && gst_structure_has_name(fields, "video/x-bayer") ? raw::find_format(name) : std::nullopt;
}

PixelFormat::PixelFormat(const GstVideoFormatInfo* info)
    : info_(info),
      code_(intern({{"lanes.cl", "frame.cl"},
                    {{"PIXEL_BYTES", bytes()}, {"CHANNELS", channels()}, {"FIRST_BYTE", first_byte()}}})) {}

int PixelFormat::first_byte() const {
  return static_cast<int>(*std::min_element(info_->poffset, info_->poffset + channels()));
}

int PixelFormat::channel_of(int component) const {
  return static_cast<int>(info_->poffset[std::min(component, channels() - 1)]) - first_byte();
}

int PixelFormat::first_colour() const { return std::min(channel_of(GST_VIDEO_COMP_R), channel_of(GST_VIDEO_COMP_B)); }

uint32_t PixelFormat::pixel(uint32_t argb) const {
  const std::array<uint32_t, 4> rgba = {argb >> 16 & 255, argb >> 8 & 255, argb & 255, argb >> 24};
  if (channels() == 1) return (299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2] + 500) / 1000;
  uint32_t word = 0;
  for (int component = 0; component < channels(); ++component) word |= rgba[component] << 8 * info_->poffset[component];
  return word;
}

Defines PixelFormat::colour_defines() const { return {{"COLOURS", colours()}, {"FIRST_COLOUR", first_colour()}}; }

Defines PixelFormat::colour_order_defines() const {
  Defines defines = colour_defines();
  defines.insert(defines.end(), {{"RED_CHANNEL", channel_of(GST_VIDEO_COMP_R)},
                                 {"GREEN_CHANNEL", channel_of(GST_VIDEO_COMP_G)},
                                 {"BLUE_CHANNEL", channel_of(GST_VIDEO_COMP_B)}});
  return defines;
}

Stream::Stream(ContextRef context, GstCaps* input_caps, GstCaps* output_caps)
    : context(std::move(context)),
      in(video_info(input_caps)),
      out(video_info(output_caps)),
      bayer(bayer_format(input_caps)),
      format(out.finfo) {}

}  // namespace gstcl
