// The elements live in the library, so that they and an application share one copy of its state.

#include "gst/cl/gstcl.h"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, opencl, "Camera image processing with OpenCL",
                  gst_cl_register_elements, VERSION, "LGPL", PACKAGE, "Unknown package origin")
