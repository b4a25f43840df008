// Frames that start and end on the device: the chains and each element alone, beside NPP and OpenCV.
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

struct Ours {
  double ms;
  std::string error, first_checksum;
};

struct Peers {
  Bench::CheckedFigure npp;
  Figure opencv;
};

using Kind = std::pair<Format, std::vector<Step>>;

Kind kind_of(const Work& work) { return {work.input, work.steps}; }

Ours measure(Bench& bench, const Work& work, cv::Size size) {
  Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
  const double ms = Bench::pipeline_ms(feed, bench.seconds);
  const std::string error = bench.check(work, feed);
  feed.rewind();
  feed.run(1);
  return {ms, error, checksum(feed.last_output())};
}

void print_table(Bench& bench, cv::Size size) {
  const OpenCvPath opencv_path = bench.on_cpu ? OpenCvPath::kMat : OpenCvPath::kUMat;
  Table table(join("Frames resident, ", text_of(size), ", ms per frame (the first Bayer frame's checksum is ",
                   checksum(bench.footage(size).frames(Format::kBayer)[0]), ")"),
              {"work", "ms", "of copy", "/bilinear", "NPP", "ahead", bench.on_cpu ? "Mat" : "UMat", "ahead", "error",
               "NPP error", "checksum"});
  std::map<Kind, Peers> peers_for;
  std::map<Kind, Figure> our_ms_for;
  for (const Work& work : all_work(bench.options)) {
    const Ours ours = measure(bench, work, size);
    our_ms_for[kind_of(work)] = ours.ms;
    const Work plain = work.for_peers();
    if (!peers_for.contains(kind_of(plain))) {
      // UMat is slow to time, and no target rests on its other rows.
      const bool times_opencv = bench.on_cpu || kind_of(plain) == kind_of(camera_chain());
      peers_for[kind_of(plain)] = {bench.npp(npp_resident, plain, size, bench.seconds),
                                   times_opencv ? bench.opencv(plain, size, opencv_path) : Figure()};
    }
    const Peers& peers = peers_for[kind_of(plain)];
    const double bytes = static_cast<double>(size.area()) * work.least_bytes_per_pixel();
    table.add({work.name, number(ours.ms), percent(bench.share_of_copy_rate(bytes, ours.ms)),
               plain.steps == work.steps ? "" : times(ours.ms, our_ms_for[kind_of(plain)]), number(peers.npp.ms),
               times(peers.npp.ms, ours.ms), number(peers.opencv), times(peers.opencv, ours.ms), ours.error,
               peers.npp.error, ours.first_checksum});
  }
  table.print();
}

}  // namespace

void section::resident(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) print_table(bench, size);
}

}  // namespace gstcl
