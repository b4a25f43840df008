#include "gst/filter/staging.h"

#include <cstring>

#include "gst/base/arithmetic.h"
#include "gst/base/workers.h"

namespace gstcl {
namespace {

constexpr size_t kRowAlignment = 16;
// One thread copies about 10 GB/s, a fifth of what a PCIe 5 link carries.
constexpr int kMaxCopyThreads = 6;
constexpr size_t kMinBytesPerThread = size_t{1} << 20;

// Kernels read whole, aligned words, and count bytes in 32 bits.
bool kernels_can_read(const Stream& stream, const Layout& layout, size_t block_size) {
  const size_t alignment = std::max(GST_VIDEO_INFO_COMP_PSTRIDE(&stream.in, 0), 4);
  for (int i = 0; i < layout.planes(); ++i) {
    const Plane& plane = layout[i];
    const size_t end =
        plane.offset + plane.stride * (plane.height - 1) + round_up<size_t>(stream.input_row_bytes(i), 4);
    if ((plane.offset | plane.stride) % alignment != 0 || end > block_size) return false;
  }
  return block_size <= G_MAXUINT;
}

// Part `part` of `parts`.
void copy_rows(const uint8_t* from, const Plane& source, uint8_t* to, const Plane& target, size_t row_bytes, int part,
               int parts) {
  const size_t first = source.height * part / parts, end = source.height * (part + 1) / parts;
  // One long copy is faster than many short ones.
  const size_t rows_at_once = source.stride == target.stride ? end - first : 1;
  for (size_t row = first; row < end; row += rows_at_once) {
    std::memcpy(to + target.offset + row * target.stride, from + source.offset + row * source.stride,
                (rows_at_once - 1) * target.stride + row_bytes);
  }
}

// A CPU device needs its cores for the kernels.
int copy_threads(const DeviceInfo& device, size_t bytes) {
  static const int available = std::clamp(static_cast<int>(g_get_num_processors()) / 2, 1, kMaxCopyThreads);
  return device.is_cpu ? 1 : std::clamp(static_cast<int>(bytes / kMinBytesPerThread), 1, available);
}

void in_parallel(int parts, const std::function<void(int)>& body) {
  static auto* const workers = new Workers(static_cast<int>(g_get_num_processors()));
  std::vector<std::future<void>> others;
  for (int part = 1; part < parts; ++part) others.push_back(workers->run([&body, part] { body(part); }));
  body(0);
  for (const std::future<void>& other : others) other.wait();
}

}  // namespace

Contents* resident_contents(const Stream& stream, GstBuffer* buffer) {
  Contents* contents = gst_buffer_n_memory(buffer) == 1 ? Contents::of(gst_buffer_peek_memory(buffer, 0)) : nullptr;
  return contents && contents->context()->device == stream.context->device ? contents : nullptr;
}

Image Staging::to_device(const Stream& stream, GstBuffer* buffer, Layout layout) {
  Contents* contents = resident_contents(stream, buffer);
  Image image{contents ? contents->block() : nullptr, layout};
  for (int i = 0; image.block && i < layout.planes(); ++i)
    image.layout[i].offset += gst_buffer_peek_memory(buffer, 0)->offset;
  if (!image.block || !kernels_can_read(stream, image.layout, image.block->size()))
    image = copy(stream, buffer, layout);
  image.block->start_upload();
  return image;
}

Image Staging::copy(const Stream& stream, GstBuffer* buffer, const Layout& layout) {
  Layout staged = layout;
  size_t size = 0;
  for (int i = 0; i < layout.planes(); ++i) {
    staged[i].offset = size;
    staged[i].stride = round_up(stream.input_row_bytes(i), kRowAlignment);
    size += staged[i].stride * staged[i].height;
  }
  if (!pool_ || pool_->block_size() != size) pool_ = std::make_shared<BlockPool>(stream.context, size);
  const BlockRef block = pool_->acquire_for_host();
  uint8_t* const target = block->begin_host_write();

  GstMapInfo map;
  const bool is_mapped = gst_buffer_map(buffer, &map, GST_MAP_READ);
  if (is_mapped) {
    const int parts = copy_threads(stream.context->device->info, size);
    in_parallel(parts, [&](int part) {
      for (int i = 0; i < layout.planes(); ++i) {
        copy_rows(map.data, layout[i], target, staged[i], stream.input_row_bytes(i), part, parts);
      }
    });
    gst_buffer_unmap(buffer, &map);
  }
  block->end_host_write();
  if (!is_mapped) {
    throw Error(GST_RESOURCE_ERROR_READ, join("Cannot map an input buffer of ", gst_buffer_get_size(buffer), " bytes"));
  }
  return {block, staged};
}

}  // namespace gstcl
