// Makes the OpenCL calls of a pipeline fail in turn: a few of each function, or all with GST_CL_EVERY_FAULT=1.
#include "tests/layers/faults.h"

#include <dlfcn.h>

#include <iostream>
#include <random>
#include <set>

#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

using layer::Failure;
using layer::Fault;

constexpr int kFrames = 4;

layer::Faults& faults() {
  const char* path = g_getenv("OPENCL_LAYERS");
  void* const entry = path ? dlsym(dlopen(path, RTLD_NOW), layer::kFaultsEntry) : nullptr;
  CHECK(entry, "OPENCL_LAYERS must name faults-layer.so");
  return *reinterpret_cast<layer::Faults* (*)()>(entry)();
}

struct Outcome {
  std::vector<Bytes> frames;  // empty where the map failed
  std::vector<std::string> errors;
};

Outcome play(const std::string& line) {
  Outcome outcome;
  Pipeline pipeline(line);
  pipeline.probe("sink", [&](GstBuffer*& buffer) {
    GstMapInfo map;
    Bytes& bytes = outcome.frames.emplace_back();
    if (!gst_buffer_map(buffer, &map, GST_MAP_READ)) return;
    bytes.assign(map.data, map.data + map.size);
    gst_buffer_unmap(buffer, &map);
  });
  outcome.errors = pipeline.run().errors;
  CHECK_EQ(GST_STATE(pipeline.get()), GST_STATE_NULL);
  return outcome;
}

void check_nothing_is_held() {
  for (const auto& [kind, count] : faults().references())
    CHECK(count == 0, count, " references to a ", kind, " are left");
}

std::vector<Fault> faults_among(const std::map<std::string, int>& calls) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same cases on every run
  std::vector<Fault> chosen;
  for (const auto& [call, count] : calls) {
    for (const Failure failure : {Failure::once, Failure::for_good, Failure::later}) {
      if (failure == Failure::later && !call.starts_with("clEnqueue")) continue;
      std::set<int> numbers = {1 + static_cast<int>(random() % count)};
      if (call.starts_with("clEnqueue")) numbers.insert(count);
      for (int number = 1; g_getenv("GST_CL_EVERY_FAULT") && number <= count; ++number) numbers.insert(number);
      for (const int number : numbers) chosen.push_back({call, number, failure});
    }
  }
  return chosen;
}

// `only` is a part of the names of the calls to fail.
void check_survives_faults(const std::string& elements, const std::string& only = "", const char* pattern = "ball") {
  const std::string line =
      join("videotestsrc pattern=", pattern, " num-buffers=", kFrames, " ! ", elements, " ! fakesink name=sink");
  faults().await({});
  play(line);  // fills the cache
  faults().await({});
  const Outcome expected = play(line);
  CHECK(expected.errors.empty() && expected.frames.size() == kFrames && !expected.frames.back().empty());
  check_nothing_is_held();
  CHECK(faults().calls().contains("clEnqueueNDRangeKernel"), "the OpenCL loader ignores layers");

  int struck = 0;
  for (const Fault& fault : faults_among(faults().calls())) {
    if (!g_regex_match_simple(only.c_str(), fault.call.c_str(), {}, {})) continue;
    const Case label(fault.call, " number ", fault.number, " failing in way ", static_cast<int>(fault.failure));
    faults().await(fault);
    const Outcome outcome = play(line);
    struck += faults().has_struck();
    for (size_t i = 0; i < outcome.frames.size(); ++i) {
      CHECK(outcome.frames[i].empty() || outcome.frames[i] == expected.frames[i], "frame ", i, " is wrong");
    }
    CHECK(outcome.errors.size() <= 1, outcome.errors[0], " and then ", outcome.errors[1]);
    CHECK(outcome.errors.size() == 1 || outcome.frames == expected.frames, "frames were lost with no error");
    for (const std::string& error : outcome.errors)
      CHECK(error.find("OpenCL") != std::string::npos || error.find(": cl") != std::string::npos, error);
    check_nothing_is_held();
    if (outcome.errors.empty()) continue;
    faults().await({});
    CHECK(play(line).frames == expected.frames, "the next pipeline fails too");
  }
  CHECK(struck > 0);
  std::cout << "# " << struck << " faults survived" << std::endl;
}

const std::string kBayer = "video/x-bayer,format=rggb,width=64,height=48 ! ";

TEST(the_camera_chain_across_threads) { check_survives_faults(kBayer + camera_chain(" ! queue ! ")); }

TEST(foreign_memory_messages_and_a_tee) {
  check_survives_faults(
      join("video/x-raw,format=RGBx,width=1024,height=512 ! identity drop-allocation=true ! clupload ! ",
           "tee name=t ! queue ! clautogamma post-messages=true ! fakesink ", "t. ! queue ! ", kBlur, " ! cldownload"));
}

// With a still pattern, videotestsrc does not look at whether its map succeeded.
TEST(a_source_that_ignores_a_failed_map) {
  check_survives_faults("video/x-raw,format=RGBx,width=64,height=48 ! " + kBlur, "CreateBuffer|MapBuffer", "black");
}

TEST(foreign_programs) {
  check_survives_faults(
      "video/x-raw,format=GRAY8,width=64,height=1 ! cldft ! clkernel source=\"kernel void k(global const uchar* s, int "
      "ss, int so, global uchar* d, int ds, int o, int rows, int cols) { d[o + get_global_id(0)] = 255 - s[so + "
      "get_global_id(0)]; }\"");
}

TEST(compiling_and_saving) {
  const ScopedEnv no_room("GST_CL_CACHE_MAX_BYTES", "1");
  const TempDir cache;
  const ScopedEnv empty("GST_CL_CACHE_DIR", cache.path());
  check_survives_faults(kBayer + kDemosaicToRgbx, "Program|Kernel(s|Work)");
}

}  // namespace
}  // namespace gstcl::test
