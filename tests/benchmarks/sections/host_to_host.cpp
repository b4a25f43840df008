// The chain from host memory to a sink that maps every frame.
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {

void section::host_to_host(Bench& bench) {
  // Filling and draining the three stages costs a frame or so per batch, so batches are long.
  const double seconds = bench.seconds * (bench.on_cpu ? 1 : 5);
  const Work work = camera_chain();
  Table table("Host to host, ms per frame",
              {"size and source", "ms", "link", "of link", "NPP", "ahead", "UMat", "ahead", "error", "NPP error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    const size_t pixels = size.area();
    const double link_ms = bench.ceilings.link_ms(pixels * bytes_per_pixel(work.input),
                                                  pixels * bytes_per_pixel(work.output()), true, seconds);
    const Bench::CheckedFigure npp = bench.npp(npp_host_to_host, work, size, seconds);
    const Figure umat = bench.opencv(work, size, OpenCvPath::kUMatHostToHost);
    for (const Origin origin : {Origin::kPool, Origin::kMalloc}) {
      Feed feed = bench.feed(work, size, origin, Ending::kRead);
      const double ms = Bench::pipeline_ms(feed, seconds);
      table.add({text_of(size) + (origin == Origin::kPool ? ", our pool" : ", malloc"), number(ms), number(link_ms),
                 percent(link_ms / ms), number(npp.ms), times(npp.ms, ms), number(umat), times(umat, ms),
                 bench.check(work, feed), npp.error});
    }
  }
  table.print();
}

}  // namespace gstcl
