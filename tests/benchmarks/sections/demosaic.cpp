// What clbayer2rgb's corrections and its directional method cost, with frames on the device.
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

// Adds both rows. `peer` is OpenCV's time for the second.
void compare(Table& table, Bench& bench, cv::Size size, const Work& plain, const Work& dearer, Figure peer = {}) {
  Figure plain_ms;
  for (const Work& work : {plain, dearer}) {
    Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
    const double ms = Bench::pipeline_ms(feed, bench.seconds);
    const Figure vng = plain_ms ? peer : Figure();
    table.add({work.name, number(ms), times(ms, plain_ms), number(vng), times(vng, ms), bench.check(work, feed)});
    plain_ms = ms;
  }
}

}  // namespace

void section::demosaic(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kUltraHd})) {
    Table table(join("clbayer2rgb, ", text_of(size),
                     " (targets: corrections at most 1.25x; directional at most 4x on a GPU, ahead of VNG on a CPU)"),
                {"work", "ms", "/row above", "VNG", "ahead", "error"});
    compare(table, bench, size, {"12le, malvar", Format::kDeepBayer, {Step::kMalvar}},
            {"12m, malvar, levels, gains, matrix", Format::kPackedBayer, {Step::kCorrectedMalvar}});
    Figure vng;
    if (bench.options.peers && bench.on_cpu) vng = opencv_vng_ms(bench.footage(size), bench.seconds);
    compare(table, bench, size, {"8 bits, malvar", Format::kBayer, {Step::kMalvar}},
            {"8 bits, directional", Format::kBayer, {Step::kDirectional}}, vng);
    table.print();
  }
}

}  // namespace gstcl
