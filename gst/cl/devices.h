// Finding the OpenCL device that a user means. Thread-safe.
#pragma once

#include <string>
#include <vector>

#include "gst/cl/opencl.h"

namespace gstcl {

struct DeviceInfo {
  explicit DeviceInfo(cl::Device device);

  // Kernels count a frame's bytes in 32 bits.
  [[nodiscard]] size_t max_frame_bytes() const { return std::min<size_t>(max_allocation, G_MAXUINT); }
  [[nodiscard]] bool is_pocl() const { return platform == "Portable Computing Language"; }

  cl::Device handle;
  std::string name;
  std::string platform;
  bool is_gpu;
  bool is_cpu;
  bool shares_host_memory;
  int compute_units;
  int max_group_size;
  size_t max_allocation;
};

struct PlatformInfo {
  std::string name;
  std::string version;
  std::vector<DeviceInfo> devices;  // the available ones, which may be none
};

std::vector<PlatformInfo> list_platforms();
// Those of every platform in turn. A device's index is its place here.
std::vector<DeviceInfo> list_devices();

// `wanted` is empty (the best GPU, else any device), "gpu", "cpu", an index, or part of a name.
DeviceInfo select_device(const std::string& wanted);
// Why select_device() gives that device, in words.
std::string reason_for_choice(const std::string& wanted);
// As GST_CL_DEVICE says.
DeviceInfo default_device();
// The best device of a context that can build and run kernels, among them only `required` if that is not null.
DeviceInfo device_of(const cl::Context& context, const cl::Device& required);

}  // namespace gstcl
