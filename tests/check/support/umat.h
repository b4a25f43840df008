// What the tests of gstcl-opencv.h need: a chain that shares its context with OpenCV, and pixels on either side.
#pragma once

#include <gst/cl/gstcl-opencv.h>

#include "tests/check/support/filtering.h"

namespace gstcl::test {

// A running chain whose context OpenCV uses.
struct SharedChain {
  explicit SharedChain(const std::string& chain) : harness(chain) {
    // The soname of this executable, so that OpenCV's calls are counted too.
    g_setenv("OPENCV_OPENCL_RUNTIME", "gst-cl-check", TRUE);
    g_setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", TRUE);
    context = opencv::use_context_of(harness.get()->element);
  }

  [[nodiscard]] Owned<GstBuffer> on_device(GstBuffer* buffer) const {
    const Bytes bytes = bytes_of(buffer);
    Owned<GstBuffer> copy(gst_cl_context_new_buffer(context.get(), bytes.size(), nullptr));
    gst_buffer_fill(copy.get(), 0, bytes.data(), bytes.size());
    if (GstVideoMeta* meta = gst_buffer_get_video_meta(buffer)) {
      gst_buffer_add_video_meta_full(copy.get(), meta->flags, meta->format, meta->width, meta->height, meta->n_planes,
                                     meta->offset, meta->stride);
    }
    return copy;
  }

  Owned<GstBuffer> process(cv::UMat&& pixels, const GstCaps* caps) {
    return harness.process(Owned<GstBuffer>(opencv::to_buffer(context.get(), std::move(pixels), caps).release()));
  }

  Harness harness;
  opencv::Ref<GstCLContext> context;
};

inline cv::Mat random_mat(Size size, int type) {
  cv::Mat pixels(size.height, size.width, type);
  cv::randu(pixels, 0, CV_MAT_DEPTH(type) == CV_8U ? 256 : 65536);
  return pixels;
}

inline cv::UMat uploaded(const cv::Mat& pixels) {
  cv::UMat copy;
  pixels.copyTo(copy);
  return copy;
}

// Through GStreamer's own mapping.
inline cv::Mat plane_of(GstBuffer* buffer, const GstCaps* caps, int plane = 0) {
  GstVideoInfo info;
  GstVideoFrame frame;
  CHECK(gst_video_info_from_caps(&info, caps) && gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ));
  const int bytes = GST_VIDEO_INFO_COMP_PSTRIDE(&info, plane), width = GST_VIDEO_INFO_COMP_WIDTH(&info, plane);
  cv::Mat pixels(GST_VIDEO_INFO_COMP_HEIGHT(&info, plane),
                 info.finfo->format == GST_VIDEO_FORMAT_YUY2 ? GST_ROUND_UP_2(width) : width,
                 info.finfo->bits > 8 ? CV_16UC(bytes / 2) : CV_8UC(bytes));
  cv::Mat(pixels.rows, pixels.cols * bytes, CV_8U, frame.data[plane], frame.info.stride[plane])
      .copyTo(cv::Mat(pixels.rows, pixels.cols * bytes, CV_8U, pixels.data));
  gst_video_frame_unmap(&frame);
  return pixels;
}

inline void check_pixels(cv::InputArray actual, cv::InputArray expected) {
  cv::Mat found, wanted;
  actual.copyTo(found);
  expected.copyTo(wanted);
  CHECK(found.size() == wanted.size() && found.type() == wanted.type(), found.size(), " of type ", found.type());
  CHECK_EQ(cv::norm(found, wanted, cv::NORM_INF), 0);
}

}  // namespace gstcl::test
