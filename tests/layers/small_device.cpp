// Makes every device look like that of an old ARM board, and refuses what such a one would.

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <mutex>
#include <regex>
#include <string>

#include "tests/layers/layer.h"

namespace gstcl::layer {
namespace {

constexpr size_t kGroup = 64;
constexpr cl_ulong kLocalBytes = 16 << 10, kAllocation = 128 << 20;

cl_int device_info(cl_device_id device, cl_device_info name, size_t room, void* to, size_t* needed) {
  const auto value = [&](const auto& given) { return answer(&given, sizeof given, room, to, needed); };
  const size_t sides[] = {kGroup, kGroup, kGroup};
  switch (name) {
    case CL_DEVICE_VERSION:
      return value("OpenCL 1.1 small");
    case CL_DEVICE_OPENCL_C_VERSION:
      return value("OpenCL C 1.1 ");
    case CL_DEVICE_EXTENSIONS:
      return value("cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_local_int32_base_atomics");
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return value(kGroup);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return value(sides);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return value(kLocalBytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return value(kAllocation);
    case CL_DEVICE_IMAGE_SUPPORT:
      return value(cl_bool{CL_FALSE});
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return value(cl_device_fp_config{0});
    default:
      return driver.clGetDeviceInfo(device, name, room, to, needed);
  }
}

cl_int platform_info(cl_platform_id platform, cl_platform_info name, size_t room, void* to, size_t* needed) {
  const char version[] = "OpenCL 1.1 small";
  return name == CL_PLATFORM_VERSION ? answer(version, sizeof version, room, to, needed)
                                     : driver.clGetPlatformInfo(platform, name, room, to, needed);
}

cl_int kernel_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room, void* to,
                   size_t* needed) {
  return name == CL_KERNEL_WORK_GROUP_SIZE ? answer(&kGroup, sizeof kGroup, room, to, needed)
                                           : driver.clGetKernelWorkGroupInfo(kernel, device, name, room, to, needed);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* error) {
  return driver.clCreateBuffer(context, flags, size > kAllocation ? 0 : size, host, error);
}

cl_program create_program(cl_context context, cl_uint count, const char** texts, const size_t* lengths, cl_int* error) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) source.append(texts[i], lengths && lengths[i] ? lengths[i] : strlen(texts[i]));
  // std::regex fills a cache in the locale that nothing guards.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  // The compiler still has these types, so it is handed a word that it does not know.
  source = std::regex_replace(source, std::regex(R"(\b(double\d*|image[123]d_t)\b)"), "no_$1");
  const char* text = source.c_str();
  return driver.clCreateProgramWithSource(context, 1, &text, nullptr, error);
}

cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset, const size_t* global,
              const size_t* local, cl_uint waits, const cl_event* wait_list, cl_event* event) {
  size_t items = 1;
  for (cl_uint i = 0; local && i < dimensions; ++i) items *= local[i];
  if (items > kGroup) return CL_INVALID_WORK_GROUP_SIZE;
  cl_device_id device = nullptr;
  cl_ulong local_bytes = 0;
  driver.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, nullptr);
  driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, nullptr);
  if (local_bytes > kLocalBytes) return CL_OUT_OF_RESOURCES;
  return driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, waits, wait_list, event);
}

[[noreturn]] void missing() {
  std::cerr << "A call that OpenCL 1.1 lacks was made\n";
  std::abort();
}

}  // namespace

void replace(cl_icd_dispatch& calls) {
  calls.clGetDeviceInfo = device_info;
  calls.clGetPlatformInfo = platform_info;
  calls.clGetKernelWorkGroupInfo = kernel_info;
  calls.clCreateBuffer = create_buffer;
  calls.clCreateProgramWithSource = create_program;
  calls.clEnqueueNDRangeKernel = launch;
  // PoCL lacks this call of 1.1.
  calls.clEnqueueWaitForEvents = [](cl_command_queue queue, cl_uint count, const cl_event* events) {
    return driver.clEnqueueBarrierWithWaitList(queue, count, events, nullptr);
  };
  // The table is in the order of the versions.
  auto* const entries = reinterpret_cast<void (**)()>(&calls);
  std::fill(entries + offsetof(cl_icd_dispatch, clCreateSubDevices) / sizeof(void*),
            entries + sizeof calls / sizeof(void*), missing);
}

}  // namespace gstcl::layer
