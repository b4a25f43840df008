// Pushes frames through elements from the caller's thread, at less cost per frame than appsrc.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

#include "common/pipeline.h"

namespace gstcl {

enum class Ending {
  kDiscard,  // a sink that never looks, so frames stay on the device
  kRead,     // a queue and a sink that maps every frame
};

class FrameStream {
 public:
  FrameStream(const std::string& elements, Ending ending);
  FrameStream(const FrameStream&) = delete;
  FrameStream& operator=(const FrameStream&) = delete;
  ~FrameStream();

  const Pipeline& pipeline() const { return pipeline_; }

  void start(GstCaps* caps);
  // The first element's pool, active, with `count` buffers that it hands out in turn.
  Owned<GstBufferPool> offered_pool(size_t buffer_size, size_t count) const;

  void push(Owned<GstBuffer> buffer);
  // Pushes `frames` buffers from `next`, keeps the last result, and returns once EOS has reached the sink.
  void run(int frames, const std::function<Owned<GstBuffer>()>& next);
  Owned<GstSample> last_output() const;

  // Called on the sink's thread, after the map if there is one.
  std::function<void(GstBuffer*)> on_output;

 private:
  void receive(GstBuffer* buffer);
  void open_segment();

  Pipeline pipeline_;
  Ending ending_;
  Owned<GstPad> source_, sink_;
  Owned<GstBuffer> kept_;
  int64_t pushed_ = 0, received_ = 0;
  std::atomic<int64_t> frame_to_keep_ = -1;
  bool ended_ = false;
};

}  // namespace gstcl
