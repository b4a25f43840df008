// VkFFT has no hooks, so macros turn a few of its calls to this file. Its programs then come from our cache, and its
// launches are noted once and repeated for each frame with our events.
#include "gst/elements/fourier.h"

#include <algorithm>
#include <clocale>
#include <cstdint>

#include "gst/base/arithmetic.h"

namespace gstcl {
namespace {

constexpr int kBinsInRun = 16;

// While it lives, VkFFT's calls on this thread come to it.
class Planner {
 public:
  Planner(const Context& context, ForeignPrograms& programs, size_t bin_bytes)
      : context(context), programs(programs), bin_bytes(bin_bytes) {
    current = this;
  }
  Planner(const Planner&) = delete;
  ~Planner() {
    current = nullptr;
    freelocale(uselocale(users_locale_));
  }

  static inline thread_local Planner* current = nullptr;

  const Context& context;
  ForeignPrograms& programs;
  const size_t bin_bytes;
  std::vector<ForeignLaunch>* launches =
      nullptr;  // null while VkFFT makes its tables, with launches that must really run
  std::exception_ptr fault;

 private:
  // VkFFT prints numbers into its source, and for that would change the locale of the whole process.
  const locale_t users_locale_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

// What VkFFT may use. PoCL keeps a whole work group's variables on the stack, which larger groups overflow.
size_t group_size_on(const DeviceInfo& device) { return std::min(device.max_group_size, 1024); }

// VkFFT fills the memory that it is told of, and then fails if its work items cannot hold that much.
cl_ulong local_memory_on(const DeviceInfo& device, size_t bin_bytes) {
  constexpr size_t kBinsPerItem = 8;
  return std::min<cl_ulong>(device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
                            group_size_on(device) * kBinsPerItem * bin_bytes);
}

cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* real_size) {
  const cl_int status = clGetDeviceInfo(device, name, size, value, real_size);
  if (status != CL_SUCCESS) return status;
  const DeviceInfo& info = Planner::current->context.device->info;
  if (name == CL_DEVICE_LOCAL_MEM_SIZE)
    *static_cast<cl_ulong*>(value) = local_memory_on(info, Planner::current->bin_bytes);
  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE || name == CL_DEVICE_MAX_WORK_ITEM_SIZES) {
    for (size_t& items : std::span(static_cast<size_t*>(value), size / sizeof(size_t)))
      items = std::min(items, group_size_on(info));
  }
  return status;
}

// Rather than keep a loaded value across a barrier, PoCL 7 loads it again, when another work item may have replaced it.
std::string preamble_for(const DeviceInfo& device) {
  const bool repeats_loads = device.is_cpu && device.platform == "Portable Computing Language" &&
                             g_ascii_strtoull(device.handle.getInfo<CL_DRIVER_VERSION>().c_str(), nullptr, 10) >= 7;
  return repeats_loads ? "#define __local volatile __local\n#define __global volatile __global\n" : "";
}

cl_program built_program(cl_context, cl_uint, const char** text, const size_t*, cl_int* status) {
  Planner& planner = *Planner::current;
  try {
    Device& device = *planner.context.device;
    const ProgramSource source{.text = preamble_for(device.info) + *text, .foreign_name = "VkFFT"};
    cl_program program = planner.programs.build(device.programs, source)->handle();
    *status = clRetainProgram(program);
    return program;
  } catch (const std::exception&) {
    planner.fault = std::current_exception();
    *status = CL_BUILD_PROGRAM_FAILURE;
    return nullptr;
  }
}

cl_int note_launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                   const size_t* global, const size_t* local, cl_uint, const cl_event*, cl_event*) {
  std::vector<ForeignLaunch>* launches = Planner::current->launches;
  if (!launches) return clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, nullptr, nullptr);
  // A kernel keeps only one set of arguments.
  if (std::any_of(launches->begin(), launches->end(),
                  [&](const ForeignLaunch& other) { return other.kernel() == kernel; }))
    return CL_INVALID_OPERATION;
  launches->push_back(
      {"VkFFT", cl::Kernel(kernel, true), {global[0], global[1], global[2]}, {local[0], local[1], local[2]}});
  return CL_SUCCESS;
}

}  // namespace
}  // namespace gstcl

// NOLINTBEGIN(readability-identifier-naming)
#define clGetDeviceInfo gstcl::get_device_info
#define clCreateProgramWithSource gstcl::built_program
#define clBuildProgram(...) CL_SUCCESS
#define clEnqueueNDRangeKernel gstcl::note_launch
#define setlocale(...) nullptr
// NOLINTEND(readability-identifier-naming)
// VkFFT's limit on the groups of a launch. It rounds this through a double, which the true value would overflow.
#undef UINT64_MAX
#define UINT64_MAX UINT32_MAX
#define VKFFT_BACKEND 3  // OpenCL

// The header only prints source, and optimising it takes minutes.
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif
#include <vkFFT.h>
#ifndef __clang__
#pragma GCC pop_options
#endif

