// A made-up page as a scanner sees it.
#pragma once

#include <opencv2/core.hpp>

namespace gstcl {

// In RGBx: columns of text with a heading and a figure, on toned paper, askew, unevenly lit, soft and noisy.
// The type scales with the page, and at 3840 pixels across is that of 10 points at 300 dpi. Each `seed` gives another.
cv::Mat draw_page(cv::Size size, int seed);

}  // namespace gstcl
