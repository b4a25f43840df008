// The camera chain gives the same pictures however the pipeline around it is built and driven.
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr int kFrames = 24;  // more than any pool holds

void invert(GstBuffer*& buffer) {
  buffer = gst_buffer_make_writable(buffer);
  GstMapInfo map;
  if (!gst_buffer_map(buffer, &map, GST_MAP_READWRITE)) return;
  for (gsize index = 0; index < map.size; ++index) {
    if (index % 4 != 3) map.data[index] = 255 - map.data[index];
  }
  gst_buffer_unmap(buffer, &map);
}

std::vector<Picture> inverted(std::vector<Picture> pictures) {
  for (Picture& picture : pictures) {
    for (Plane& plane : picture.planes) {
      for (double& sample : plane.samples) sample = 255 - sample;
    }
  }
  return pictures;
}

// Copies each frame as it passes, so that its memory is recycled as usual.
void copy_frames(Pipeline& pipeline, const std::string& name, Buffers& copies) {
  pipeline.probe(name, [&copies](GstBuffer* buffer) { copies.emplace_back(gst_buffer_copy_deep(buffer)); });
}

// The input of each element of the camera chain, and its output, when each runs alone on ordinary memory.
struct Stages {
  std::vector<Mosaic> raw = footage(kFrames);
  std::vector<Picture> demosaiced = filter_each(kDemosaicToRgbx, raw);
  std::vector<Picture> toned = filter_each(kTone, demosaiced);
  std::vector<Picture> remapped = filter_each(kRemap, toned);
  std::vector<Picture> blurred = filter_each(kBlur, remapped);
};

TEST(links_through_queues_caps_filters_and_tees) {
  const Stages stages;
  for (const char* link : {" ! ", " ! queue ! ", " ! video/x-raw,format=RGBx ! ", " ! video/x-raw(memory:CLMemory) ! ",
                           " ! tee ! ", " ! identity drop-allocation=true ! ", " ! videoconvert ! "}) {
    const Case label(link);
    Pipeline pipeline("appsrc name=source ! " + camera_chain(link) + " ! queue ! fakesink name=sink");
    Buffers output;
    copy_frames(pipeline, "sink", output);
    feed(pipeline, stages.raw);
    pipeline.run().check_clean();
    check_frames(output, stages.blurred);
  }
}

TEST(caps_are_plain_unless_a_filter_asks_for_device_memory) {
  for (const bool forced : {false, true}) {
    Harness harness(camera_chain(forced ? " ! video/x-raw(memory:CLMemory) ! " : " ! "));
    filter(harness, Mosaic("rggb", kSmall, scene));
    const Owned<GstCaps> caps = caps_into(harness.element("remap"));
    CHECK_EQ(gst_caps_features_contains(gst_caps_get_features(caps.get(), 0), "memory:CLMemory"), forced);
  }
}

TEST(takes_frames_in_the_pool_that_it_offers) {
  for (const char* format : kPixelLayouts) {
    const std::string source =
        join("videotestsrc pattern=ball num-buffers=", kFrames, " ! ", Picture(format, kSmall).caps(), " ! ");
    Buffers offered, refused;
    for (Buffers* output : {&offered, &refused}) {
      Pipeline pipeline(
          join(source, "identity drop-allocation=", output == &refused, " ! ", kBlur, " ! fakesink name=sink"));
      copy_frames(pipeline, "sink", *output);
      pipeline.run().check_clean();
    }
    std::vector<Picture> expected;
    for (const Owned<GstBuffer>& buffer : refused)
      expected.push_back(unpack(buffer.get(), Picture(format, kSmall).caps()));
    CHECK_EQ(expected.size(), kFrames);
    check_frames(offered, expected);
  }
}

TEST(branches_of_a_tee_do_not_disturb_each_other) {
  const Stages stages;
  for (const char* queue : {"queue", "identity"}) {
    const Case label(queue);
    const std::string branch = join(" t. ! ", queue, " ! "), sink = "fakesink async=false name=";
    Pipeline pipeline(join("appsrc name=source ! ", kDemosaicToRgbx, " ! ", kTone, " ! tee name=t",  //
                           branch, "identity name=writer ! ", kBlur, " ! ", sink, "written",         //
                           branch, kRemap, " ! ", kBlur, " ! ", sink, "chain",                       //
                           branch, sink, "plain"));
    pipeline.probe("writer", invert);
    Buffers written, chain, plain;
    copy_frames(pipeline, "written", written);
    copy_frames(pipeline, "chain", chain);
    copy_frames(pipeline, "plain", plain);
    feed(pipeline, stages.raw);
    pipeline.run().check_clean();
    check_frames(written, filter_each(kBlur, inverted(stages.toned)));
    check_frames(chain, stages.blurred);
    check_frames(plain, stages.toned);
  }
}

