#include "tests/layers/layer.h"

#include <algorithm>

using namespace gstcl::layer;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void* value, size_t* needed) {
  const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
  return name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, room, value, needed) : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* next, cl_uint* own_entries, const cl_icd_dispatch** own) {
  static cl_icd_dispatch calls;
  std::memcpy(&driver, next, std::min(sizeof driver, entries * sizeof(void*)));
  replace(calls = driver);
  *own_entries = sizeof calls / sizeof(void*);
  *own = &calls;
  return CL_SUCCESS;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
