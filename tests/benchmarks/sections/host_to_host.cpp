// The chain from host memory to a sink that maps every frame.
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {

namespace {

void add_rows(Table& table, Bench& bench, const Work& work, cv::Size size) {
  // Filling and draining the three stages costs a frame or so per batch, so batches are long.
  const double seconds = bench.seconds * (bench.on_cpu ? 1 : 5);
  const double link_ms = bench.ceilings.link_ms(size.area() * bytes_per_pixel(work.input),
                                                size.area() * bytes_per_pixel(work.output()), true, seconds);
  const bool has_peers = !work.has(Step::kToNv12);
  const Bench::CheckedFigure npp =
      has_peers ? bench.npp(npp_host_to_host, work, size, seconds) : Bench::CheckedFigure();
  const Figure umat = has_peers ? bench.opencv(work, size, OpenCvPath::kUMatHostToHost) : Figure();
  for (const Origin origin : {Origin::kPool, Origin::kMalloc}) {
    Feed feed = bench.feed(work, size, origin, Ending::kRead);
    const double ms = Bench::pipeline_ms(feed, seconds);
    table.add({work.name, text_of(size) + (origin == Origin::kPool ? ", our pool" : ", malloc"), number(ms),
               number(link_ms), percent(link_ms / ms), number(npp.ms), times(npp.ms, ms), number(umat), times(umat, ms),
               bench.check(work, feed), npp.error});
  }
}

}  // namespace

void section::host_to_host(Bench& bench) {
  Table table("Host to host, ms per frame", {"work", "size and source", "ms", "link", "of link", "NPP", "ahead", "UMat",
                                             "ahead", "error", "NPP error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    for (const Work& work : {camera_chain(), camera_chain_to_nv12()}) {
      if (bench.options.selects(work.name)) add_rows(table, bench, work, size);
    }
  }
  table.print();
}

}  // namespace gstcl
