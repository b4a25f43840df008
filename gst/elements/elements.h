#pragma once

#include <gst/gst.h>

namespace gstcl {

struct ElementInfo;

extern const ElementInfo kAutoGamma;
extern const ElementInfo kBayerToRgb;
extern const ElementInfo kCanny;
extern const ElementInfo kConvert;
extern const ElementInfo kDft;
extern const ElementInfo kDistance;
extern const ElementInfo kDownload;
extern const ElementInfo kGaussian;
extern const ElementInfo kLaplacian;
extern const ElementInfo kMorphology;
extern const ElementInfo kRemap;
extern const ElementInfo kThreshold;
extern const ElementInfo kUpload;
extern const ElementInfo kUserKernel;

GType bayer_parse_type();

}  // namespace gstcl
