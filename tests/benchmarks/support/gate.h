// Timing a GPU without its host: frames are queued behind a run of long copies, which also empty the GPU's cache.
#pragma once

#include "tests/benchmarks/support/device.h"

namespace gstcl {

class Gate {
 public:
  static constexpr size_t kBytes = size_t{256} << 20;
  // Enough to last twice `host_ms` at 3 TB/s.
  static int copies(double host_ms);

  explicit Gate(const cl::Context& context) : copy_(context, kBytes, CL_QUEUE_PROFILING_ENABLE) {}

  // The device's time for what `queue` queues within `host_ms`. It all goes to one queue, as a peer's to one stream.
  double ms_of(double host_ms, const std::function<void()>& queue) const;

 private:
  DeviceCopy copy_;
};

}  // namespace gstcl
