// What the caps on both sides of an element say.
#pragma once

#include <gst/video/video.h>

#include <array>
#include <optional>

#include "gst/cl/context.h"
#include "gst/filter/code.h"
#include "gst/raw/format.h"

namespace gstcl {

// How the kernels see a video format. Channels are numbered as they lie in memory, and an x byte is none.
class PixelFormat {
 public:
  explicit PixelFormat(const GstVideoFormatInfo* info);

  [[nodiscard]] int bytes() const { return GST_VIDEO_FORMAT_INFO_PSTRIDE(info_, 0); }
  [[nodiscard]] int channels() const { return static_cast<int>(GST_VIDEO_FORMAT_INFO_N_COMPONENTS(info_)); }
  [[nodiscard]] int colours() const { return std::min(channels(), 3); }
  // `component` is GST_VIDEO_COMP_R, _G, _B or _A.
  [[nodiscard]] int channel_of(int component) const;
  [[nodiscard]] int first_colour() const;

  // A colour written 0xAARRGGBB, as a kernel holds a pixel.
  [[nodiscard]] uint32_t pixel(uint32_t argb) const;

  // What every program has. It is blind to the order of the colours, so that formats share programs.
  [[nodiscard]] const Code* code() const { return code_; }
  // For stages that tell colours from alpha, and for those that also tell them from each other.
  [[nodiscard]] Defines colour_defines() const;
  [[nodiscard]] Defines colour_order_defines() const;

 private:
  [[nodiscard]] int first_byte() const;

  const GstVideoFormatInfo* info_;
  const Code* code_;
};

std::optional<raw::Format> bayer_format(GstCaps* caps);

struct Stream {
  Stream(ContextRef context, GstCaps* input_caps, GstCaps* output_caps);

  ContextRef context;
  GstVideoInfo in, out;
  std::optional<raw::Format> bayer;  // if the input is
  PixelFormat format;                // of the output
};

}  // namespace gstcl
