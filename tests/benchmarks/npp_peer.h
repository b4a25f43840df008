// The same work on NVIDIA's NPP. Its histograms are computed but its tone table is ready-made, which favours it.
#pragma once

#include <functional>

#include "tests/benchmarks/footage.h"
#include "tests/benchmarks/npp_api.h"

namespace gstcl {

struct NppResult {
  double ms;
  cv::Mat output;  // for the first frame
};

// Per call of `frame`, which only queues its work.
double npp_ms(const npp::Api& api, double seconds, const std::function<void(size_t turn)>& frame);

NppResult npp_resident(const npp::Api& api, const Work& work, Footage& footage, double seconds);
// From and to pinned memory, with three frames in flight.
NppResult npp_host_to_host(const npp::Api& api, const Work& work, Footage& footage, double seconds);

}  // namespace gstcl
