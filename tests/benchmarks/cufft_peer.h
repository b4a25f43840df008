// The DFT on NVIDIA's cuFFT.
#pragma once

#include "tests/benchmarks/npp_peer.h"

namespace gstcl::vision {

// Times the real-to-complex transform alone, from frames that are floats already.
NppResult cufft_resident(const npp::Api& api, const std::string& directory, const std::vector<cv::Mat>& frames,
                         double seconds);

}  // namespace gstcl::vision
