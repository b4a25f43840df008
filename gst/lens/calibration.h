// Reads a calibration file as its tool wrote it.
#pragma once

#include <string>

#include "gst/lens/lens.h"

namespace gstcl::lens {

// Throws std::runtime_error with a one-line message that names the file and the cause.
Lens read_calibration(const std::string& path);

}  // namespace gstcl::lens
