// The limits that the other figures are shares of.
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {

void section::ceilings(Bench& bench) {
  Table table("Ceilings", {"limit", "ms", "GB/s"});
  table.add({"device copy, read plus write", "", number(bench.ceilings.copy_rate(bench.seconds))});
  for (const cv::Size size : bench.options.sizes_or({kUltraHd})) {
    const size_t bayer = size.area(), rgbx = bayer * bytes_per_pixel(Format::kRgbx);
    const auto add_link = [&](const char* name, size_t up, size_t down, bool pinned) {
      const double ms = bench.ceilings.link_ms(up, down, pinned, bench.seconds);
      table.add({join(text_of(size), ' ', name, pinned ? ", pinned" : ", pageable"), number(ms),
                 number(gigabytes_per_second(up + down, ms))});
    };
    for (const bool pinned : {true, false}) {
      add_link("Bayer up", bayer, 0, pinned);
      add_link("RGBx down", 0, rgbx, pinned);
    }
    add_link("both at once", bayer, rgbx, true);
  }
  table.add({"a queued launch", number(bench.ceilings.launch_ms(false, bench.seconds))});
  table.add({"a launch and wait", number(bench.ceilings.launch_ms(true, bench.seconds))});
  table.print();
}

}  // namespace gstcl
