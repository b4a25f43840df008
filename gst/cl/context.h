#pragma once

#include <memory>

#include "gst/cl/devices.h"
#include "gst/cl/programs.h"
#include "gst/cl/tracks.h"

namespace gstcl {

// What all pipelines of a process share on one device. Thread-safe.
struct Device {
  static std::shared_ptr<Device> open(const DeviceInfo& info);
  explicit Device(const DeviceInfo& info);

  const DeviceInfo info;
  const cl::Context context;
  Programs programs;
};

// What the elements of one pipeline share. Thread-safe.
struct Context {
  // Reads GST_CL_SCHEDULE, GST_CL_MEMORY and GST_CL_FUSION.
  explicit Context(const DeviceInfo& info);

  const std::shared_ptr<Device> device;
  const bool cpu_schedule;
  const bool unified_memory;
  const bool fuses;
  // In-order queues, joined by events, so that a transfer in each direction can overlap the kernels.
  const cl::CommandQueue upload, download;
  const Tracks tracks;
};

using ContextRef = std::shared_ptr<const Context>;

}  // namespace gstcl
