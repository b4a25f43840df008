#pragma once

#include <gst/gst.h>

namespace gstcl {

struct ElementInfo;

extern const ElementInfo kAutoGamma, kBayerToRgb, kGaussian, kRemap;

GType bayer_parse_type();

}  // namespace gstcl
