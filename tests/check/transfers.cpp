// Counts OpenCL calls to show what a frame costs.
#include "tests/check/support/cl_calls.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr int kFewFrames = 20, kExtraFrames = 200;

const std::string kReader = "filesink location=/dev/null";
// videotestsrc fills the pool that it is offered, unless the query is kept from it.
const std::string kFromPool = "video/x-bayer,format=rggb,width=64,height=48";
const std::string kFromMalloc = kFromPool + " ! identity drop-allocation=true";

Calls calls_of(int frames, const std::string& downstream) {
  const Calls before = calls_so_far();
  Pipeline(join("videotestsrc num-buffers=", frames, " ! ", downstream)).run().check_clean();
  return calls_so_far() - before;
}

// What kExtraFrames add to a run, whose start and end cancel out.
Calls steady_calls(const std::string& downstream) {
  calls_of(kFewFrames, downstream);  // so that the other two find the same cache
  const Calls few = calls_of(kFewFrames, downstream);
  const Calls extra = calls_of(kFewFrames + kExtraFrames, downstream) - few;
  CHECK(extra[Call::launch] >= kExtraFrames, "the calls are not being counted");
  for (const Call once : {Call::context, Call::queue, Call::build, Call::kernel, Call::finish}) {
    CHECK(extra[once] == 0, "call ", static_cast<int>(once), " was made ", extra[once], " more times");
  }
  // How many buffers are in use at once varies with the threads' timing.
  CHECK(extra[Call::buffer] < kExtraFrames / 5, extra[Call::buffer]);
  return extra;
}

void check_transfers(const std::string& downstream, int downloads_per_frame) {
  for (const std::string& source : {kFromPool, kFromMalloc}) {
    const std::string line = join(source, " ! ", downstream);
    const Case label(line);
    const ScopedEnv discrete("GST_CL_MEMORY", "discrete");
    const Calls extra = steady_calls(line);
    CHECK_EQ(extra[Call::write], kExtraFrames);
    CHECK_EQ(extra[Call::read], downloads_per_frame * kExtraFrames);
    CHECK_EQ(extra[Call::copy], 0);
    CHECK(extra[Call::map] < kExtraFrames / 5, extra[Call::map]);
  }
}

TEST(a_single_frame_goes_up_without_pinned_memory) {
  const ScopedEnv discrete("GST_CL_MEMORY", "discrete");
  const Calls calls = calls_of(1, join(kFromMalloc, " ! ", kDemosaic, " ! fakesink"));
  CHECK_EQ(calls[Call::write], 1);
  CHECK_EQ(calls[Call::map], 0);
}

const std::string kQueue = "queue max-size-buffers=2";

TEST(a_pipeline_has_one_context) {
  // The last has no link between its two halves.
  for (const std::string& downstream :
       {camera_chain() + " ! fakesink", camera_chain(" ! queue ! ") + " ! fakesink",
        join("tee name=t t. ! queue ! ", kDemosaic, " ! fakesink t. ! queue ! ", kDemosaic, " ! fakesink"),
        join(kDemosaic, " ! fakesink videotestsrc num-buffers=2 ! video/x-raw,format=RGBx ! ", kBlur, " ! fakesink")}) {
    const Case label(downstream);
    const Calls before = calls_so_far();
    Pipeline pipeline(join("videotestsrc num-buffers=2 ! ", kFromPool, " ! ", downstream));
    pipeline.run().check_clean();
    CHECK_EQ(pipeline.messages().contexts_created, 1);
    CHECK_EQ((calls_so_far() - before)[Call::context], 1);
  }
}

TEST(pipelines_share_their_programs) {
  const std::string chain = join(kFromPool, " ! ", camera_chain(), " ! fakesink");
  Pipeline first("videotestsrc num-buffers=2 ! " + chain);
  first.play().check_clean();
  const Calls second = calls_of(2, chain);
  CHECK_EQ(second[Call::context], 0);
  CHECK_EQ(second[Call::build], 0);
}

TEST(a_frame_goes_up_once_and_comes_down_once) { check_transfers(camera_chain() + " ! " + kReader, 1); }

TEST(a_frame_that_nobody_reads_stays_up) { check_transfers(camera_chain() + " ! fakesink", 0); }

TEST(a_frame_stays_up_through_queues_caps_filters_and_tees) {
  for (const std::string& link :
       {kQueue, only_format("RGBx"), std::string("video/x-raw(memory:CLMemory)"), std::string("tee")}) {
    check_transfers(camera_chain(join(" ! ", link, " ! ")) + " ! " + kReader, 1);
  }
}

TEST(two_readers_share_one_download) {
  check_transfers(join(camera_chain(), " ! tee name=t t. ! ", kQueue, " ! ", kReader, " t. ! ", kQueue, " ! ", kReader),
                  1);
}

TEST(only_the_branch_that_is_read_comes_down) {
  check_transfers(join(kDemosaicToRgbx, " ! tee name=t t. ! ", kQueue, " ! ", kBlur, " ! ", kReader, " t. ! ", kQueue,
                       " ! ", kRemap, " ! fakesink"),
                  1);
}

TEST(unified_memory_is_mapped_and_never_transferred) {
  const ScopedEnv unified("GST_CL_MEMORY", "unified");
  for (const std::string& source : {kFromPool, kFromMalloc}) {
    const Calls extra = steady_calls(join(source, " ! ", camera_chain(), " ! ", kReader));
    CHECK_EQ(extra[Call::write] + extra[Call::read] + extra[Call::copy], 0);
  }
}

TEST(on_unified_memory_neighbours_touch_the_kernels_own_buffers) {
  const ScopedEnv unified("GST_CL_MEMORY", "unified");
  for (const std::string& upstream : {join(kFromPool, " ! ", kDemosaic), "video/x-raw,format=RGBx ! " + kBlur}) {
    const Case label(upstream);
    Pipeline pipeline(join("videotestsrc num-buffers=3 ! ", upstream, " name=filter ! fakesink name=sink"));
    std::vector<const void*> addresses;
    const auto note_address = [&](GstBuffer* buffer) {
      GstMapInfo map;
      if (!gst_buffer_map(buffer, &map, GST_MAP_READ)) return;
      addresses.push_back(map.data);
      gst_buffer_unmap(buffer, &map);
    };
    pipeline.probe("filter", note_address);
    pipeline.probe("sink", note_address);
    pipeline.play().check_clean();
    CHECK_EQ(addresses.size(), 6);
    for (const void* address : addresses) CHECK(is_mapping_of_kernel_argument(address));
  }
}

TEST(new_sizes_and_moving_values_compile_nothing) {
  Harness harness(camera_chain());
  filter(harness, Mosaic("rggb", kSmall, scene));
  const Calls before = calls_so_far();
  for (int step = 1; step <= 5; ++step) {
    set_property(harness.element("tone"), "target", join(0.3 + 0.05 * step));
    set_property(harness.element("tone"), "sample-step", join(step));
    set_property(harness.element("blur"), "sigma", join(0.5 * step));
    filter(harness, Mosaic("rggb", {50 * step + 1, 30 * step}, scene));
  }
  CHECK_EQ((calls_so_far() - before)[Call::build], 0);
}

}  // namespace
}  // namespace gstcl::test
