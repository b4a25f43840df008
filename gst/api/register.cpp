#include "gst/cl/gstcl.h"
#include "gst/elements/elements.h"
#include "gst/filter/operation.h"
#include "gst/tracer/tracer.h"

namespace gstcl {
namespace {

// clang-format off
constexpr std::pair<const char*, const ElementInfo*> kFilters[] = {
    {"clautogamma", &kAutoGamma},
    {"clbayer2rgb", &kBayerToRgb},
    {"clcanny", &kCanny},
    {"clconvert", &kConvert},
    {"cldft", &kDft},
    {"cldistance", &kDistance},
    {"cldownload", &kDownload},
    {"clgaussian", &kGaussian},
    {"clkernel", &kUserKernel},
    {"cllaplacian", &kLaplacian},
    {"clmorphology", &kMorphology},
    {"clremap", &kRemap},
    {"clthreshold", &kThreshold},
    {"clupload", &kUpload},
};
// clang-format on

}  // namespace
}  // namespace gstcl

// No OpenCL call belongs here: the elements register on any machine, and say what is missing when they start.
gboolean gst_cl_register_elements(GstPlugin* plugin) {
  using namespace gstcl;
  for (const auto& [name, info] : kFilters) {
    if (!gst_element_register(plugin, name, GST_RANK_NONE, register_filter(*info))) return FALSE;
  }
  // GStreamer starts its tracers before an application could register one.
  if (plugin && !register_tracer(plugin)) return FALSE;
  return gst_element_register(plugin, "clbayerparse", GST_RANK_NONE, bayer_parse_type());
}
