#pragma once

#include <gst/gst.h>

namespace gstcl {

struct ElementInfo;

extern const ElementInfo kAutoGamma;
extern const ElementInfo kBayerToRgb;
extern const ElementInfo kConvert;
extern const ElementInfo kDownload;
extern const ElementInfo kGaussian;
extern const ElementInfo kRemap;
extern const ElementInfo kUpload;

GType bayer_parse_type();

}  // namespace gstcl
