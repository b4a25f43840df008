// A new process that has the resident worker blur one frame, beside a new process that does it with OpenCV's UMat.
#include "common/timing.h"
#include "examples/support/picture.h"
#include "tests/benchmarks/first_frame.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/process.h"
#include "tests/programs.h"

namespace gstcl {
namespace {

constexpr int kClients = 21;

struct ClientTimes {
  double from_main_ms, whole_process_ms;
  std::string error;
};

ClientTimes measure_clients(Bench& bench, cv::Size size) {
  const Work work = grey_blur();
  Footage& footage = bench.footage(size);
  const cv::Mat& input = footage.frames(work.input)[0];
  const Scratch files;
  write_file(files.path("input"), bytes_of(input));

  Worker worker(files.path("socket"), work.elements(""));
  const std::string caps = caps_text(format_name(work.input), size);
  const auto ask = [&](const std::string& output) {
    return std::stod(
        run_program({built_file(kWorkerClientProgram), files.path("socket"), caps, files.path("input"), output}));
  };
  ask("/dev/null");
  std::vector<double> from_main, whole_process;
  for (int i = 0; i < kClients; ++i)
    whole_process.push_back(elapsed_ms([&] { from_main.push_back(ask("/dev/null")); }));
  ask(files.path("output"));
  return {median(from_main), median(whole_process),
          bench.checker.compare(read_raw(files.path("output"), size, 1), reference(work, footage.lens, input))};
}

}  // namespace

void section::worker(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({{2048, 2048}})) {
    const ClientTimes ours = measure_clients(bench, size);
    Figure peer_ms;
    std::string error = ours.error;
    if (bench.options.peers) {
      const Scratch library_cache, driver_cache;
      const auto run = [&] { return run_child(bench, Child::kOpenCvGreyBlur, size, library_cache, driver_cache); };
      run();
      const FirstFrame peer = typical(bench.options.starts, run);
      peer_ms = peer.total_ms;
      error = worse_cell(error, peer.error);
    }
    Table table(join("Resident worker, ", text_of(size), " GRAY8, 5x5 Gaussian, ms for a new process, caches warm"),
                {"the client", "ms", "UMat, from main() to the result", "sooner", "error"});
    for (const auto& [name, ms] : {std::pair("from main() to the result", ours.from_main_ms),
                                   std::pair("from its spawn to its exit", ours.whole_process_ms)}) {
      table.add({name, number(ms), number(peer_ms), times(peer_ms, ms), error});
    }
    table.print();
  }
}

}  // namespace gstcl
