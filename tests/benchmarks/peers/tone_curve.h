// clautogamma's curves at its default settings, in double precision.
#pragma once

#include <array>
#include <opencv2/core.hpp>

namespace gstcl {

// Of red, green and blue, as cv::calcHist gives them.
using Histograms = std::array<cv::Mat, 3>;

// A table with an entry for each bin: bytes for 256 bins, else 16-bit words.
cv::Mat tone_curve(const Histograms& histograms);
// The same for mode=fixed.
cv::Mat gamma_curve(double gamma, int bins);

}  // namespace gstcl
