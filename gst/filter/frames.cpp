#include "gst/filter/frames.h"

#include "gst/cl/pool.h"

namespace gstcl {
namespace {

std::string frame_name(const Stream& stream) {
  return join(stream.in.width, "x", stream.in.height, " ", stream.sensor ? stream.sensor->name : stream.in.finfo->name);
}

size_t sensor_stride(const Stream& stream, size_t size) {
  const size_t row_bytes = stream.input_row_bytes(0), unpadded = row_bytes * stream.in.height;
  if (size < unpadded) return row_bytes;
  if (const std::optional<size_t> stride = raw::stride_from_size(row_bytes, stream.in.height, size)) return *stride;
  // It may as well be a padded frame cut short.
  throw ShortBuffer(join("A buffer of ", size, " bytes fits no usual row padding of a ", frame_name(stream), " frame (",
                         unpadded, " bytes unpadded): set stride to the bytes per row"));
}

Layout layout_without_meta(const Stream& stream, size_t size) {
  Layout usual = Layout::of(stream.in), unpadded = usual;
  size_t end = 0;
  for (int i = 0; i < unpadded.planes(); ++i) {
    unpadded[i].offset = end;
    unpadded[i].stride = stream.input_row_bytes(i);
    end += unpadded[i].stride * unpadded[i].height;
  }
  if (stream.sensor) usual.stride = sensor_stride(stream, size);
  return size == end ? unpadded : usual;
}

}  // namespace

Layout input_layout(const Stream& stream, GstBuffer* buffer, size_t stated_stride) {
  const size_t size = gst_buffer_get_size(buffer);
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  if (meta && (meta->n_planes == 0 || (stream.sensor && meta->stride[0] <= 0))) meta = nullptr;
  // Only a stride that was stated can be trusted when the last row lacks its padding.
  const bool is_stated = meta || stated_stride;
  Layout layout = is_stated ? Layout::of(stream.in) : layout_without_meta(stream, size);

  for (int i = 0; i < layout.planes(); ++i) {
    Plane& plane = layout[i];
    const size_t row_bytes = stream.input_row_bytes(i);
    const auto stride = static_cast<int64_t>(stated_stride ? stated_stride : meta ? meta->stride[i] : plane.stride);
    if (stride < static_cast<int64_t>(row_bytes)) {
      throw Error(GST_STREAM_ERROR_FORMAT, join("A stride of ", stride, " is less than the ", row_bytes,
                                                " bytes in a row of a ", frame_name(stream), " frame"));
    }
    plane.stride = stride;
    if (meta) plane.offset = meta->offset[i];
    const size_t needed = plane.stride * (plane.height - 1) + (is_stated ? row_bytes : plane.stride);
    if (plane.offset > size || size - plane.offset < needed) {
      throw ShortBuffer(
          join("A buffer of ", size, " bytes is too short for a ", frame_name(stream), " frame, which needs ",
               is_stated || stream.sensor ? plane.offset + needed : stream.in.size, " at a stride of ", layout.stride));
    }
  }
  return layout;
}

void offer_pool(GstElement* element, const ContextRef& context, GstQuery* query, size_t stated_stride) {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  GstVideoInfo info;
  if (!caps) return;
  const std::optional<raw::Format> sensor = sensor_format(caps);
  if ((sensor && !sensor->is_bayer) || !gst_video_info_from_caps(&info, caps)) return;

  size_t size = info.size;
  if (sensor) {
    // GstVideoInfo knows no planes for Bayer caps, so a source could only attach a useless meta.
    size = std::max(stated_stride, GST_ROUND_UP_4(sensor->row_bytes(info.width))) * info.height;
  } else {
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  }
  // Its buffers could never be mapped, and not every source checks that.
  if (size > std::min<size_t>(G_MAXUINT, context->device->info.max_allocation)) return;

  Owned<GstBufferPool> pool;
  if (needs_pool) {
    pool = new_buffer_pool(context, element);
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    gst_buffer_pool_config_set_params(config, caps, size, 0, 0);
    if (!gst_buffer_pool_set_config(pool.get(), config)) return;
  }
  gst_query_add_allocation_pool(query, pool.get(), size, 0, 0);
}

OutputPool::OutputPool(GstElement* element, const Stream& stream, bool may_pad_rows)
    : may_pad_rows(may_pad_rows), pool_(new_buffer_pool(stream.context, element)) {
  GstVideoInfo info = stream.out;
  GstVideoAlignment alignment;
  gst_video_alignment_reset(&alignment);
  // A GPU stores four pixels at once only in rows aligned to that.
  if (may_pad_rows && stream.planes.size() == 1 && stream.planes[0].bytes() % 2 == 0) alignment.stride_align[0] = 15;
  gst_video_info_align(&info, &alignment);
  layout_ = Layout::of(info);

  const Owned<GstCaps> caps(gst_video_info_to_caps(&stream.out));
  GstStructure* config = gst_buffer_pool_get_config(pool_.get());
  gst_buffer_pool_config_set_params(config, caps.get(), info.size, 0, 0);
  GstAllocationParams params{};
  params.align = alignment.stride_align[0];
  gst_buffer_pool_config_set_allocator(config, nullptr, &params);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment(config, &alignment);
  if (!gst_buffer_pool_set_config(pool_.get(), config) || !gst_buffer_pool_set_active(pool_.get(), TRUE)) {
    throw Error(GST_RESOURCE_ERROR_NO_SPACE_LEFT, join("GStreamer cannot pool frames of ", info.size, " bytes"));
  }
}

Owned<GstBuffer> OutputPool::acquire() {
  GstBuffer* buffer = nullptr;
  const GstFlowReturn flow = gst_buffer_pool_acquire_buffer(pool_.get(), &buffer, nullptr);
  if (flow != GST_FLOW_OK) throw Error(GST_RESOURCE_ERROR_FAILED, join("No output buffer: ", gst_flow_get_name(flow)));
  return Owned<GstBuffer>(buffer);
}

}  // namespace gstcl
