// An OpenCL layer, which the ICD loader puts before every driver when OPENCL_LAYERS names it.
#pragma once

#include <CL/cl_layer.h>

#include <cstring>

namespace gstcl::layer {

// Hidden, or two layers in one process would share it.
[[gnu::visibility("hidden")]] inline cl_icd_dispatch driver;

// Each layer defines this. `calls` starts as a copy of `driver`.
void replace(cl_icd_dispatch& calls);

// As clGet*Info() does.
inline cl_int answer(const void* value, size_t size, size_t room, void* to, size_t* needed) {
  if (to && room < size) return CL_INVALID_VALUE;
  if (to) std::memcpy(to, value, size);
  if (needed) *needed = size;
  return CL_SUCCESS;
}

}  // namespace gstcl::layer
