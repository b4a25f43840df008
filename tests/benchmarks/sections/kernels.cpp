// Each kernel's time from OpenCL's events, in the order of launch.
#include <algorithm>

#include "common/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/spy.h"

namespace gstcl {
namespace {

struct KernelTimes {
  cl_kernel kernel;  // a name can stand for several fused programs
  std::string name;
  size_t frame_bytes_per_pixel;
  std::vector<double> ms;
};

// Only buffers of a frame's size count: tables and meshes are a kernel's own choice.
size_t frame_bytes_per_pixel(const spy::Launch& launch, const Work& work, cv::Size size) {
  size_t total = 0;
  for (const size_t buffer_size : launch.buffer_sizes) {
    const int per_pixel = static_cast<int>(buffer_size / size.area());
    if (per_pixel == bytes_per_pixel(work.input) || per_pixel == bytes_per_pixel(work.output())) total += per_pixel;
  }
  return total;
}

std::vector<KernelTimes> by_kernel(const std::vector<spy::Launch>& launches, const Work& work, cv::Size size) {
  std::vector<KernelTimes> kernels;
  for (const spy::Launch& launch : launches) {
    auto times = std::find_if(kernels.begin(), kernels.end(),
                              [&](const KernelTimes& known) { return known.kernel == launch.kernel(); });
    if (times == kernels.end()) {
      times = kernels.insert(times, {launch.kernel(),
                                     launch.kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                                     frame_bytes_per_pixel(launch, work, size),
                                     {}});
    }
    times->ms.push_back(launch.ms());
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
    kernels = by_kernel(recorder.take(), work, size);
    error = bench.check(work, feed);
  }
  for (const KernelTimes& times : kernels) {
    const bool first = &times == &kernels.front();
    const double ms = median(times.ms), bytes = static_cast<double>(times.frame_bytes_per_pixel) * size.area();
    table.add({first ? work.name : "", times.name, join(static_cast<double>(times.ms.size()) / kFrames),
               number(1e3 * ms), join(times.frame_bytes_per_pixel), number(bytes / 1e6),
               percent(bench.share_of_copy_rate(bytes, ms)), first ? error : ""});
  }
}

}  // namespace

void section::kernels(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    Table table("Kernels, " + text_of(size),
                {"work", "kernel", "per frame", "us", "bytes/pixel", "MB", "of copy", "error"});
    for (const Work& work : all_work(bench.options)) add_rows(table, bench, work, size);
    table.print();
  }
}

}  // namespace gstcl
