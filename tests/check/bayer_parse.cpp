#include <unistd.h>

#include <array>

#include "tests/check/support/check.h"
#include "tests/check/support/dump.h"
#include "tests/check/support/harness.h"
#include "tests/check/support/pipeline.h"

namespace gstcl::test {
namespace {

enum class Source { kFile, kPushedFile, kPipe };
constexpr std::array kFileSources = {Source::kFile, Source::kPushedFile};
constexpr std::array kAllSources = {Source::kFile, Source::kPushedFile, Source::kPipe};
constexpr size_t kPipePiece = 96;

// Serves bytes to a pipeline. A pipe takes no more than the kernel holds without a reader.
class Input {
 public:
  Input(Source source, const Bytes& bytes) {
    if (source != Source::kPipe) {
      launch_line_ = "filesrc blocksize=997 location=" + dir_.write("dump.raw", bytes);
      if (source == Source::kPushedFile) launch_line_ += " ! queue";
      return;
    }
    std::array<int, 2> ends{};
    CHECK_EQ(pipe(ends.data()), 0);
    read_end_ = ends[0];
    CHECK_EQ(write(ends[1], bytes.data(), bytes.size()), bytes.size());
    close(ends[1]);
    launch_line_ = join("fdsrc blocksize=", kPipePiece, " fd=", read_end_);
  }
  Input(const Input&) = delete;
  ~Input() {
    if (read_end_ >= 0) close(read_end_);
  }

  [[nodiscard]] const std::string& launch_line() const { return launch_line_; }

 private:
  TempDir dir_;
  int read_end_ = -1;
  std::string launch_line_;
};

// `settings` may go on with further elements.
struct Parsing {
  Parsing(Source source, const Bytes& bytes, const std::string& settings)
      : label("source ", static_cast<int>(source), ", ", settings),
        input(source, bytes),
        pipeline(input.launch_line() + " ! clbayerparse name=parser " + settings + " ! fakesink name=sink"),
        frames(pipeline.collect("sink")) {}

  // After a run to the end, plays `start` to `stop`.
  void replay(GstFormat format, gint64 start, gint64 stop = -1, GstSeekFlags flags = GST_SEEK_FLAG_NONE) {
    CHECK(pipeline.set_state(GST_STATE_PAUSED));
    frames.clear();
    CHECK(gst_element_seek(pipeline.get(), 1, format, static_cast<GstSeekFlags>(flags | GST_SEEK_FLAG_FLUSH),
                           GST_SEEK_TYPE_SET, start, GST_SEEK_TYPE_SET, stop));
    pipeline.play().check_clean();
  }

