// How clconvert chooses its output caps.
#pragma once

#include "gst/base/geometry.h"
#include "gst/base/owned.h"

namespace gstcl {

// A picture's size, and the width and height of its pixels.
struct Shape {
  Size size, pixel;
};

// Keeps the input's format and colorimetry if it can. Keeps the `wanted` size, or else, if `keeps_proportions`, the
// proportions on the screen.
Owned<GstCaps> converted_caps(GstCaps* input, GstCaps* candidates, const Shape& wanted, bool keeps_proportions);

}  // namespace gstcl
