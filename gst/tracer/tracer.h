// The clstats tracer: docs/clstats.md.
#pragma once

#include <gst/gst.h>

namespace gstcl {

bool register_tracer(GstPlugin* plugin);

}  // namespace gstcl