  Case label;
  Input input;
  Pipeline pipeline;
  Buffers& frames;
};

const Dump kPlain = {.row_bytes = 24, .height = 10};
constexpr const char* kPlainSettings = "format=bggr12le width=12 height=10";

Bytes cut(Bytes bytes, size_t missing) {
  bytes.resize(bytes.size() - missing);
  return bytes;
}

TEST(frames_get_timestamps_that_do_not_drift) {
  for (const Source source : kAllSources) {
    Parsing run(source, kPlain.bytes(31), join(kPlainSettings, " framerate=30000/1001"));
    run.pipeline.run().check_clean();
    kPlain.check_frames(run.frames, 0, 31, 24);
    const auto time_of = [](guint64 frame) { return frame * 1001 * GST_SECOND / 30000; };
    for (size_t i = 0; i < run.frames.size(); ++i) {
      GstBuffer* frame = run.frames[i].get();
      CHECK_EQ(GST_BUFFER_PTS(frame), time_of(i));
      CHECK_EQ(GST_BUFFER_DURATION(frame), time_of(i + 1) - time_of(i));
      CHECK_EQ(GST_BUFFER_OFFSET(frame), i);
    }
  }
}

TEST(caps_describe_the_dump) {
  for (const auto& [format, media_type] : {std::pair{"grbg14le", "video/x-bayer"}, {"GRAY16_BE", "video/x-raw"}}) {
    Parsing run(Source::kFile, kPlain.bytes(1), join("width=12 height=10 format=", format));
    run.pipeline.play().check_clean();
    const Owned<GstCaps> caps(gst_pad_get_current_caps(pad_of(run.pipeline.element("sink"), "sink")));
    const Owned<GstCaps> expected(
        gst_caps_from_string(join(media_type, ",format=", format, ",width=12,height=10,framerate=25/1").c_str()));
    CHECK(gst_caps_is_equal(caps.get(), expected.get()));
  }
}

TEST(the_smallest_frames_are_padded_to_gstreamers_rows) {
  const Dump dump = {.row_bytes = 1, .height = 1};
  for (const Source source : kAllSources) {
    Parsing run(source, dump.bytes(5), "format=GRAY8 width=1 height=1");
    run.pipeline.run().check_clean();
    dump.check_frames(run.frames, 0, 5, 4);
  }
}

TEST(header_padding_and_gaps_are_left_out_without_a_discontinuity) {
  const Dump dump = {.row_bytes = 24, .height = 10, .stride = 30, .frame_size = 1411, .offset = 1333};
  for (const Source source : kAllSources) {
    Parsing run(source, dump.bytes(5), join(kPlainSettings, " stride=30 frame-size=1411 offset=1333"));
    run.pipeline.run().check_clean();
    dump.check_frames(run.frames, 0, 5, 24);
    for (size_t i = 0; i < 5; ++i) CHECK_EQ(GST_BUFFER_IS_DISCONT(run.frames[i].get()), i == 0);
  }
}

TEST(headers_and_gaps_may_take_megabytes) {
  const Dump dump = {.row_bytes = 2000, .height = 1200, .frame_size = 5'000'000, .offset = 5'000'001};
  const std::string settings = "format=rggb width=2000 height=1200 frame-size=5000000 offset=5000001";
  const Bytes bytes = dump.bytes(2);
  Parsing run(Source::kFile, bytes, settings);
  run.pipeline.run().check_clean();
  dump.check_frames(run.frames, 0, 2, 2000);

  Harness harness("clbayerparse " + settings);
  harness.set_input_caps("application/octet-stream");
  dump.check_frame(harness.process(buffer_of(bytes)).get(), 0, 2000);
  dump.check_frame(harness.pull().get(), 1, 2000);
  harness.messages().check_clean();
}

TEST(the_file_size_reveals_the_padding) {
  const Dump dump = {.row_bytes = 100, .height = 10, .stride = 128};
  for (const Source source : kFileSources) {
    Parsing run(source, dump.bytes(3), "format=rggb width=100 height=10");
    run.pipeline.run().check_clean();
    dump.check_frames(run.frames, 0, 3, 100);

    Parsing ambiguous(source, dump.bytes(2), "format=rggb width=100 height=10");
    ambiguous.pipeline.run().check_one_error({"stride=128", "stride=256"});
    CHECK(ambiguous.frames.empty());
  }
}

TEST(the_size_of_a_piece_from_a_pipe_reveals_nothing) {
  const Dump dump = {.row_bytes = kPipePiece / 2 - 1, .height = 2};
  Parsing run(Source::kPipe, dump.bytes(3), join("format=rggb height=2 width=", dump.row_bytes));
  run.pipeline.run().check_clean();
  dump.check_frames(run.frames, 0, 3, kPipePiece / 2);
}

TEST(multifilesrc_gives_a_padded_frame_per_file) {
  const Dump dump = {.row_bytes = 100, .height = 10, .stride = 128};
  const Bytes bytes = dump.bytes(4);
  TempDir dir;
  for (int i = 0; i < 4; ++i)
    dir.write(join(i, ".raw"), Bytes(bytes.begin() + i * 1280, bytes.begin() + (i + 1) * 1280));
  Pipeline pipeline(join("multifilesrc location=", dir.path("%d.raw"),
                         " ! clbayerparse format=rggb width=100 height=10 ! fakesink name=sink"));
  const Buffers& frames = pipeline.collect("sink");
  pipeline.run().check_clean();
  dump.check_frames(frames, 0, 4, 100);
  CHECK_EQ(GST_BUFFER_PTS(frames[3].get()), 120 * GST_MSECOND);
}

TEST(the_last_row_needs_no_padding) {
  const Dump dump = {.row_bytes = 10, .height = 4, .stride = 12, .frame_size = 60};
  for (const Source source : kAllSources) {
    Parsing run(source, cut(dump.bytes(3), 14), "format=rggb width=10 height=4 stride=12 frame-size=60");
    run.pipeline.run().check_clean();
    dump.check_frames(run.frames, 0, 3, 12);
  }
}

TEST(a_frame_leaves_as_soon_as_its_last_row_arrives) {
  const Dump dump = {.row_bytes = 10, .height = 4, .stride = 12, .frame_size = 60};
  const Bytes bytes = dump.bytes(2);
  Harness harness("clbayerparse format=rggb width=10 height=4 stride=12 frame-size=60");
  harness.set_input_caps("application/octet-stream");
  for (size_t sent = 1; sent <= bytes.size(); ++sent) {
    CHECK_EQ(harness.push(buffer_of({bytes[sent - 1]})), GST_FLOW_OK);
    CHECK_EQ(gst_harness_buffers_received(harness.get()), (sent >= 46) + (sent >= 106));
  }
  for (const size_t index : {0, 1}) {
    const Owned<GstBuffer> frame = harness.pull();
    dump.check_frame(frame.get(), index, 12);
    CHECK_EQ(GST_BUFFER_PTS(frame.get()), index * 40 * GST_MSECOND);
  }
}

TEST(a_timed_source_keeps_its_timestamps) {
  Harness harness(join("clbayerparse ", kPlainSettings));
  harness.set_input_caps("application/octet-stream");
  for (const GstClockTime time : {5 * GST_SECOND, 7 * GST_SECOND}) {
    Owned<GstBuffer> input = buffer_of(kPlain.bytes(1));
    GST_BUFFER_PTS(input.get()) = time;
    CHECK_EQ(GST_BUFFER_PTS(harness.process(std::move(input)).get()), time);
  }
}

TEST(a_last_frame_cut_short_is_dropped_with_a_warning) {
  for (const Source source : kAllSources) {
    Parsing run(source, cut(kPlain.bytes(3), 1), kPlainSettings);
    const Messages& messages = run.pipeline.run();
    messages.check_one_warning({"12x10 bggr12le", "240", "239"});
    CHECK(messages.eos && messages.errors.empty());
    kPlain.check_frames(run.frames, 0, 2, 24);
  }
}

TEST(input_with_no_whole_frame_is_one_error) {
  for (const Source source : kAllSources) {
    for (const size_t size : {0, 239}) {
      Parsing run(source, Bytes(size), kPlainSettings);
      const Messages& messages = run.pipeline.run();
      messages.check_one_error({"no whole frame", "240", join(" ", size, " arrived")});
      CHECK(messages.warnings.empty());
    }
    Parsing run(source, kPlain.bytes(2), join(kPlainSettings, " offset=500"));
    run.pipeline.run().check_one_error({"no whole frame", "offset=500"});
  }
}

TEST(a_bad_setting_is_one_error_that_names_it) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"width=12 height=10", "format"},
      {"format=rggb height=10", "width"},
      {"format=rggb width=12", "height"},
      {"format=rgbg width=12 height=10", "rgbg"},
      {"format=rggb width=1 height=10", "width=1"},
      {"format=rggb width=12 height=32769", "height=32769"},
      {"format=rggb12le width=12 height=10 stride=23", "stride=23"},
      {"format=rggb width=12 height=10 stride=2000000000", "2000000000"},
      {"format=rggb width=12 height=10 frame-size=119", "frame-size=119"},
      {"format=rggb width=12 height=10 offset=18446744073709551615", "offset=18446744073709551615"},
      {"format=rggb width=12 height=10 framerate=0/1", "framerate"},
      {"format=rggb width=12 height=10 ! video/x-bayer,format=bggr", "12x10 rggb"},
  };
  for (const Source source : kAllSources) {
    for (const auto& [settings, cause] : cases) {
      Parsing run(source, kPlain.bytes(2), settings);
      run.pipeline.run().check_one_error({cause});
    }
  }
}

