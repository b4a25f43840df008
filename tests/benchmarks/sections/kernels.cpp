// Each kernel's time from OpenCL's events, in the order of launch.
#include <algorithm>

#include "examples/support/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/spy.h"

namespace gstcl {
namespace {

struct KernelTimes {
  cl::Kernel kernel;  // a name can stand for several fused programs
  size_t bytes_per_pixel;
  std::vector<double> ms;
};

// Tables and meshes are smaller than a byte per pixel, and so drop out.
size_t frame_bytes_per_pixel(const spy::Launch& launch, cv::Size size) {
  size_t bytes = 0;
  for (const size_t buffer_size : launch.buffer_sizes) bytes += buffer_size / size.area();
  return bytes;
}

std::vector<KernelTimes> by_kernel(const std::vector<spy::Launch>& launches, cv::Size size) {
  std::vector<KernelTimes> kernels;
  for (const spy::Launch& launch : launches) {
    auto times = std::find_if(kernels.begin(), kernels.end(),
                              [&](const KernelTimes& known) { return known.kernel() == launch.kernel(); });
    if (times == kernels.end()) times = kernels.insert(times, {launch.kernel, frame_bytes_per_pixel(launch, size), {}});
    launch.event.wait();
    times->ms.push_back(
        milliseconds(std::chrono::nanoseconds(launch.event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                              launch.event.getProfilingInfo<CL_PROFILING_COMMAND_START>())));
  }
  return kernels;
}

void add_rows(Table& table, Bench& bench, const Work& work, cv::Size size) {
  constexpr int kFrames = 48;
  std::vector<KernelTimes> kernels;
  std::string error;
  {
    spy::LaunchRecorder recorder;
    Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
    feed.warm_up();
    recorder.take();
    feed.run(kFrames);
    kernels = by_kernel(recorder.take(), size);
    error = bench.check(work, feed);
  }
  for (const KernelTimes& times : kernels) {
    const bool first = &times == &kernels.front();
    const double ms = median(times.ms), bytes = static_cast<double>(times.bytes_per_pixel) * size.area();
    table.add({first ? work.name : "", times.kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
               join(static_cast<double>(times.ms.size()) / kFrames), number(1e3 * ms), join(times.bytes_per_pixel),
               number(bytes / 1e6), percent(bench.share_of_copy_rate(bytes, ms)), first ? error : ""});
  }
}

}  // namespace

void section::kernels(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    Table table("Kernels, " + text_of(size),
                {"work", "kernel", "per frame", "us", "bytes/pixel", "MB", "of copy", "error"});
    for (const Work& work : all_work(bench.options.only)) add_rows(table, bench, work, size);
    table.print();
  }
}

}  // namespace gstcl
