// The ways for an application to run elements. Each reads every raw frame from a file and maps every result on the
// host.
#pragma once

#include <gst/cl/gstcl.h>

#include "tests/benchmarks/support/frame_files.h"

namespace gstcl {

class Interfaces {
 public:
  struct Result {
    double ms;          // per frame, once the pools are full
    std::string bytes;  // of the last output
  };

  Interfaces(const FrameFiles& files, std::string elements) : files_(files), elements_(std::move(elements)) {}

  // What they all add to: frames that start and end on the device.
  Result resident(int frames) const;
  Result in_c(int frames) const;
  Result in_python(int frames) const;
  double launch_ms(int frames) const;

 private:
  Owned<GstBuffer> read_frame(GstCLContext* context, int turn) const;
  std::string embedded_line() const;

  const FrameFiles& files_;
  std::string elements_;
};

}  // namespace gstcl
