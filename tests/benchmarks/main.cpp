// gst-cl-benchmark: times the plugin beside its peers, and checks what it times.
#include <iomanip>
#include <iostream>

#include "common/timing.h"
#include "tests/benchmarks/first_frame.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/faults.h"

namespace gstcl {
namespace {

enum class Usual { kAlways, kOnCpu, kOnGpu };

struct Section {
  std::string_view name;
  void (*run)(Bench&);
  Usual usual;  // when it runs without being named
  std::string_view summary;
};

constexpr auto kSections = std::to_array<Section>({
    {"ceilings", section::ceilings, Usual::kAlways, "the device's copy rate, its link and the cost of a launch"},
    {"resident", section::resident, Usual::kAlways, "the chain and each element with frames on the device"},
    {"kernels", section::kernels, Usual::kAlways, "each kernel's time and bytes"},
    {"quality", section::quality, Usual::kAlways, "each demosaic's PSNR on the pictures"},
    {"host-to-host", section::host_to_host, Usual::kAlways, "the chain from and to host memory"},
    {"gst-launch", section::gst_launch, Usual::kOnCpu,
     "the chain through gst-launch-1.0 (unless named, on a CPU only)"},
    {"live", section::live, Usual::kOnGpu, "many 60 Hz cameras at once (unless named, not on a CPU)"},
    {"host-time", section::host_time, Usual::kAlways, "the streaming thread's time outside the driver"},
    {"start", section::start, Usual::kAlways, "the chain's first frame in a new process, cold and warm"},
    {"first-call", section::first_call, Usual::kAlways, "one blurred frame per process, beside OpenCV"},
    {"lens-map", section::lens_map, Usual::kAlways, "from a calibration file to a map, beside OpenCV"},
    {"sweep", section::sweep, Usual::kAlways, "every element over its formats, settings and sizes, with a chart"},
    {"vision-chains", section::vision_chains, Usual::kAlways, "the edges chain and the document chain"},
    {"embedding", section::embedding, Usual::kAlways, "the chain and each element from gst-launch, C and Python"},
    {"worker", section::worker, Usual::kAlways, "a new client of the resident worker, beside a new OpenCV process"},
    {"tracer", section::tracer, Usual::kAlways, "the clstats tracer's times beside this program's, and its cost"},
    {"memory", section::memory, Usual::kAlways, "memory over a long run"},
});

std::string summary() {
  std::string text = "Times the plugin beside its peers on the device that GST_CL_DEVICE selects.\n\nSections:";
  for (const Section& section : kSections)
    text += join("\n  ", std::left, std::setw(15), section.name, section.summary);
  return text;
}

std::vector<Section> named(const std::vector<std::string>& names) {
  std::vector<Section> sections;
  for (const std::string& name : names) {
    const auto* found =
        std::find_if(kSections.begin(), kSections.end(), [&](const Section& s) { return s.name == name; });
    if (found == kSections.end()) throw std::runtime_error(join("No section is named ", name, "; --help lists them"));
    sections.push_back(*found);
  }
  return sections;
}

void run_benchmark(char** argv) {
  const Options options(argv, summary());
  std::vector<Section> sections = named(options.sections);
  if (options.one_thread) {
    g_setenv("POCL_MAX_PTHREAD_COUNT", "1", TRUE);
    cv::setNumThreads(1);
  }
  gst_init(nullptr, nullptr);
  Bench bench(options);
  if (sections.empty()) {
    const Usual left_out = bench.on_cpu ? Usual::kOnGpu : Usual::kOnCpu;
    std::copy_if(kSections.begin(), kSections.end(), std::back_inserter(sections),
                 [&](const Section& section) { return section.usual != left_out; });
  }
  std::string durations;
  bool complete = true;
  for (const Section& section : sections) {
    const double ms = elapsed_ms([&] { complete &= succeeds([&] { section.run(bench); }); });
    durations += join(' ', section.name, ' ', fixed(ms / 1e3, 1));
  }
  std::cout << "\nSeconds taken:" << durations << std::endl;
  if (!bench.checker.all_right()) throw std::runtime_error("An output was wrong");
  if (!complete) throw std::runtime_error("A section failed");
}

}  // namespace
}  // namespace gstcl

int main(int argc, char** argv) {
  using namespace gstcl;
  const bool is_child = argc > 1 && argv[1] == kChildFlag;
  return succeeds([&] { is_child ? be_child({argv + 2, argv + argc}) : run_benchmark(argv); }) ? 0 : 1;
}
