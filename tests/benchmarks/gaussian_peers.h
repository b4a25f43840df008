// A Gaussian blur of RGBx frames, with replicated borders, on NPP and OpenCV.
#pragma once

#include "tests/benchmarks/npp_peer.h"

namespace gstcl {

// The faster of NPP's own Gaussian with these weights and its row and column filters. `weights` is CV_32F.
NppResult npp_gaussian(const npp::Api& api, const std::vector<cv::Mat>& frames, const cv::Mat& weights, double seconds);

double opencv_gaussian_ms(const std::vector<cv::Mat>& frames, int ksize, double sigma, double seconds);

}  // namespace gstcl
