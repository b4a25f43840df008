#include "gst/filter/frames.h"

#include "gst/cl/pool.h"

namespace gstcl {
namespace {

std::string frame_name(const Stream& stream) {
  return join(stream.in.width, "x", stream.in.height, " ", stream.bayer ? stream.bayer->name : stream.in.finfo->name);
}

size_t stride_without_meta(const Stream& stream, size_t size) {
  const size_t row_bytes = input_row_bytes(stream), unpadded = row_bytes * stream.in.height;
  if (!stream.bayer) return size == unpadded ? row_bytes : stream.in.stride[0];
  if (size < unpadded) return row_bytes;
  if (const std::optional<size_t> stride = raw::stride_from_size(row_bytes, stream.in.height, size)) return *stride;
  // It may as well be a padded frame cut short.
  throw ShortBuffer(join("A buffer of ", size, " bytes fits no usual row padding of a ", frame_name(stream), " frame (",
                         unpadded, " bytes unpadded): set stride to the bytes per row"));
}

}  // namespace

size_t input_row_bytes(const Stream& stream) {
  return stream.bayer ? stream.bayer->row_bytes(stream.in.width)
                      : static_cast<size_t>(stream.in.width) * GST_VIDEO_INFO_COMP_PSTRIDE(&stream.in, 0);
}

Layout default_layout(const GstVideoInfo& info) {
  return {info.offset[0], static_cast<size_t>(info.stride[0]), info.width, info.height};
}

Layout input_layout(const Stream& stream, GstBuffer* buffer, size_t stated_stride) {
  const size_t size = gst_buffer_get_size(buffer), row_bytes = input_row_bytes(stream);
  const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
  const bool has_plane = meta && meta->n_planes > 0 && meta->stride[0] > 0;
  if (meta && !has_plane && !stream.bayer) {
    throw Error(GST_STREAM_ERROR_FORMAT,
                join("A GstVideoMeta with a stride of ", meta->stride[0], " is not supported"));
  }

  Layout layout{has_plane ? meta->offset[0] : 0, stated_stride, stream.in.width, stream.in.height};
  if (!stated_stride) layout.stride = has_plane ? meta->stride[0] : stride_without_meta(stream, size);
  if (layout.stride < row_bytes) {
    throw Error(GST_STREAM_ERROR_FORMAT, join("A stride of ", layout.stride, " is less than the ", row_bytes,
                                              " bytes in a row of a ", frame_name(stream), " frame"));
  }
  // Only a stride that was stated can be trusted when the last row lacks its padding.
  const size_t last_row = stated_stride || has_plane ? row_bytes : layout.stride;
  const size_t needed = layout.stride * (layout.height - 1) + last_row;
  if (layout.offset > size || size - layout.offset < needed) {
    throw ShortBuffer(join("A buffer of ", size, " bytes is too short for a ", frame_name(stream),
                           " frame, which needs ", layout.offset + needed, " at a stride of ", layout.stride));
  }
  return layout;
}

void offer_pool(const ContextRef& context, GstQuery* query, size_t stated_stride) {
  GstCaps* caps = nullptr;
  gboolean needs_pool = FALSE;
  gst_query_parse_allocation(query, &caps, &needs_pool);
  GstVideoInfo info;
  if (!caps || !gst_video_info_from_caps(&info, caps)) return;

  size_t size = info.size;
  if (const std::optional<raw::Format> bayer = bayer_format(caps)) {
    // GstVideoInfo knows no planes for Bayer caps, so a source could only attach a useless meta.
    size = std::max(stated_stride, GST_ROUND_UP_4(bayer->row_bytes(info.width))) * info.height;
  } else {
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
  }
  if (size > G_MAXUINT) return;

  Owned<GstBufferPool> pool;
  if (needs_pool) {
    pool = new_buffer_pool(context);
    GstStructure* config = gst_buffer_pool_get_config(pool.get());
    gst_buffer_pool_config_set_params(config, caps, size, 0, 0);
    if (!gst_buffer_pool_set_config(pool.get(), config)) return;
  }
  gst_query_add_allocation_pool(query, pool.get(), size, 0, 0);
}

OutputPool::OutputPool(const Stream& stream, bool may_pad_rows)
    : may_pad_rows(may_pad_rows), pool_(new_buffer_pool(stream.context)) {
  GstVideoInfo info = stream.out;
  GstVideoAlignment alignment;
  gst_video_alignment_reset(&alignment);
  // A GPU stores four pixels at once only in rows aligned to that.
  if (may_pad_rows && stream.format.bytes() == 4) alignment.stride_align[0] = 15;
  gst_video_info_align(&info, &alignment);
  layout_ = default_layout(info);

  const Owned<GstCaps> caps(gst_video_info_to_caps(&stream.out));
  GstStructure* config = gst_buffer_pool_get_config(pool_.get());
  gst_buffer_pool_config_set_params(config, caps.get(), info.size, 0, 0);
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