TEST(a_file_at_fault_fails_the_state_change_and_allows_another_try) {
  Parsing run(Source::kFile, kPlain.bytes(2), join(kPlainSettings, " offset=300"));
  CHECK_EQ(gst_element_set_state(run.pipeline.get(), GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
  CHECK(run.pipeline.set_state(GST_STATE_READY));
  set_property(run.pipeline.element("parser"), "offset", "0");
  run.pipeline.run().check_one_error({"offset=300"});
  kPlain.check_frames(run.frames, 0, 2, 24);
}

TEST(a_file_has_a_duration_and_a_pipe_has_none) {
  for (const Source source : kAllSources) {
    Parsing run(source, cut(kPlain.bytes(51), 1), kPlainSettings);
    CHECK(run.pipeline.set_state(GST_STATE_PAUSED));
    gint64 duration = -1;
    gst_element_query_duration(run.pipeline.get(), GST_FORMAT_TIME, &duration);
    CHECK_EQ(duration, source == Source::kPipe ? GST_CLOCK_TIME_NONE : 2 * GST_SECOND);
  }
}

TEST(a_seek_reads_from_the_frame_shown_at_that_time) {
  const Dump dump = {.row_bytes = 24, .height = 10, .stride = 24, .frame_size = 250, .offset = 33};
  for (const Source source : kFileSources) {
    for (const GstSeekFlags flags : {GST_SEEK_FLAG_NONE, GST_SEEK_FLAG_ACCURATE, GST_SEEK_FLAG_KEY_UNIT}) {
      Parsing run(source, dump.bytes(90), join(kPlainSettings, " frame-size=250 offset=33 framerate=3/1"));
      run.pipeline.play().check_clean();
      for (const size_t frame : {82, 0, 1, 89, 41}) {
        const GstClockTime time = frame * GST_SECOND / 3;
        for (const GstClockTime target : {time, time + 300 * GST_MSECOND}) {
          run.replay(GST_FORMAT_TIME, target, -1, flags);
          dump.check_frames(run.frames, frame, 90 - frame, 24);
          CHECK_EQ(GST_BUFFER_PTS(run.frames[0].get()), time);
          CHECK(GST_BUFFER_IS_DISCONT(run.frames[0].get()));
        }
      }
    }
  }
}

TEST(a_seek_may_count_frames_stop_early_or_pass_the_end) {
  for (const Source source : kFileSources) {
    Parsing run(source, kPlain.bytes(50), kPlainSettings);
    run.pipeline.play().check_clean();
    run.replay(GST_FORMAT_DEFAULT, 47);
    kPlain.check_frames(run.frames, 47, 3, 24);
    run.replay(GST_FORMAT_TIME, 400 * GST_MSECOND, 600 * GST_MSECOND);
    kPlain.check_frames(run.frames, 10, 5, 24);
    run.replay(GST_FORMAT_TIME, 100 * GST_SECOND);
    CHECK(run.frames.empty());
    CHECK(!gst_element_seek(run.pipeline.get(), -1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET, 0,
                            GST_SEEK_TYPE_SET, GST_SECOND));
  }
}

TEST(each_start_takes_the_settings_afresh) {
  for (const Source source : kFileSources) {
    Parsing run(source, kPlain.bytes(4), kPlainSettings);
    for (const GstState stopped : {GST_STATE_READY, GST_STATE_NULL, GST_STATE_READY}) {
      for (const int skipped : {0, 3}) {
        set_property(run.pipeline.element("parser"), "offset", join(skipped * 240));
        run.frames.clear();
        run.pipeline.play().check_clean();
        CHECK(run.pipeline.set_state(stopped));
        kPlain.check_frames(run.frames, skipped, 4 - skipped, 24);
        CHECK_EQ(GST_BUFFER_PTS(run.frames[0].get()), 0);
      }
    }
  }
}

const guint8* address_of(GstBuffer* buffer) {
  GstMapInfo map;
  CHECK(gst_buffer_map(buffer, &map, GST_MAP_READ));
  const guint8* address = map.data;
  gst_buffer_unmap(buffer, &map);
  return address;
}

TEST(rows_are_copied_only_while_downstream_would_misread_them) {
  const Dump dump = {.row_bytes = 20, .height = 4, .stride = 32};
  Harness harness("clbayerparse format=rggb10le width=10 height=4 stride=32");
  harness.set_input_caps("application/octet-stream");
  // bayer2rgb rounds rows up to 4 samples.
  dump.check_frame(harness.process(buffer_of(dump.bytes(1))).get(), 0, 24);

  gst_harness_add_propose_allocation_meta(harness.get(), GST_VIDEO_META_API_TYPE, nullptr);
  gst_harness_push_upstream_event(harness.get(), gst_event_new_reconfigure());
  Owned<GstBuffer> input = buffer_of(dump.bytes(2));
  const guint8* address = address_of(input.get());
  CHECK_EQ(harness.push(std::move(input)), GST_FLOW_OK);
  for (const size_t index : {0, 1}) {
    const Owned<GstBuffer> frame = harness.pull();
    dump.check_frame(frame.get(), index, 32);
    CHECK(address_of(frame.get()) == address + index * 128);
  }
}

TEST(our_filters_get_the_rows_as_they_lie_in_the_file) {
  const Dump dump = {.row_bytes = 10, .height = 6, .stride = 32};
  Parsing run(Source::kFile, dump.bytes(2),
              "format=rggb width=10 height=6 stride=32 ! queue ! clbayer2rgb name=filter");
  const Buffers& frames = run.pipeline.collect("filter");
  run.pipeline.run().check_clean();
  dump.check_frames(frames, 0, 2, 32);
}

TEST(a_file_is_read_straight_into_our_filters_memory) {
  const Dump plain = {.row_bytes = 400, .height = 200};
  const Dump with_gaps = {.row_bytes = 400, .height = 200, .stride = 416, .frame_size = 90001, .offset = 13};
  for (const Dump& dump : {plain, with_gaps}) {
    Parsing run(Source::kFile, cut(dump.bytes(5), 20000),
                join("format=rggb width=400 height=200 stride=", dump.stride, " frame-size=", dump.frame_size,
                     " offset=", dump.offset, " ! queue ! clbayer2rgb name=filter"));
    Buffers& frames = run.pipeline.collect("filter");
    const auto check_frames_from = [&](size_t first) {
      dump.check_frames(frames, first, 4 - first, dump.stride);
      for (const Owned<GstBuffer>& frame : frames) {
        const bool is_direct = gst_memory_is_type(gst_buffer_peek_memory(frame.get(), 0), "CLMemory");
        CHECK(is_direct || GST_BUFFER_OFFSET(frame.get()) == 0, GST_BUFFER_OFFSET(frame.get()));
      }
    };
    run.pipeline.play().check_one_warning({"cut short"});
    check_frames_from(0);

    CHECK(run.pipeline.set_state(GST_STATE_PAUSED));
    frames.clear();
    CHECK(gst_element_seek_simple(run.pipeline.get(), GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 2 * GST_SECOND / 25));
    CHECK(run.pipeline.run().errors.empty());
    check_frames_from(2);
  }
}

TEST(a_file_may_be_pulled_through_another_element) {
  const Dump dump = {.row_bytes = 400, .height = 200};
  const Input input(Source::kFile, dump.bytes(3));
  Pipeline pipeline(input.launch_line() +
                    " ! identity ! clbayerparse format=rggb width=400 height=200 ! clbayer2rgb name=filter ! fakesink");
  const Buffers& frames = pipeline.collect("filter");
  pipeline.run().check_clean();
  dump.check_frames(frames, 0, 3, 400);
}

TEST(stock_elements_show_the_same_picture_whatever_the_padding) {
  for (const char* chain : {"format=rggb ! bayer2rgb", "format=GRAY8 ! videoconvert ! video/x-raw,format=RGBA"}) {
    const auto picture = [&](size_t stride) {
      const Dump dump = {.row_bytes = 10, .height = 6, .stride = stride};
      Parsing run(Source::kFile, dump.bytes(1), join("width=10 height=6 stride=", stride, " ", chain));
      run.pipeline.run().check_clean();
      CHECK_EQ(run.frames.size(), 1);
      return bytes_of(run.frames[0].get());
    };
    const Bytes expected = picture(12);
    CHECK(picture(10) == expected);
    CHECK(picture(32) == expected);
  }
}

}  // namespace
}  // namespace gstcl::test
