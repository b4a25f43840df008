#include "tools/listing.h"

#include <iostream>

#include "gst/base/owned.h"
#include "gst/cl/cache_directory.h"
#include "gst/cl/devices.h"
#include "gst/cl/disk_cache.h"

namespace gstcl::info {
namespace {

constexpr const char* kWhatToInstall = R"(
  NVIDIA    its driver: nvidia-opencl-icd on Debian, libnvidia-compute-VERSION on Ubuntu
  Intel     intel-opencl-icd
  AMD       ROCm's OpenCL runtime, or mesa-opencl-icd with RUSTICL_ENABLE=radeonsi
  ARM       the OpenCL library of the board's maker
  any CPU   pocl-opencl-icd
A driver is found through its file in /etc/OpenCL/vendors.)";

void print_device(int index, const DeviceInfo& device) {
  const char* other = device.is_cpu ? "CPU" : "accelerator";
  std::cout << "  " << index << ": " << device.name << "\n     " << (device.is_gpu ? "GPU" : other) << ", "
            << device.compute_units << " compute units, " << (device.shares_host_memory ? "the host's" : "its own")
            << " memory, buffers up to " << (device.max_allocation >> 20) << " MiB\n     "
            << device.handle.getInfo<CL_DEVICE_VERSION>() << ", driver " << device.handle.getInfo<CL_DRIVER_VERSION>()
            << '\n';
}

}  // namespace

void print_platforms() {
  int index = 0;
  for (const PlatformInfo& platform : list_platforms()) {
    std::cout << "Platform: " << platform.name << " (" << platform.version << ")\n";
    for (const DeviceInfo& device : platform.devices) print_device(index++, device);
    if (platform.devices.empty()) std::cout << "  no device: its hardware is absent, or this user may not open it\n";
  }
}

void print_choice(const char* label, const char* origin) {
  const char* preset = g_getenv("GST_CL_DEVICE");
  const std::string wanted = preset ? preset : "";
  const std::string given = wanted.empty() ? "" : join(origin, '=', wanted, ": ");
  try {
    const DeviceInfo device = select_device(wanted);
    std::cout << label << ": " << device.name << " (" << given << reason_for_choice(wanted) << ")\n";
  } catch (const Error& fault) {
    throw std::runtime_error(list_devices().empty() ? join(fault.what(), kWhatToInstall) : given + fault.what());
  }
}

void print_cache() {
  std::cout << "Cache: " << cache_directory().string()
            << (DiskCache().prepare_to_store() ? "\n" : " (read-only or turned off, so nothing is saved)\n");
}

void print_plugin() {
  gst_init(nullptr, nullptr);
  const Owned<GstObject> plugin(GST_OBJECT(gst_registry_find_plugin(gst_registry_get(), "opencl")));
  const char* file = plugin ? gst_plugin_get_filename(GST_PLUGIN(plugin.get())) : nullptr;
  std::cout << "Plugin: " << (file ? file : "not found; add the directory of libgstopencl.so to GST_PLUGIN_PATH")
            << '\n';
}

}  // namespace gstcl::info
