// The chain's memory over a long run, host to host so that every kind of buffer is in use.
#include <unistd.h>

#include <fstream>

#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/spy.h"

namespace gstcl {
namespace {

double process_megabytes() {
  size_t pages = 0, resident_pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident_pages;
  return static_cast<double>(resident_pages * sysconf(_SC_PAGESIZE)) / 1e6;
}

void print_table(Bench& bench, cv::Size size) {
  constexpr int kCameraBuffers = 4;
  const Work work = camera_chain();
  const std::vector<cv::Mat>& frames = bench.footage(size).frames(work.input);
  const double frame_bytes = static_cast<double>(size.area()) * bytes_per_pixel(work.output());
  const spy::Memory before = spy::live_memory();
  Table table(join("OpenCL buffers of the chain and a camera's ", kCameraBuffers, ", ", text_of(size),
                   ", host to host, in output frames' worth"),
              {"after frame", "device", "pinned or shared", "allocations so far", "process MB", "error"});
  Feed feed(work.elements(bench.footage(size).calibration()), work.input,
            {frames.begin(), frames.begin() + kCameraBuffers}, Origin::kPool, Ending::kRead);

  // One unbroken stream: an EOS or a flush might free what a leak had gathered.
  const int total = bench.options.soak_frames;
  int pushed = 0;
  const auto row = [&] {
    const spy::Memory now = spy::live_memory();
    const auto worth = [&](double bytes, double earlier) { return fixed((bytes - earlier) / frame_bytes, 2); };
    return std::vector{join(pushed), worth(now.device_bytes, before.device_bytes),
                       worth(now.host_bytes, before.host_bytes), join(now.allocations - before.allocations),
                       fixed(process_megabytes(), 1)};
  };
  std::vector<std::string> last_row;
  feed.stream.run(total, [&] {
    ++pushed;
    if (pushed == total) last_row = row();
    if (pushed == total / 100 || pushed == total / 10 || pushed == total / 2) table.add(row());
    return feed.next();
  });
  last_row.push_back(bench.check(work, feed));
  table.add(last_row);
  table.print();
}

}  // namespace

void section::memory(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({{640, 480}})) print_table(bench, size);
}

}  // namespace gstcl
