#include "tests/benchmarks/peers/video_converter.h"

#include <array>

namespace gstcl {
namespace {

GstVideoFrame video_frame(const GstVideoInfo& info, const Frame& frame) {
  GstVideoFrame mapped{};
  mapped.info = info;
  for (size_t i = 0; i < frame.planes.size(); ++i) mapped.data[i] = frame.planes[i].data;
  return mapped;
}

}  // namespace

Way video_converter(const Frame& in, const Frame& out, Interpolation interpolation) {
  // With no limit on the taps, unlike videoconvertscale's default method, which aliases.
  constexpr std::array kMethods = {GST_VIDEO_RESAMPLER_METHOD_NEAREST, GST_VIDEO_RESAMPLER_METHOD_LINEAR,
                                   GST_VIDEO_RESAMPLER_METHOD_CUBIC, GST_VIDEO_RESAMPLER_METHOD_LANCZOS};
  GstStructure* options =
      gst_structure_new("options", GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD,
                        kMethods.at(static_cast<size_t>(interpolation)), GST_VIDEO_CONVERTER_OPT_DITHER_METHOD,
                        GST_TYPE_VIDEO_DITHER_METHOD, GST_VIDEO_DITHER_NONE, GST_VIDEO_CONVERTER_OPT_THREADS,
                        G_TYPE_UINT, cv::getNumThreads(), nullptr);
  const GstVideoInfo in_info = in.video_info(), out_info = out.video_info();
  const std::shared_ptr<GstVideoConverter> converter(gst_video_converter_new(&in_info, &out_info, options),
                                                     gst_video_converter_free);
  return {"videoconvertscale", [=](const Frame& from, const Frame& to) {
            const GstVideoFrame source = video_frame(in_info, from);
            GstVideoFrame target = video_frame(out_info, to);
            gst_video_converter_frame(converter.get(), &source, &target);
          }};
}

}  // namespace gstcl
