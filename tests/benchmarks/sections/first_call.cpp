// One blurred frame per process, beside OpenCV's UMat. Cold has every cache empty, warm has them all filled.
#include "tests/benchmarks/first_frame.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

// Cold, then warm.
std::array<FirstFrame, 2> measure(Bench& bench, Child child, cv::Size size) {
  const Scratch library_cache, driver_cache;
  const auto run = [&] { return run_child(bench, child, size, library_cache, driver_cache); };
  return {run(), typical(bench.options.starts, run)};
}

}  // namespace

void section::first_call(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({{2048, 2048}})) {
    Table table(join("First call, ", text_of(size), " GRAY8, 5x5 Gaussian, host to host, ms from main()"),
                {"caches", "ms", "UMat", "ahead", "beyond context", "UMat", "ahead", "in gst_init", "error"});
    const auto ours = measure(bench, Child::kGreyBlur, size);
    const auto peer = bench.options.peers ? std::optional(measure(bench, Child::kOpenCvGreyBlur, size)) : std::nullopt;
    for (size_t i = 0; i < ours.size(); ++i) {
      const Figure peer_total = peer ? Figure((*peer)[i].total_ms) : std::nullopt;
      const Figure peer_own = peer ? Figure((*peer)[i].own_ms) : std::nullopt;
      table.add({i == 0 ? "cold, one run" : "warm", number(ours[i].total_ms), number(peer_total),
                 times(peer_total, ours[i].total_ms), number(ours[i].own_ms), number(peer_own),
                 times(peer_own, ours[i].own_ms), number(ours[i].gst_init_ms),
                 worse_cell(ours[i].error, peer ? (*peer)[i].error : "")});
    }
    table.print();
  }
}

}  // namespace gstcl
