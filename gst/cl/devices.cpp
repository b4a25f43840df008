#include "gst/cl/devices.h"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "gst/base/owned.h"

namespace gstcl {
namespace {

// The bindings have no typed form of this query.
bool has_unified_memory(const cl::Device& device) {
  cl_bool is_unified = CL_FALSE;
  device.getInfo(CL_DEVICE_HOST_UNIFIED_MEMORY, &is_unified);
  return is_unified;
}

std::string lower_case(const std::string& text) { return Owned<gchar>(g_ascii_strdown(text.c_str(), -1)).get(); }

auto rank(const DeviceInfo& device) {
  return std::tuple(device.is_gpu, !device.shares_host_memory, device.compute_units);
}

// The first among equals. `devices` is not empty.
const DeviceInfo& best_of(const std::vector<DeviceInfo>& devices) {
  return *std::max_element(devices.begin(), devices.end(),
                           [](const DeviceInfo& a, const DeviceInfo& b) { return rank(a) < rank(b); });
}

bool is_index(const std::string& wanted) {
  return g_ascii_string_to_unsigned(wanted.c_str(), 10, 0, 99, nullptr, nullptr);
}

bool matches(const DeviceInfo& device, const std::string& wanted) {
  if (wanted == "gpu") return device.is_gpu;
  if (wanted == "cpu") return device.is_cpu;
  return lower_case(device.name).find(wanted) != std::string::npos;
}

std::string numbered(const std::vector<DeviceInfo>& devices) {
  std::string list;
  for (size_t i = 0; i < devices.size(); ++i) {
    list += join(i ? ", " : "", i, ": \"", devices[i].name, "\" (", devices[i].platform, ")");
  }
  return list;
}

}  // namespace

DeviceInfo::DeviceInfo(cl::Device device)
    : handle(std::move(device)),
      name(handle.getInfo<CL_DEVICE_NAME>()),
      platform(cl::Platform(handle.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>()),
      is_gpu(handle.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU),
      is_cpu(handle.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU),
      shares_host_memory(has_unified_memory(handle)),
      compute_units(static_cast<int>(handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>())),
      max_group_size(static_cast<int>(std::min(handle.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                               handle.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[0]))),
      max_allocation(handle.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()) {}

std::vector<PlatformInfo> list_platforms() {
  // Drivers set themselves up in these calls, and not all do that safely from two threads.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);

  cl_uint platform_count = 0;
  if (clGetPlatformIDs(0, nullptr, &platform_count) != CL_SUCCESS || platform_count == 0) return {};
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);

  std::vector<PlatformInfo> found;
  for (const cl::Platform& platform : platforms) {
    found.push_back({platform.getInfo<CL_PLATFORM_NAME>(), platform.getInfo<CL_PLATFORM_VERSION>(), {}});
    // A driver whose hardware is absent must not hide the other drivers.
    cl_uint count = 0;
    if (clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS || count == 0) continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    for (const cl::Device& device : devices) {
      if (device.getInfo<CL_DEVICE_AVAILABLE>()) found.back().devices.emplace_back(device);
    }
  }
  return found;
}

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> found;
  for (const PlatformInfo& platform : list_platforms()) {
    found.insert(found.end(), platform.devices.begin(), platform.devices.end());
  }
  return found;
}

DeviceInfo select_device(const std::string& wanted) {
  const std::vector<DeviceInfo> devices = list_devices();
  if (devices.empty()) {
    throw Error(GST_RESOURCE_ERROR_NOT_FOUND,
                "No OpenCL device found: install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) for the CPU");
  }
  const bool is_number = is_index(wanted);
  if (is_number && std::stoul(wanted) < devices.size()) return devices[std::stoul(wanted)];

  // A small number is an index even when out of range: "1" must not find "H100". "4090" is part of a name.
  std::vector<DeviceInfo> matching;
  for (const DeviceInfo& device : devices) {
    if (!is_number && matches(device, lower_case(wanted))) matching.push_back(device);
  }
  if (matching.empty()) {
    throw Error(GST_RESOURCE_ERROR_NOT_FOUND,
                join("No OpenCL device matches \"", wanted, "\"; found ", numbered(devices)));
  }
  return best_of(matching);
}

std::string reason_for_choice(const std::string& wanted) {
  if (is_index(wanted)) return "it has that index";
  const DeviceInfo chosen = select_device(wanted);
  std::vector<DeviceInfo> rivals = list_devices();
  std::erase_if(rivals, [&](const DeviceInfo& device) {
    return device.handle() == chosen.handle() || !matches(device, lower_case(wanted));
  });
  if (rivals.empty()) return wanted.empty() ? "it is the only device" : "it is the only match";
  const DeviceInfo& next = best_of(rivals);
  if (chosen.is_gpu != next.is_gpu) return "a GPU comes before other devices";
  if (chosen.shares_host_memory != next.shares_host_memory) return "a device with its own memory comes first";
  return chosen.compute_units != next.compute_units ? "it has the most compute units of its kind"
                                                    : "it is the first of equal devices";
}

DeviceInfo default_device() {
  const char* preset = g_getenv("GST_CL_DEVICE");
  return select_device(preset ? preset : "");
}

DeviceInfo device_of(const cl::Context& context, const cl::Device& required) {
  std::vector<DeviceInfo> usable, unusable;
  for (const cl::Device& device : context.getInfo<CL_CONTEXT_DEVICES>()) {
    if (required() && device != required) continue;
    const bool is_usable = device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>();
    (is_usable ? usable : unusable).emplace_back(device);
  }
  if (usable.empty()) {
    throw Error(
        GST_RESOURCE_ERROR_NOT_FOUND,
        join("The OpenCL context has no device that is available and has a compiler; found ", numbered(unusable)));
  }
  return best_of(usable);
}

}  // namespace gstcl
