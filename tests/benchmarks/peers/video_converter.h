// GstVideoConverter, which does videoconvertscale's work.
#pragma once

#include "tests/benchmarks/peers/peer.h"

namespace gstcl {

// With as many threads as OpenCV has. It takes frames that are laid out as these.
Way video_converter(const Frame& in, const Frame& out, Interpolation interpolation = Interpolation::kLinear);

}  // namespace gstcl
