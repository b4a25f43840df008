// The clstats tracer's device times beside this program's own, and what the tracer costs.
#include <numeric>
#include <regex>

#include "common/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/process.h"
#include "tests/benchmarks/support/spy.h"

namespace gstcl {
namespace {

// A GPU gets one frame at a time, or two frames' kernels would share it. A CPU has one queue, and its cores must not
// fall asleep.
double kernel_ms(Bench& bench, const Work& work, cv::Size size) {
  spy::LaunchRecorder recorder;
  Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
  feed.warm_up();
  recorder.take();
  const int frames = bench.on_cpu ? 12 : 1;
  return median_of(bench.on_cpu ? 7 : 25, [&] {
    feed.run(frames);
    const std::vector<spy::Launch> launches = recorder.take();
    return std::accumulate(launches.begin(), launches.end(), 0.0,
                           [](double sum, const spy::Launch& launch) { return sum + launch.ms(); }) /
           frames;
  });
}

double wall_ms(Bench& bench, const Work& work, cv::Size size) {
  Feed feed = bench.feed(work, size, Origin::kDevice, Ending::kDiscard);
  return Bench::pipeline_ms(feed, bench.seconds);
}

// Adds up the first group of every match.
double sum_of(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return std::accumulate(std::sregex_iterator(text.begin(), text.end(), expression), std::sregex_iterator(), 0.0,
                         [](double sum, const std::smatch& match) { return sum + std::stod(match[1]); });
}

}  // namespace

void section::tracer(Bench& bench) {
  const Work work = camera_chain();
  // Only a new process can turn a tracer on, so this section runs itself in one.
  if (g_strcmp0(g_getenv("GST_TRACERS"), "clstats") == 0) {
    g_print("\nwall %f\n", wall_ms(bench, work, bench.options.sizes_or({kUltraHd}).front()));
    return;
  }
  Table table("The clstats tracer on the camera chain, ms per frame, frames resident",
              {"size", "kernels", "tracer says", "ratio", "wall, off", "wall, on", "ratio"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    std::vector<std::string> words = {"sh",         "-c",     R"("$@" 2>&1)", "sh",        own_program(),      "tracer",
                                      "--no-peers", "--size", text_of(size),  "--seconds", join(bench.seconds)};
    if (!bench.options.photos.empty()) words.insert(words.end(), {"--photos", bench.options.photos});
    const double kernels = kernel_ms(bench, work, size), off = wall_ms(bench, work, size);
    const std::string traced = run_program(words, {{"GST_TRACERS", "clstats"}});
    const double said = sum_of(traced, R"(\n  cl\S+ +\d+ +([\d.]+) )"), on = sum_of(traced, R"(\nwall ([\d.]+))");
    table.add(
        {text_of(size), number(kernels), number(said), times(said, kernels), number(off), number(on), times(on, off)});
  }
  table.print();
}

}  // namespace gstcl
