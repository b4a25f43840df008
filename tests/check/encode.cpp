// A dump becomes a video file with every frame and the right duration. Needs x264enc, vp8enc and their muxers.

#include "tests/check/support/filtering.h"
#include "tests/check/support/pipe.h"

namespace gstcl::test {
namespace {

constexpr int kFrames = 60;

struct Container {
  const char *writer, *reader, *format;
};

constexpr Container kContainers[] = {{"x264enc speed-preset=ultrafast name=encoder ! mp4mux", "qtdemux", "NV12"},
                                     {"vp8enc deadline=1 name=encoder ! webmmux", "matroskademux", "I420"}};

std::vector<Mosaic> sixty_frames() { return footage(kFrames, "bggr12le", {96, 64}); }

// Returns the format that the encoder was given.
std::string check_video(const std::string& source, const std::string& converter, const Container& container) {
  const Case label(container.writer);
  const TempDir dir;
  const std::string location = "location=\"" + dir.path("video") + '"';
  Pipeline writer(join(source, " ! clbayer2rgb ! ", kTone, " ! ", kRemap, " ! ", kBlur, " ! ", converter, " ! ",
                       container.writer, " ! filesink ", location));
  writer.play().check_clean();
  const Owned<GstCaps> encoded = caps_into(writer.element("encoder"));
  writer.set_state(GST_STATE_NULL);

  Pipeline reader(join("filesrc ", location, " ! ", container.reader, " ! fakesink name=sink"));
  const Buffers& frames = reader.collect("sink");
  reader.play().check_clean();
  CHECK_EQ(frames.size(), kFrames);
  gint64 duration = 0;
  CHECK(gst_element_query_duration(reader.get(), GST_FORMAT_TIME, &duration));
  CHECK_EQ(duration, kFrames * GST_SECOND / 25);
  return gst_structure_get_string(gst_caps_get_structure(encoded.get(), 0), "format");
}

TEST(from_a_file_through_clconvert_is_8_bit_420_with_no_caps_written) {
  TempDir dir;
  for (const Container& container : kContainers) {
    CHECK_EQ(check_video(dump_source(dir, sixty_frames()), "clconvert", container), container.format);
  }
}

TEST(from_a_pipe_through_videoconvert) {
  const std::vector<Mosaic> frames = sixty_frames();
  for (const Container& container : kContainers) {
    const Pipe pipe(dump_of(frames));
    check_video(join("fdsrc fd=", pipe.read_end(), " ! ", parser_for(frames[0])),
                "videoconvert ! video/x-raw,format=I420", container);
  }
}

}  // namespace
}  // namespace gstcl::test
