// An OpenCL device, and the most that it can do.
#pragma once

#include <CL/opencl.hpp>
#include <string>

namespace gstcl {

cl::Device device_named(const std::string& name);

inline double gigabytes_per_second(double bytes, double ms) { return bytes / ms / 1e6; }

// Two buffers that a kernel copies between.
class DeviceCopy {
 public:
  DeviceCopy(const cl::Context& context, size_t bytes, cl_command_queue_properties properties = 0);

  void launch(cl::Event* event = nullptr) const;

  const cl::CommandQueue queue;
  const cl::Buffer from, to;

 private:
  cl::NDRange items_;
  cl::Kernel kernel_;
};

class Ceilings {
 public:
  explicit Ceilings(const cl::Device& device);

  // Bytes read plus bytes written per second, in GB/s, for the faster of a kernel and the driver's own copy.
  double copy_rate(double seconds);
  // For a transfer each way at once, in a steady stream of them. Either size may be 0.
  double link_ms(size_t bytes_up, size_t bytes_down, bool pinned, double seconds) const;
  double launch_ms(bool wait_for_each, double seconds) const;

 private:
  cl::Device device_;
  cl::Context context_;
  double copy_rate_ = 0;
};

}  // namespace gstcl
