#include "tests/benchmarks/remap_peers.h"

#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"
#include "examples/support/timing.h"
#include "tests/benchmarks/npp_memory.h"

namespace gstcl {

NppResult npp_remap(const npp::Api& api, const std::vector<cv::Mat>& frames, const FloatMap& map,
                    const Interpolation& interpolation, double seconds) {
  cv::Mat result = cv::Mat::zeros(map.x.size(), CV_8UC4);
  const DeviceMemory x = upload(api, map.x), y = upload(api, map.y), output = upload(api, result);
  std::vector<DeviceMemory> inputs;
  inputs.reserve(frames.size());
  for (const cv::Mat& frame : frames) inputs.push_back(upload(api, frame));

  const npp::StreamContext context = api.context_of(nullptr);
  const npp::Size size{result.cols, result.rows};
  const int stride = 4 * size.width;  // of RGBx and of a float map alike
  const auto remap = [&](const DeviceMemory& input) {
    api.remap(static_cast<const uint8_t*>(input.get()), size, stride, {0, 0, size.width, size.height},
              static_cast<const float*>(x.get()), stride, static_cast<const float*>(y.get()), stride,
              static_cast<uint8_t*>(output.get()), stride, size, interpolation.npp, context);
  };
  size_t turn = 0;
  const double ms = ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) remap(inputs[turn++ % inputs.size()]);
    api.finish();
  });
  remap(inputs.front());
  api.copy_async(result.data, output.get(), bytes_of(result).size(), npp::kCopyByAddress, nullptr);
  api.finish();
  return {ms, result};
}

double opencv_remap_ms(const std::vector<cv::Mat>& frames, const FloatMap& map, const Interpolation& interpolation,
                       double seconds) {
  cv::Mat whole, fractions, output;
  cv::convertMaps(map.x, map.y, whole, fractions, CV_16SC2, interpolation.opencv == cv::INTER_NEAREST);
  size_t turn = 0;
  const auto time = [&](const cv::Mat& first, const cv::Mat& second) {
    return ms_per_frame(seconds / 2, [&](int count) {
      for (int i = 0; i < count; ++i)
        cv::remap(frames[turn++ % frames.size()], output, first, second, interpolation.opencv);
    });
  };
  return std::min(time(map.x, map.y), time(whole, fractions));
}

}  // namespace gstcl
