// Remapping RGBx frames by a float map on NPP and on OpenCV.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "tests/benchmarks/npp_peer.h"

namespace gstcl {

// As each library calls it.
struct Interpolation {
  const char* name;
  int opencv, npp;
};

struct FloatMap {
  cv::Mat x, y;
};

NppResult npp_remap(const npp::Api& api, const std::vector<cv::Mat>& frames, const FloatMap& map,
                    const Interpolation& interpolation, double seconds);
// The faster of the float map and OpenCV's fixed-point form of it.
double opencv_remap_ms(const std::vector<cv::Mat>& frames, const FloatMap& map, const Interpolation& interpolation,
                       double seconds);

}  // namespace gstcl
