// clconvert beside videoconvertscale, with a thread for each core.
#include <gst/video/video.h>

#include <cmath>

#include "examples/support/timing.h"
#include "gst/base/error.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

constexpr size_t kFrames = 4;

struct Conversion {
  GstVideoFormat from, to;
  double scale = 1;
};

constexpr Conversion kConversions[] = {
    {GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_NV12},          {GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_I420},
    {GST_VIDEO_FORMAT_RGBA64_LE, GST_VIDEO_FORMAT_NV12},     {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_RGBx},
    {GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_BGRx},          {GST_VIDEO_FORMAT_YUY2, GST_VIDEO_FORMAT_NV12},
    {GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_BGRx},           {GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_RGBx, 2 / 3.0},
    {GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_RGBx, 4 / 3.0}, {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_NV12, 2 / 3.0},
    {GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_NV12, 0.5},     {GST_VIDEO_FORMAT_NV12, GST_VIDEO_FORMAT_RGB, 1 / 3.0},
};

GstVideoInfo frames_of(GstVideoFormat format, cv::Size size) {
  GstVideoInfo info;
  gst_video_info_set_format(&info, format, size.width, size.height);
  // The defaults change with the size.
  if (GST_VIDEO_INFO_IS_YUV(&info)) {
    gst_video_colorimetry_from_string(&info.colorimetry, GST_VIDEO_COLORIMETRY_BT709);
    info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  }
  return info;
}

// Smooth, so that different filters give the same picture.
double wave(int component, double x, double y) { return 128 + 30 * std::sin((x + y) / 50 + component); }

// A 16-bit sample gets its byte twice.
void draw_waves(GstBuffer* buffer, GstVideoInfo info) {
  GstVideoFrame frame;
  if (!gst_video_frame_map(&frame, &info, buffer, GST_MAP_WRITE)) throw std::runtime_error("Cannot map a frame");
  for (int c = 0; c < static_cast<int>(GST_VIDEO_FRAME_N_COMPONENTS(&frame)); ++c) {
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&frame, c); ++y) {
      guint8* at = GST_VIDEO_FRAME_COMP_DATA(&frame, c) + ptrdiff_t{y} * GST_VIDEO_FRAME_COMP_STRIDE(&frame, c);
      for (int x = 0; x < GST_VIDEO_FRAME_COMP_WIDTH(&frame, c); ++x, at += GST_VIDEO_FRAME_COMP_PSTRIDE(&frame, c))
        std::fill_n(at, GST_VIDEO_FRAME_COMP_DEPTH(&frame, c) / 8, std::lround(wave(c, x, y)));
    }
  }
  gst_video_frame_unmap(&frame);
}

cv::Mat first_plane(GstBuffer* buffer, GstVideoInfo info) {
  GstVideoFrame frame;
  if (!gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ)) throw std::runtime_error("Cannot map a frame");
  cv::Mat plane = cv::Mat(info.height, info.width, CV_8UC(GST_VIDEO_FRAME_COMP_PSTRIDE(&frame, 0)), frame.data[0],
                          frame.info.stride[0])
                      .clone();
  gst_video_frame_unmap(&frame);
  return plane;
}

// What the waves of a 4:2:0 frame are in RGB. videoconvertscale is too far from that to serve as the reference.
cv::Mat waves_in_rgb(const GstVideoInfo& in, const GstVideoInfo& out) {
  cv::Mat picture = cv::Mat::zeros(out.height, out.width, CV_8UC(GST_VIDEO_INFO_COMP_PSTRIDE(&out, 0)));
  for (int row = 0; row < out.height; ++row) {
    for (int column = 0; column < out.width; ++column) {
      const double x = (column + 0.5) * in.width / out.width - 0.5, y = (row + 0.5) * in.height / out.height - 0.5;
      const auto chroma = [&](int component) { return (wave(component, x / 2, (y - 0.5) / 2) - 128) / 224; };
      const double luma = (wave(0, x, y) - 16) / 219, u = chroma(1), v = chroma(2);
      const cv::Vec3d rgb(luma + 1.5748 * v, luma - 0.1873 * u - 0.4681 * v, luma + 1.8556 * u);
      for (int c = 0; c < 3; ++c)
        picture.ptr(row, column)[GST_VIDEO_INFO_COMP_POFFSET(&out, c)] = cv::saturate_cast<uchar>(255 * rgb[c]);
    }
  }
  return picture;
}

struct Result {
  double ms;
  cv::Mat picture;
};

Result measure(const std::string& element, const GstVideoInfo& in, const GstVideoInfo& out, double seconds) {
  const Owned<GstCaps> in_caps(gst_video_info_to_caps(&in)), out_caps(gst_video_info_to_caps(&out));
  FrameStream stream(element + " ! capsfilter name=wanted", Ending::kRead);
  g_object_set(stream.pipeline().element("wanted").get(), "caps", out_caps.get(), nullptr);
  stream.start(in_caps.get());
  const Owned<GstBufferPool> pool = stream.offered_pool(in.size, kFrames);
  std::array<Owned<GstBuffer>, kFrames> frames;
  for (Owned<GstBuffer>& frame : frames) {
    GstBuffer* buffer = nullptr;
    gst_buffer_pool_acquire_buffer(pool.get(), &buffer, nullptr);
    frame.reset(buffer);
    draw_waves(buffer, in);
  }
  size_t turn = 0;
  const auto next = [&] { return Owned<GstBuffer>(gst_buffer_ref(frames.at(turn++ % kFrames).get())); };
  const double ms = ms_per_frame(seconds, [&](int count) { stream.run(count, next); });
  gst_buffer_pool_set_active(pool.get(), FALSE);
  return {ms, first_plane(gst_sample_get_buffer(stream.last_output().get()), out)};
}

}  // namespace

void section::convert(Bench& bench) {
  const guint threads = bench.on_cpu ? bench.device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() : g_get_num_processors();
  // Its default method takes two taps at any scale, and so aliases; bilinear2 is clconvert's filter.
  const std::string stock_element = join("videoconvertscale method=bilinear2 n-threads=", threads);
  Table table(join("clconvert from its pool to the host, ms per frame, beside ", stock_element),
              {"conversion", "ms", "stock", "ahead", "error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd})) {
    for (const auto& [from, to, scale] : kConversions) {
      const cv::Size scaled(cvRound(size.width * scale), cvRound(size.height * scale));
      const GstVideoInfo in = frames_of(from, size), out = frames_of(to, scaled);
      const std::string name =
          join(text_of(size), ' ', in.finfo->name, " to ", scale == 1 ? "" : text_of(scaled) + ' ', out.finfo->name);
      if (name.find(bench.options.only) == std::string::npos) continue;
      const Result ours = measure("clconvert", in, out, bench.seconds);
      if (!bench.options.peers) {
        table.add({name, number(ours.ms), "-", "-", "-"});
        continue;
      }
      const Result stock = measure(stock_element, in, out, bench.seconds);
      const cv::Mat expected =
          GST_VIDEO_INFO_IS_YUV(&in) && GST_VIDEO_INFO_IS_RGB(&out) ? waves_in_rgb(in, out) : stock.picture;
      table.add({name, number(ours.ms), number(stock.ms), times(stock.ms, ours.ms),
                 bench.checker.compare(ours.picture, expected)});
    }
  }
  table.print();
}

}  // namespace gstcl
