// How commands on different queues wait for each other.
#pragma once

#include <memory>
#include <vector>

#include "gst/cl/opencl.h"

namespace gstcl {

// The completion of one command. A launch has an event only if somebody is likely to need it: with NVIDIA's driver
// one costs more than the launch.
struct Fence {
  // Sends the command to the device, which another queue's wait for it does not.
  void flush() {
    if (!is_flushed) queue->flush();
    is_flushed = true;
  }

  std::shared_ptr<const cl::CommandQueue> queue;  // for a timed launch, its track
  cl::Event event;
  bool is_flushed = false;
};

// False too for a command that failed.
inline bool is_complete(const cl::Event& command) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(command(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status == CL_COMPLETE;
}

// The commands that a new command on `queue` must wait for.
struct WaitList {
  const cl::CommandQueue& queue;
  std::vector<cl::Event> events = {};
  // Whether another queue is likely to wait for the new command in turn.
  bool wants_event = false;
};

}  // namespace gstcl
