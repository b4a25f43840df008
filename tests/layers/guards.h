// How a test steers the layer of guards.cpp.
#pragma once

#include <cstddef>

namespace gstcl::layer {

class Guards {
 public:
  virtual ~Guards() = default;
  // From now on buffers lie in GuardedBytes, full of junk that follows from `seed`. A CPU device works on those very
  // bytes, so a kernel that strays either faults or damages the guards.
  virtual void begin(unsigned seed) = 0;
  // Of the buffers since then, freed or not.
  virtual bool are_intact() = 0;
  // Of the buffers that the driver has yet to free, guarded or not.
  virtual size_t buffer_bytes() = 0;
};

// The name of the layer's function that returns its Guards*.
inline constexpr const char* kGuardsEntry = "gst_cl_guards";

}  // namespace gstcl::layer