namespace gstcl {
namespace {

// VkFFT splits a real row that outgrows local memory into halves, so it cannot be odd. A row with a large prime
// factor is padded up to fourfold.
bool needs_complex(const Context& context, int width, size_t bin_bytes) {
  return width % 2 == 1 && width > 1 && 4 * bin_bytes * width > local_memory_on(context.device->info, bin_bytes);
}

// Else VkFFT takes Bluestein's way round, through a transform of twice the length or more.
bool has_small_factors(int length) {
  for (const int radix : {2, 3, 5, 7, 11, 13}) {
    while (length % radix == 0) length /= radix;
  }
  return length == 1;
}

Image bins_for(const ContextRef& context, Size frame, bool takes_complex, size_t bin_bytes) {
  const int half = frame.width / 2 + 1;
  const size_t stride = round_up(takes_complex ? frame.width : half, kBinsInRun) * bin_bytes;
  return {std::make_shared<Block>(context, stride * frame.height), {{0, stride, half, frame.height}}};
}

// VkFFT sizes its second buffer without the padding of rows, and version 1.2 by the first axis that needs one.
void enlarge_temporary_buffer(const VkFFTConfiguration& made, const cl::Context& context) {
  if (!made.allocateTempBuffer) return;
  cl::Buffer buffer(context, CL_MEM_READ_WRITE, std::max(*made.tempBufferSize, *made.bufferSize));
  std::swap(buffer(), *made.tempBuffer);
}

// VkFFT 1.2 forgets those of Bluestein's way back, and they would keep the whole OpenCL context alive.
void release_return_kernels(VkFFTPlan& plan) {
  for (size_t axis = 0; axis < std::size(plan.axes); ++axis) {
    for (size_t pass = 0; pass < std::size(plan.axes[axis]); ++pass) {
      VkFFTAxis& back = plan.inverseBluesteinAxes[axis][pass];
      if (!back.kernel || back.kernel == plan.axes[axis][pass].kernel) continue;
      clReleaseKernel(std::exchange(back.kernel, nullptr));
      clReleaseProgram(std::exchange(back.program, nullptr));
    }
  }
}

}  // namespace

// VkFFT keeps the addresses of these members.
struct Fourier::Application {
  ~Application() {
    if (!is_made) return;
    release_return_kernels(*vkfft.localFFTPlan);
    deleteVkFFT(&vkfft);
  }

  cl_device_id device;
  cl_context context;
  cl_mem buffer;
  uint64_t buffer_size;
  VkFFTApplication vkfft;
  bool is_made;
  std::vector<ForeignLaunch> launches;
};

Fourier::Fourier(const ContextRef& context, Size frame, size_t real_bytes)
    : frame(frame),
      takes_complex(needs_complex(*context, frame.width, 2 * real_bytes)),
      bins(bins_for(context, frame, takes_complex, 2 * real_bytes)),
      application_(std::make_unique<Application>()) {
  const size_t bin_bytes = 2 * real_bytes;
  Application& application = *application_;
  WaitList nothing{context->upload};
  application.device = context->device->info.handle();
  application.context = context->device->context();
  application.buffer = bins.block->before_write(nothing);
  application.buffer_size = bins.block->size();

  VkFFTConfiguration wanted{};
  wanted.device = &application.device;
  wanted.context = &application.context;
  wanted.buffer = &application.buffer;
  wanted.bufferSize = &application.buffer_size;
  // It refuses an axis of length 1.
  wanted.FFTdim = frame.height > 1 ? 2 : 1;
  wanted.size[0] = std::max(frame.width, 2);
  wanted.size[1] = frame.height;
  wanted.bufferStride[0] = bins.layout.stride / bin_bytes;
  wanted.bufferStride[1] = wanted.bufferStride[0] * frame.height;
  wanted.performR2C = !takes_complex;
  // doublePrecisionFloatMemory would save memory, but version 1.2 makes NaN of it with large prime factors.
  wanted.doublePrecision = real_bytes == sizeof(cl_double);
  wanted.makeForwardPlanOnly = 1;
  // Tables of sines are more exact than native_sin(), and on a CPU faster.
  wanted.useLUT = 1;
  // With few columns to a work group they take one pass, and no second buffer. A GPU is faster in two passes, and
  // Bluestein's tables would ignore the setting.
  if (context->cpu_schedule && has_small_factors(frame.width) && has_small_factors(frame.height)) {
    const bool two_fit = 2 * bin_bytes * frame.height <= local_memory_on(context->device->info, bin_bytes);
    wanted.coalescedMemory = (two_fit ? 2 : 1) * bin_bytes;
  }

  Planner planner(*context, *programs, bin_bytes);
  VkFFTResult result = initializeVkFFT(&application.vkfft, wanted);
  application.is_made = result == VKFFT_SUCCESS;
  if (application.is_made) {
    enlarge_temporary_buffer(application.vkfft.configuration, context->device->context);
    cl_command_queue queue = context->tracks[0]();
    VkFFTLaunchParams where{};
    where.commandQueue = &queue;
    planner.launches = &application.launches;
    result = VkFFTAppend(&application.vkfft, -1, &where);
  }
  if (planner.fault) std::rethrow_exception(planner.fault);
  if (result != VKFFT_SUCCESS) {
    throw Error(GST_LIBRARY_ERROR_FAILED,
                join("VkFFT cannot transform a ", frame, " frame on ", context->device->info.name, ": ",
                     result == VKFFT_ERROR_FAILED_TO_ALLOCATE ? "out of memory" : join("VkFFTResult ", result)));
  }
}

Fourier::~Fourier() = default;

void Fourier::launch(Pass& pass) const {
  for (const ForeignLaunch& launch : application_->launches) pass.launch_foreign(launch, *bins.block, *bins.block);
}

}  // namespace gstcl
