// Pictures in CUDA's memory.
#pragma once

#include <memory>

#include "examples/support/picture.h"
#include "tests/benchmarks/npp_api.h"

namespace gstcl {

using DeviceMemory = std::unique_ptr<void, int (*)(void*)>;

inline DeviceMemory upload(const npp::Api& api, const cv::Mat& image) {
  void* address = nullptr;
  api.allocate(&address, bytes_of(image).size());
  DeviceMemory memory(address, api.free.unchecked());
  api.copy_async(address, image.data, bytes_of(image).size(), npp::kCopyByAddress, nullptr);
  api.finish();
  return memory;
}

}  // namespace gstcl
