// Sensor dumps in which every frame, row and byte can be told from its neighbours.
#pragma once

#include <gst/video/video.h>

#include "tests/check/support/check.h"
#include "tests/check/support/pipeline.h"

namespace gstcl::test {

struct Dump {
  size_t row_bytes;
  size_t height;
  size_t stride = row_bytes;
  size_t frame_size = stride * height;
  size_t offset = 0;

  static uint8_t sample(size_t frame, size_t x, size_t y) { return (37 * frame + 11 * y + x) % 251; }

  // Everything but the samples is 255.
  [[nodiscard]] Bytes bytes(size_t frames) const {
    Bytes all(offset + frames * frame_size, 255);
    for (size_t frame = 0; frame < frames; ++frame) {
      for (size_t y = 0; y < height; ++y) {
        uint8_t* row = &all[offset + frame * frame_size + y * stride];
        for (size_t x = 0; x < row_bytes; ++x) row[x] = sample(frame, x, y);
      }
    }
    return all;
  }

  // `buffer` is that frame, with rows `output_stride` apart and a GstVideoMeta that says so.
  void check_frame(GstBuffer* buffer, size_t frame, size_t output_stride) const {
    const Case label("frame ", frame);
    const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
    CHECK(meta != nullptr);
    CHECK_EQ(meta->n_planes, 1);
    CHECK_EQ(meta->offset[0], 0);
    CHECK_EQ(meta->stride[0], output_stride);
    const Bytes actual = bytes_of(buffer);
    CHECK_EQ(actual.size(), output_stride * height);
    for (size_t y = 0; y < height; ++y) {
      for (size_t x = 0; x < row_bytes; ++x) CHECK(actual[y * output_stride + x] == sample(frame, x, y), x, ",", y);
    }
  }

  void check_frames(const Buffers& buffers, size_t first, size_t count, size_t output_stride) const {
    CHECK_EQ(buffers.size(), count);
    for (size_t i = 0; i < count; ++i) check_frame(buffers[i].get(), first + i, output_stride);
  }
};

}  // namespace gstcl::test
