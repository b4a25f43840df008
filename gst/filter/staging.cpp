#include "gst/filter/staging.h"

#include <cstring>

#include "gst/base/arithmetic.h"
#include "gst/base/workers.h"
#include "gst/filter/frames.h"

namespace gstcl {
namespace {

constexpr size_t kRowAlignment = 16;
// One thread copies about 10 GB/s, a fifth of what a PCIe 5 link carries.
constexpr int kMaxCopyThreads = 6;
constexpr size_t kMinBytesPerThread = size_t{1} << 20;

// Kernels read whole, aligned words, and count bytes in 32 bits.
bool kernels_can_read(const Stream& stream, const Layout& layout, size_t block_size) {
  const size_t end = layout.offset + layout.stride * (layout.height - 1) + round_up<size_t>(input_row_bytes(stream), 4);
  return (layout.offset | layout.stride) % 4 == 0 && end <= block_size && block_size <= G_MAXUINT;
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
  if (image.block) image.layout.offset += gst_buffer_peek_memory(buffer, 0)->offset;
  if (!image.block || !kernels_can_read(stream, image.layout, image.block->size()))
    image = copy(stream, buffer, layout);
  image.block->start_upload();
  return image;
}

Image Staging::copy(const Stream& stream, GstBuffer* buffer, const Layout& layout) {
  const size_t row_bytes = input_row_bytes(stream), stride = round_up(row_bytes, kRowAlignment);
  const size_t size = stride * layout.height;
  if (!pool_ || pool_->block_size() != size) pool_ = std::make_shared<BlockPool>(stream.context, size);
  const BlockRef block = pool_->acquire_for_host();
  uint8_t* const target = block->begin_host_write();

  GstMapInfo map;
  const bool is_mapped = gst_buffer_map(buffer, &map, GST_MAP_READ);
  if (is_mapped) {
    const int parts = copy_threads(stream.context->device->info, size);
    in_parallel(parts, [&](int part) {
      const size_t first = layout.height * part / parts, end = layout.height * (part + 1) / parts;
      // One long copy is faster than many short ones.
      const size_t rows_at_once = layout.stride == stride ? end - first : 1;
      for (size_t row = first; row < end; row += rows_at_once) {
        std::memcpy(target + row * stride, map.data + layout.offset + row * layout.stride,
                    (rows_at_once - 1) * stride + row_bytes);
      }
    });
    gst_buffer_unmap(buffer, &map);
  }
  block->end_host_write();
  if (!is_mapped) {
    throw Error(GST_RESOURCE_ERROR_READ, join("Cannot map an input buffer of ", gst_buffer_get_size(buffer), " bytes"));
  }
  return {block, {0, stride, layout.width, layout.height}};
}

}  // namespace gstcl
