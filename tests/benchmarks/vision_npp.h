// The vision steps on NPP.
//
// NPP has no Otsu's method and takes a scale only from the host. So it computes the histogram and the largest distance,
// and then gets each frame's level and scale ready-made, which spares it a wait. Its Canny follows an edge for only one
// pixel. Its Laplacian has other weights, so its general 3x3 filter stands in.
#pragma once

#include "tests/benchmarks/npp_peer.h"
#include "tests/benchmarks/vision_work.h"

namespace gstcl::vision {

// Where NPP has several ways to do a step, the fastest counts. `directory` holds CUDA's libraries.
NppResult npp_resident(const npp::Api& api, const std::string& directory, Steps steps,
                       const std::vector<cv::Mat>& frames, double seconds);

}  // namespace gstcl::vision
