#include "tests/benchmarks/gaussian_peers.h"

#include <opencv2/imgproc.hpp>

#include "examples/support/timing.h"
#include "tests/benchmarks/npp_memory.h"

namespace gstcl {
namespace {

using In = npp::Api::In;
using Out = npp::Api::Out;
// From the input and output with their strides and sizes, to the weights.
template <class... Weights>
using Filter = npp::Function<In, int, npp::Size, npp::Point, Out, int, npp::Size, Weights..., int, npp::StreamContext>;

// Beyond this NPP's own Gaussian is far behind, and takes many seconds to time.
constexpr int kMostTapsInOneCall = 61;

}  // namespace

NppResult npp_gaussian(const npp::Api& api, const std::vector<cv::Mat>& frames, const cv::Mat& weights,
                       double seconds) {
  const Filter<int, const float*> gaussian(api.libraries, "nppiFilterGaussAdvancedBorder_8u_C4R_Ctx");
  const Filter<const float*, int, int> across(api.libraries, "nppiFilterRowBorder32f_8u_C4R_Ctx");
  const Filter<const float*, int, int> down(api.libraries, "nppiFilterColumnBorder32f_8u_C4R_Ctx");

  const cv::Mat& first = frames.front();
  const DeviceMemory device_weights = upload(api, weights), between = upload(api, first), output = upload(api, first);
  const std::vector<DeviceMemory> inputs = upload(api, frames);

  const npp::StreamContext context = api.context_of(nullptr);
  const npp::Size size{first.cols, first.rows};
  const auto apply = [&](const auto& filter, const DeviceMemory& from, const DeviceMemory& to, auto... kernel) {
    filter(pixels_of(from), 4 * size.width, size, {0, 0}, pixels_of(to), 4 * size.width, size, kernel...,
           npp::kBorderReplicate, context);
  };
  const auto measure = [&](const auto& blur) {
    const double ms = npp_ms(api, seconds / 2, [&](size_t turn) { blur(inputs[turn % inputs.size()]); });
    blur(inputs.front());
    return NppResult{ms, download(api, output.get(), first.size(), first.type())};
  };

  const auto* taps = static_cast<const float*>(device_weights.get());
  const int count = weights.rows;
  NppResult apart = measure([&](const DeviceMemory& input) {
    apply(across, input, between, taps, count, count / 2);
    apply(down, between, output, taps, count, count / 2);
  });
  if (count > kMostTapsInOneCall) return apart;
  const NppResult whole = measure([&](const DeviceMemory& input) { apply(gaussian, input, output, count, taps); });
  return whole.ms < apart.ms ? whole : apart;
}

double opencv_gaussian_ms(const std::vector<cv::Mat>& frames, int ksize, double sigma, double seconds) {
  cv::Mat output;
  size_t turn = 0;
  const auto blur = [&](int count) {
    for (int i = 0; i < count; ++i)
      cv::GaussianBlur(frames[turn++ % frames.size()], output, {ksize, ksize}, sigma, sigma, cv::BORDER_REPLICATE);
  };
  // The widest kernels take seconds a frame.
  const double first_ms = elapsed_ms([&] { blur(1); });
  return first_ms > 1e3 ? first_ms : ms_per_frame(seconds, blur);
}

}  // namespace gstcl
