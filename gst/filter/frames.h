// Where the rows of a frame lie in a GstBuffer, and pools of such buffers.
#pragma once

#include "gst/base/owned.h"
#include "gst/filter/stream.h"
#include "gst/filter/work.h"

namespace gstcl {

// A fault of one buffer, which a live stream survives.
struct ShortBuffer : Error {
  explicit ShortBuffer(const std::string& message) : Error(GST_STREAM_ERROR_FORMAT, message) {}
};

// Checks that the frame lies within the buffer. `stated_stride` is 0 unless the user gave one.
Layout input_layout(const Stream& stream, GstBuffer* buffer, size_t stated_stride);

// Answers an allocation query from upstream with a pool of device memory.
void offer_pool(GstElement* element, const ContextRef& context, GstQuery* query, size_t stated_stride);

// The buffers that an element pushes.
class OutputPool {
 public:
  OutputPool(GstElement* element, const Stream& stream, bool may_pad_rows);
  ~OutputPool() { gst_buffer_pool_set_active(pool_.get(), FALSE); }
  OutputPool(const OutputPool&) = delete;
  OutputPool& operator=(const OutputPool&) = delete;

  Owned<GstBuffer> acquire();
  [[nodiscard]] const Layout& layout() const { return layout_; }

  const bool may_pad_rows;

 private:
  Owned<GstBufferPool> pool_;
  Layout layout_;
};

}  // namespace gstcl
