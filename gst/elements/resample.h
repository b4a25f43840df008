// The step of clconvert that moves pixels: kernels/resample.cl.
#pragma once

#include "gst/filter/stream.h"

namespace gstcl {

enum class Scaling { nearest, linear, cubic, lanczos };

struct Span {
  int start = 0, length = 0;

  bool operator==(const Span&) const = default;
};

// Along one axis of the input, in pixels of the frame: the part that is read, and where it lands.
struct Axis {
  Span from, to;
  bool is_reversed = false;
};

struct Geometry {
  Axis across, down;
  // Whether the input's rows become the output's columns.
  bool is_transposed = false;
  Scaling scaling = Scaling::linear;
  uint32_t border_colour = 0;  // 0xAARRGGBB
};

// `in` and `out` have the same format, one that the filters take.
Step resample_step(const ContextRef& context, const Geometry& geometry, const GstVideoInfo& in,
                   const GstVideoInfo& out);

}  // namespace gstcl
