// OpenCV's parsers trust their input: on some damage they crash, read outside their buffers or never return.
#pragma once

#include <string>

namespace gstcl::lens {

// The first document of a FileStorage file, line for line, in a form that is safe to parse. Errors give the cause.
std::string screened_for_opencv(const std::string& text);

}  // namespace gstcl::lens
