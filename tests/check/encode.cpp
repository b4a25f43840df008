// A dump becomes a video file with every frame and the right duration. Needs x264enc, vp8enc and their muxers.
#include <glib-unix.h>

#include <csignal>
#include <thread>

#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

constexpr int kFrames = 60;

struct Container {
  const char *writer, *reader;
};

constexpr Container kContainers[] = {{"x264enc speed-preset=ultrafast ! mp4mux", "qtdemux"},
                                     {"vp8enc deadline=1 ! webmmux", "matroskademux"}};

// A pipe that a thread fills and then closes.
class Pipe {
 public:
  explicit Pipe(Bytes contents) {
    std::signal(SIGPIPE, SIG_IGN);
    CHECK(g_unix_open_pipe(ends_, FD_CLOEXEC, nullptr));
    writer_ = std::jthread([contents = std::move(contents), end = ends_[1]] {
      FILE* stream = fdopen(end, "w");
      std::fwrite(contents.data(), 1, contents.size(), stream);
      std::fclose(stream);
    });
  }
  ~Pipe() { close(ends_[0]); }

  [[nodiscard]] int read_end() const { return ends_[0]; }

 private:
  int ends_[2] = {};
  std::jthread writer_;
};

std::vector<Mosaic> sixty_frames() { return footage(kFrames, "bggr12le", {96, 64}); }

void check_video(const std::string& source, const Container& container) {
  const Case label(container.writer);
  const TempDir dir;
  const std::string location = "location=\"" + dir.path("video") + '"';
  Pipeline(join(source, " ! clbayer2rgb ! ", kTone, " ! ", kRemap, " ! ", kBlur,
                " ! videoconvert ! video/x-raw,format=I420 ! ", container.writer, " ! filesink ", location))
      .run()
      .check_clean();

  Pipeline reader(join("filesrc ", location, " ! ", container.reader, " ! fakesink name=sink"));
  const Buffers& frames = reader.collect("sink");
  reader.play().check_clean();
  CHECK_EQ(frames.size(), kFrames);
  gint64 duration = 0;
  CHECK(gst_element_query_duration(reader.get(), GST_FORMAT_TIME, &duration));
  CHECK_EQ(duration, kFrames * GST_SECOND / 25);
}

TEST(from_a_file) {
  TempDir dir;
  for (const Container& container : kContainers) check_video(dump_source(dir, sixty_frames()), container);
}

TEST(from_a_pipe) {
  const std::vector<Mosaic> frames = sixty_frames();
  for (const Container& container : kContainers) {
    const Pipe pipe(dump_of(frames));
    check_video(join("fdsrc fd=", pipe.read_end(), " ! ", parser_for(frames[0])), container);
  }
}

}  // namespace
}  // namespace gstcl::test
