// What the streaming thread spends outside the driver. Frames are small, so that the host sets the pace.
#include "common/timing.h"
#include "examples/support/picture.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/spy.h"

namespace gstcl {
namespace {

struct Split {
  double outside_us, driver_us;
};

Split measure(Feed& feed, double seconds) {
  constexpr int kBatches = 5;
  const int frames = std::max(100, static_cast<int>(1e3 * seconds / kBatches / Bench::pipeline_ms(feed, seconds / 4)));
  std::vector<double> outside_us(kBatches), driver_us(kBatches);
  for (int i = 0; i < kBatches; ++i) {
    double total_ms = 0;
    const double driver_ms = spy::driver_ms_during([&] { total_ms = elapsed_ms([&] { feed.run(frames); }); });
    outside_us[i] = 1e3 * (total_ms - driver_ms) / frames;
    driver_us[i] = 1e3 * driver_ms / frames;
  }
  return {median(outside_us), median(driver_us)};
}

}  // namespace

void section::host_time(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({{320, 240}})) {
    Table table(join("Host time, ", text_of(size), ", frames resident, us per frame"),
                {"work", "in the driver", "outside", "per element, less the bare pipeline", "error"});
    Feed bare(join("capsfilter caps=", kRgbxCaps), Format::kRgbx, bench.footage(size).frames(Format::kRgbx),
              Origin::kMalloc, Ending::kDiscard);
    const double bare_us = measure(bare, bench.seconds).outside_us;
    table.add({"bare: capsfilter ! fakesink", "", number(bare_us)});
    for (const Work& work : all_work(bench.options)) {
      Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
      const Split split = measure(feed, bench.seconds);
      table.add({work.name, number(split.driver_us), number(split.outside_us),
                 number((split.outside_us - bare_us) / work.steps.size()), bench.check(work, feed)});
    }
    table.print();
  }
}

}  // namespace gstcl
