#include "tests/benchmarks/support/feed.h"

#include <cstring>

#include "examples/support/picture.h"
#include "tests/benchmarks/support/frame.h"

namespace gstcl {

Feed::Feed(const std::string& elements, Format format, std::vector<cv::Mat> frames, Origin origin, Ending ending)
    : stream(elements, ending), frames_(std::move(frames)) {
  stream.start(frame_caps(format_name(format), frames_.front().size()).get());
  if (origin != Origin::kMalloc) pool_ = stream.offered_pool(bytes_of(frames_.front()).size(), frames_.size());
  if (origin == Origin::kPool) return;
  for (const cv::Mat& frame : frames_) {
    const auto fill = [&](guint8* pixels) { std::memcpy(pixels, frame.data, bytes_of(frame).size()); };
    ready_.push_back(origin == Origin::kDevice ? acquire(fill) : buffer_of(frame));
  }
}

Feed::~Feed() {
  if (pool_) gst_buffer_pool_set_active(pool_.get(), FALSE);
}

Owned<GstBuffer> Feed::acquire(const std::function<void(guint8* pixels)>& write) const {
  GstBuffer* buffer = nullptr;
  GstMapInfo map;
  if (gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr) != GST_FLOW_OK ||
      !gst_buffer_map(buffer, &map, GST_MAP_WRITE)) {
    stream.pipeline().fail("The pool gave no buffer to write to");
  }
  write(map.data);
  gst_buffer_unmap(buffer, &map);
  return Owned<GstBuffer>(buffer);
}

Owned<GstBuffer> Feed::next() {
  if (!ready_.empty()) {
    last_ = turn_++ % ready_.size();
    return Owned<GstBuffer>(gst_buffer_ref(ready_[last_].get()));
  }
  // A camera's DMA costs no CPU time, so an address keeps the frame that it was first given.
  return acquire([&](guint8* pixels) {
    const auto [entry, is_new] = frame_at_address_.try_emplace(pixels, frame_at_address_.size() % frames_.size());
    last_ = entry->second;
    const std::string_view bytes = bytes_of(last_input());
    constexpr size_t kProofOfContents = 64;
    if (is_new || std::memcmp(pixels, bytes.data(), kProofOfContents) != 0)
      std::memcpy(pixels, bytes.data(), bytes.size());
  });
}

void Feed::run(int frames) {
  stream.run(frames, [this] { return next(); });
}

cv::Mat Feed::last_output() const { return picture_of(stream.last_output().get()); }

}  // namespace gstcl
