// The step of clconvert that moves pixels: kernels/pick.cl and resample.cl.
#pragma once

#include "gst/elements/axis_table.h"
#include "gst/filter/stream.h"

namespace gstcl {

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
