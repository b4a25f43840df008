#pragma once

#include <gst/gst.h>

namespace gstcl {

GType bayer_parse_type();

}  // namespace gstcl
