// NumPy's and Netpbm's files, as far as maps use them. Errors give the cause; the caller adds the file.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string_view>

namespace gstcl::lens {

// Fails unless a frame can have this size.
void check_map_size(double width, double height);

inline bool is_npy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }
// Shapes (height, width), (height, width, 2) and (2, height, width). 16-bit integers keep their type, the rest is
// float.
cv::Mat read_npy(std::string_view bytes);

inline bool is_pgm(std::string_view bytes) { return bytes.starts_with("P2") || bytes.starts_with("P5"); }
// The samples as written, whatever the file's maximum. OpenCV's reader would load all of imgcodecs.
cv::Mat read_pgm(std::string_view bytes);

}  // namespace gstcl::lens
