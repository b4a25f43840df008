#pragma once

#include <gst/gst.h>

namespace gstcl {

struct ElementInfo;

extern const ElementInfo kAutoGamma, kBayerToRgb, kConvert, kDownload, kGaussian, kRemap, kUpload;

GType bayer_parse_type();

}  // namespace gstcl
