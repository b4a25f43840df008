// The stage that writes another format than the one worked in: kernels/output.cl.
#pragma once

#include "gst/filter/colour.h"
#include "gst/filter/pixel_format.h"
#include "gst/filter/work.h"

namespace gstcl {

// `to_rgb` takes the components of `from`, a format of one plane, to R, G and B. Alpha is kept, or else opaque.
Stage output_stage(const PixelFormat& from, const Affine& to_rgb, const GstVideoInfo& out);
// Sets the code values of the work format that are black and white. Colours are clipped to them, and the matrix
// then takes them counted from black.
void clip_colours(Stage& output, int lowest, int highest);

}  // namespace gstcl
