#include "gst/elements/elements.h"
#include "gst/filter/operation.h"

namespace {

// No OpenCL call belongs here: the elements register on any machine, and say what is missing when they start.
gboolean plugin_init(GstPlugin* plugin) {
  using gstcl::register_filter;
  const std::pair<const char*, GType> elements[] = {
      {"clautogamma", register_filter(gstcl::kAutoGamma)}, {"clbayer2rgb", register_filter(gstcl::kBayerToRgb)},
      {"clbayerparse", gstcl::bayer_parse_type()},         {"clgaussian", register_filter(gstcl::kGaussian)},
      {"clremap", register_filter(gstcl::kRemap)},         {"clconvert", register_filter(gstcl::kConvert)},
      {"clupload", register_filter(gstcl::kUpload)},       {"cldownload", register_filter(gstcl::kDownload)},
  };
  for (const auto& [name, type] : elements) {
    if (!gst_element_register(plugin, name, GST_RANK_NONE, type)) return FALSE;
  }
  return TRUE;
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "Camera image processing with OpenCL", plugin_init,
                  VERSION, "LGPL", PACKAGE, PACKAGE)
