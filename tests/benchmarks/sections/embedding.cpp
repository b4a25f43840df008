// What each interface adds: the chain and each element's base case from gst-launch-1.0, from C and from Python.
#include <set>

#include "common/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/interfaces.h"
#include "tests/benchmarks/sweep/inputs.h"

namespace gstcl {
namespace {

// The medians of so many `rounds`, in each of which every interface runs for about `seconds`.
std::vector<std::string> measure(const std::string& name, const Interfaces& interfaces, int rounds, double seconds) {
  constexpr int kFewestFrames = 8;
  const int frames = std::max(kFewestFrames, static_cast<int>(1e3 * seconds / interfaces.in_c(kFewestFrames).ms));
  std::vector<double> resident, launched, in_c, in_python;
  for (int round = 0; round < rounds; ++round) {
    const Interfaces::Result bare = interfaces.resident(frames), c = interfaces.in_c(frames),
                             python = interfaces.in_python(frames);
    if (c.bytes != bare.bytes || python.bytes != bare.bytes)
      throw std::runtime_error(name + " gives other bytes through another interface");
    resident.push_back(bare.ms);
    in_c.push_back(c.ms);
    in_python.push_back(python.ms);
    launched.push_back(interfaces.launch_ms(frames));
  }
  std::vector<std::string> row = {name, number(median(resident))};
  for (const std::vector<double>& ms : {launched, in_c, in_python})
    row.insert(row.end(), {number(median(ms)), fixed(1e3 * (median(ms) - median(resident)), 0)});
  return row;
}

void print_table(Bench& bench, cv::Size size) {
  Table table(join("From files to host memory, ", text_of(size), ", ms per frame, beside resident frames"),
              {"work", "resident", "gst-launch", "adds, us", "C", "adds, us", "Python", "adds, us"});
  const Work chain = camera_chain();
  if (bench.options.selects(chain.name)) {
    Footage& footage = bench.footage(size);
    const FrameFiles files(format_name(chain.input), size, footage.frames(chain.input));
    table.add(
        measure(chain.name, {files, chain.elements(footage.calibration())}, 3, bench.seconds * (bench.on_cpu ? 1 : 3)));
  }
  sweep::Inputs inputs({size, Rows::kUsual}, bench.photographs().front(), {});
  std::set<std::string> elements;
  for (const sweep::Case& subject : sweep::all_cases()) {
    if (!elements.insert(subject.element()).second || !bench.options.selects(subject.name())) continue;
    const Frame& frame = inputs.frame(subject.input, subject.content);
    const FrameFiles files(subject.input, size, {frame.planes[0]});
    table.add(measure(subject.element(), {files, subject.elements(size, inputs.maps)}, 1,
                      bench.seconds / (bench.on_cpu ? 4 : 1)));
  }
  table.print();
}

}  // namespace

void section::embedding(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({{640, 480}, kUltraHd})) print_table(bench, size);
}

}  // namespace gstcl