TEST(probes_between_the_elements_read_their_frames) {
  const Stages stages;
  Pipeline pipeline("appsrc name=source ! " + camera_chain() + " ! fakesink name=sink");
  Buffers demosaiced, output;
  copy_frames(pipeline, "tone", demosaiced);
  // These are read only after the pipeline has stopped.
  const Buffers &toned = pipeline.collect("remap"), &remapped = pipeline.collect("blur");
  copy_frames(pipeline, "sink", output);
  feed(pipeline, stages.raw);
  pipeline.run().check_clean();
  check_frames(demosaiced, stages.demosaiced);
  check_frames(toned, stages.toned);
  check_frames(remapped, stages.remapped);
  check_frames(output, stages.blurred);
}

TEST(probes_between_the_elements_write_their_frames) {
  const Stages stages;
  Pipeline pipeline("appsrc name=source ! " + camera_chain() + " ! fakesink name=sink");
  for (const char* name : {"tone", "remap", "blur"}) pipeline.probe(name, invert);
  Buffers output;
  copy_frames(pipeline, "sink", output);
  feed(pipeline, stages.raw);
  pipeline.run().check_clean();
  std::vector<Picture> expected = stages.demosaiced;
  for (const std::string& element : {kTone, kRemap, kBlur}) expected = filter_each(element, inverted(expected));
  check_frames(output, expected);
}

TEST(caps_change_in_mid_stream) {
  const std::vector<Mosaic> frames = {{"rggb", kSmall, scene}, {"rggb", {641, 203}, scene}, {"rggb", {2, 2}, scene},
                                      {"bggr", {2, 2}, scene}, {"rggb", {35, 67}, scene},   {"rggb", kSmall, noise}};
  for (const char* link : {" ! ", " ! queue ! "}) {
    const std::vector<Picture> results = filter_each(camera_chain(link), frames);
    for (size_t index = 0; index < frames.size(); ++index) {
      const Case label(link, frames[index].caps());
      check_same(results[index], Stages{{frames[index]}}.blurred[0]);
    }
  }
}

TEST(flushing_seeks_land_on_the_right_frame) {
  const Stages stages;
  TempDir dir;
  Pipeline pipeline(join(dump_source(dir, stages.raw), " ! ", camera_chain(" ! queue ! "), " ! fakesink name=sink"));
  const auto seek_to = [&](int frame) {
    CHECK(gst_element_seek_simple(pipeline.get(), GST_FORMAT_TIME,
                                  static_cast<GstSeekFlags>(GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE),
                                  frame * GST_SECOND / 25));
    CHECK(pipeline.set_state(GST_STATE_PAUSED));
  };
  Buffers& output = pipeline.collect("sink");
  CHECK(pipeline.set_state(GST_STATE_PAUSED));
  for (const int frame : {17, 3, 23, 0, 9}) {
    const Case label("seek to ", frame);
    output.clear();
    seek_to(frame);
    check_frames(output, {stages.blurred[frame]});
  }
  pipeline.play().check_clean();
  check_frames(output, {stages.blurred.begin() + 9, stages.blurred.end()});
}

TEST(plays_again_after_each_kind_of_stop) {
  const Stages stages;
  TempDir dir;
  Pipeline pipeline(join(dump_source(dir, stages.raw), " ! ", camera_chain(" ! queue ! "), " ! fakesink name=sink"));
  Buffers& output = pipeline.collect("sink");
  for (const GstState stop : {GST_STATE_READY, GST_STATE_NULL, GST_STATE_READY, GST_STATE_NULL}) {
    // Once with frames under way, and once at the end of the stream.
    CHECK(pipeline.set_state(GST_STATE_PAUSED));
    CHECK(pipeline.set_state(stop));
    output.clear();
    pipeline.play().check_clean();
    CHECK(pipeline.set_state(stop));
    check_frames(output, stages.blurred);
  }
}

TEST(buffers_outlive_their_pipeline_and_enter_another) {
  const Stages stages;
  Buffers remapped, blurred;
  {
    Pipeline pipeline("appsrc name=source ! " + camera_chain() + " ! fakesink name=sink");
    Buffers &before_blur = pipeline.collect("blur"), &after_blur = pipeline.collect("sink");
    feed(pipeline, stages.raw);
    pipeline.run().check_clean();
    remapped = std::move(before_blur);
    blurred = std::move(after_blur);
  }
  check_frames(blurred, stages.blurred);
  Harness later(kBlur);
  CHECK_EQ(remapped.size(), kFrames);
  for (int frame = 0; frame < kFrames; ++frame) {
    check_same(filter(later, stages.remapped[frame].caps(), std::move(remapped[frame])), stages.blurred[frame]);
  }
}

TEST(part_of_a_buffer_can_be_taken) {
  const Mosaic mosaic("rggb", kSmall, scene);
  Harness harness(camera_chain());
  harness.set_input_caps(mosaic.caps());
  const Owned<GstBuffer> whole = harness.process(pack(mosaic));
  const Owned<GstBuffer> part(gst_buffer_copy_region(whole.get(), GST_BUFFER_COPY_MEMORY, 100, 500));
  const Bytes part_bytes = bytes_of(part.get()), whole_bytes = bytes_of(whole.get());
  CHECK(part_bytes == Bytes(whole_bytes.begin() + 100, whole_bytes.begin() + 600));
}

}  // namespace
}  // namespace gstcl::test
