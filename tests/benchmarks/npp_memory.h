// Pictures in CUDA's memory.
#pragma once

#include <memory>

#include "examples/support/picture.h"
#include "tests/benchmarks/npp_api.h"

namespace gstcl {

using DeviceMemory = std::unique_ptr<void, int (*)(void*)>;

inline npp::Api::Out pixels_of(const DeviceMemory& memory) { return static_cast<npp::Api::Out>(memory.get()); }

inline DeviceMemory allocate(const npp::Api& api, size_t bytes) {
  void* address = nullptr;
  api.allocate(&address, bytes);
  return {address, api.free.unchecked()};
}

inline DeviceMemory upload(const npp::Api& api, const cv::Mat& image) {
  DeviceMemory memory = allocate(api, bytes_of(image).size());
  api.copy_async(memory.get(), image.data, bytes_of(image).size(), npp::kCopyByAddress, nullptr);
  api.finish();
  return memory;
}

inline std::vector<DeviceMemory> upload(const npp::Api& api, const std::vector<cv::Mat>& images) {
  std::vector<DeviceMemory> memories;
  memories.reserve(images.size());
  for (const cv::Mat& image : images) memories.push_back(upload(api, image));
  return memories;
}

// After the work on the default stream.
inline cv::Mat download(const npp::Api& api, const void* pixels, cv::Size size, int type) {
  cv::Mat image(size, type);
  api.copy_async(image.data, pixels, bytes_of(image).size(), npp::kCopyByAddress, nullptr);
  api.finish();
  return image;
}

}  // namespace gstcl
