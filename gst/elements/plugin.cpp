#include "gst/elements/elements.h"

namespace {

gboolean plugin_init(GstPlugin*) { return TRUE; }

}  // namespace

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "Camera image processing with OpenCL", plugin_init,
                  VERSION, "LGPL", PACKAGE, PACKAGE)
