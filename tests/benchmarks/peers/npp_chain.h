// Chains on NVIDIA's NPP.
#pragma once

#include "tests/benchmarks/peers/cuda.h"
#include "tests/benchmarks/support/footage.h"
#include "tests/benchmarks/vision_work.h"
#include "tests/benchmarks/work/camera.h"

namespace gstcl {

struct NppResult {
  double ms;
  cv::Mat output;  // for the first frame
};

NppResult npp_resident(const cuda::Libraries& cuda, const Work& work, Footage& footage, double seconds);
// From and to pinned memory, with three frames in flight.
NppResult npp_host_to_host(const cuda::Libraries& cuda, const Work& work, Footage& footage, double seconds);
// From RGBx frames.
NppResult npp_vision(const cuda::Libraries& cuda, vision::Steps steps, Footage& footage, double seconds);

}  // namespace gstcl
