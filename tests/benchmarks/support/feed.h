// The three ways in which frames can reach the first element.
#pragma once

#include <map>
#include <opencv2/core.hpp>
#include <vector>

#include "examples/support/stream.h"
#include "tests/benchmarks/support/formats.h"

namespace gstcl {

enum class Origin {
  kDevice,  // buffers of the offered pool, written once and so uploaded once
  kPool,    // buffers of the offered pool, mapped for writing each frame as by a camera
  kMalloc,  // ordinary memory
};

// A running stream with its source.
class Feed {
 public:
  Feed(const std::string& elements, Format format, std::vector<cv::Mat> frames, Origin origin, Ending ending);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  Owned<GstBuffer> next();
  void run(int frames);
  // Builds the programs, and uploads or fills every buffer.
  void warm_up() { run(static_cast<int>(frames_.size())); }
  // Makes the first frame the next; not for Origin::kPool, where the pool decides.
  void rewind() { turn_ = 0; }

  const cv::Mat& last_input() const { return frames_[last_]; }
  cv::Mat last_output() const;

  FrameStream stream;

 private:
  Owned<GstBuffer> acquire(const std::function<void(guint8* pixels)>& write) const;

  std::vector<cv::Mat> frames_;
  Owned<GstBufferPool> pool_;
  std::vector<Owned<GstBuffer>> ready_;
  std::map<const void*, size_t> frame_at_address_;
  size_t turn_ = 0, last_ = 0;
};

}  // namespace gstcl
