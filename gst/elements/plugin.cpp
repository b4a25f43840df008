#include "gst/elements/elements.h"

namespace {

gboolean plugin_init(GstPlugin* plugin) {
  return gst_element_register(plugin, "clbayerparse", GST_RANK_NONE, gstcl::bayer_parse_type());
}

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "Camera image processing with OpenCL", plugin_init,
                  VERSION, "LGPL", PACKAGE, PACKAGE)
