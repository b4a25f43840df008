// The step of clconvert that moves pixels: kernels/pick.cl and resample.cl.
#pragma once

#include "gst/elements/placement.h"
#include "gst/filter/stream.h"

namespace gstcl {

struct Resampling {
  Geometry geometry;
  Scaling scaling;
  uint32_t border_colour;  // 0xAARRGGBB
};

// `in` and `out` have the same format, one that the filters take.
Step resample_step(const ContextRef& context, const Resampling& resampling, const GstVideoInfo& in,
                   const GstVideoInfo& out);

}  // namespace gstcl
