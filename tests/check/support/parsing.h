// Plays a dump through clbayerparse, from each kind of source.
#pragma once

#include <array>

#include "tests/check/support/dump.h"
#include "tests/check/support/pipe.h"

namespace gstcl::test {

enum class Source { kFile, kPushedFile, kPipe };
inline constexpr std::array kFileSources = {Source::kFile, Source::kPushedFile};
inline constexpr std::array kAllSources = {Source::kFile, Source::kPushedFile, Source::kPipe};
inline constexpr size_t kPipePiece = 96;

// The start of a launch line that serves these bytes.
class Input {
 public:
  Input(Source source, const Bytes& bytes) {
    if (source == Source::kPipe) {
      launch_line_ = join("fdsrc blocksize=", kPipePiece, " fd=", pipe_.emplace(bytes).read_end());
    } else {
      launch_line_ = join("filesrc blocksize=997 location=", dir_.write("dump.raw", bytes),
                          source == Source::kPushedFile ? " ! queue" : "");
    }
  }

  [[nodiscard]] const std::string& launch_line() const { return launch_line_; }

 private:
  TempDir dir_;
  std::optional<Pipe> pipe_;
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

inline const Dump kPlain = {.row_bytes = 24, .height = 10};
inline constexpr const char* kPlainSettings = "format=bggr12le width=12 height=10";

inline Bytes cut(Bytes bytes, size_t missing) {
  bytes.resize(bytes.size() - missing);
  return bytes;
}

}  // namespace gstcl::test
