#include "gst/cl/context.h"

namespace gstcl {
namespace {

bool read_switch(const char* variable, const char* on, const char* off, bool unset) {
  const char* value = g_getenv(variable);
  if (!value || !*value) return unset;
  if (g_ascii_strcasecmp(value, on) == 0) return true;
  if (g_ascii_strcasecmp(value, off) == 0) return false;
  throw Error(GST_LIBRARY_ERROR_SETTINGS, join(variable, "=", value, " is neither ", on, " nor ", off));
}

}  // namespace

std::shared_ptr<Device> Device::open(const DeviceInfo& info) {
  static std::mutex mutex;
  static std::map<cl_device_id, std::weak_ptr<Device>> open_devices;
  const std::lock_guard lock(mutex);
  std::weak_ptr<Device>& entry = open_devices[info.handle()];
  std::shared_ptr<Device> device = entry.lock();
  if (!device) entry = device = std::make_shared<Device>(info);
  return device;
}

Device::Device(const DeviceInfo& info) : info(info), context(info.handle), programs(context, info) {}

Context::Context(const DeviceInfo& info)
    : device(Device::open(info)),
      cpu_schedule(read_switch("GST_CL_SCHEDULE", "cpu", "gpu", info.is_cpu)),
      unified_memory(read_switch("GST_CL_MEMORY", "unified", "discrete", info.shares_host_memory)),
      fuses(read_switch("GST_CL_FUSION", "1", "0", true)),
      upload(device->context, info.handle),
      download(device->context, info.handle),
      tracks(device->context, info.handle, cpu_schedule ? 1 : Tracks::kMost) {}

}  // namespace gstcl
