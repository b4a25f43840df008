// clautogamma's curve at its default settings, in double precision.
#pragma once

#include <array>
#include <opencv2/core.hpp>

namespace gstcl {

// Of red, green and blue, as cv::calcHist gives them.
using Histograms = std::array<cv::Mat, 3>;

// A table of 256 bytes.
cv::Mat tone_curve(const Histograms& histograms);

}  // namespace gstcl
