// The blur, morphology, the Laplacian and Canny's edges.
#include "tests/benchmarks/peers/npp_ways.h"

namespace gstcl::npp {
namespace {

constexpr int kMask3x3 = 200, kMask5x5 = 201;
constexpr int kReplicate = 2;  // its only border

// A filter repeats the edge pixels itself, or its simpler form reads a copy with a margin of them.
enum class Edge { kInFilter, kInCopy };
constexpr std::array kEdges = {Edge::kInFilter, Edge::kInCopy};

// A setting that lies on the device is passed as its address.
const uchar* passed(const cuda::Picture& picture) { return picture.data; }
template <class Setting>
Setting passed(const Setting& setting) {
  return setting;
}

// Builds ways from filters that reach at most `reach` pixels.
class Filters {
 public:
  Filters(const cuda::Stream& stream, Plane in, int reach)
      : stream_(stream),
        kind_(kind(in)),
        margin_(reach / 64 * 64 + 64),
        padded_(stream.allocate_pitched(in.size() + cv::Size(margin_, margin_) * 2, in.type())),
        between_(stream.allocate_pitched(in.size(), in.type())) {}

  // The function's name has "Border" or nothing between `name` and `ending`.
  template <class... Settings>
  PlaneWay filter(Edge edge, const std::string& name, const std::string& ending, Settings... settings) const {
    if (edge == Edge::kInFilter) {
      const cuda::Call call = stream_.npp(name + "Border" + ending);
      return {call.function.name, [=](Plane in, Plane out) {
                call(in.data, stride(in), size(in), cuda::Point{}, out.data, stride(out), size(out),
                     passed(settings)..., kReplicate);
              }};
    }
    const cuda::Call pad = stream_.npp("CopyReplicateBorder" + kind_), call = stream_.npp(name + ending);
    return {call.function.name, [=, padded = padded_, margin = margin_](Plane in, Plane out) {
              pad(in.data, stride(in), size(in), padded.data, stride(padded), size(padded), margin, margin);
              call(padded.ptr(margin, margin), stride(padded), out.data, stride(out), size(out), passed(settings)...);
            }};
  }

  PlaneWay in_turn(const std::vector<PlaneWay>& passes) const {
    return {join(passes.size(), " of ", passes.back().name), [passes, between = between_](Plane in, Plane out) {
              const cv::Mat* from = &in;
              for (size_t i = 0; i < passes.size(); ++i) {
                const cv::Mat* to = (passes.size() - i) % 2 == 1 ? &out : &between;
                passes[i].run(*std::exchange(from, to), *to);
              }
            }};
  }

 private:
  const cuda::Stream& stream_;
  std::string kind_;
  int margin_;
  cuda::Picture padded_, between_;
};

std::vector<bool> passes_that_dilate(vision::Morphology step) {
  std::vector<bool> passes(step.iterations, step.operation == cv::MORPH_DILATE || step.operation == cv::MORPH_CLOSE);
  if (step.operation == cv::MORPH_OPEN || step.operation == cv::MORPH_CLOSE)
    passes.resize(2 * passes.size(), !passes.front());
  return passes;
}

}  // namespace

std::vector<PlaneWay> PlaneWays::operator()(vision::Blur step) const {
  constexpr int kMostTapsInOneCall = 15;  // beyond it the one call is no faster, and takes long even to try
  const int taps = step.ksize;
  if (step.sharpen > 0 || taps > kMostTapsOfAPeer) return {};
  const Filters filters(stream, in, taps / 2);
  const cuda::Picture weights = stream.upload(cv::getGaussianKernel(taps, step.sigma, CV_32F));
  std::vector<PlaneWay> ways;
  for (const Edge edge : kEdges) {
    ways.push_back(filters.in_turn({filters.filter(edge, "FilterRow", "32f" + kind(in), weights, taps, taps / 2),
                                    filters.filter(edge, "FilterColumn", "32f" + kind(in), weights, taps, taps / 2)}));
    if (taps <= kMostTapsInOneCall)
      ways.push_back(filters.filter(edge, "FilterGaussAdvanced", kind(in), taps, weights));
    // Its fixed weights are near enough at these sizes alone.
    if (taps <= 5) ways.push_back(filters.filter(edge, "FilterGauss", kind(in), taps == 5 ? kMask5x5 : kMask3x3));
  }
  for (PlaneWay& way : ways) way.difference = step.border == cv::BORDER_REPLICATE ? "" : "border";
  return ways;
}

std::vector<PlaneWay> PlaneWays::operator()(vision::Morphology step) const {
  constexpr int kWidestInOnePass = 11;  // beyond it one pass takes long even to try
  const bool is_rect = step.shape == cv::MORPH_RECT;
  const int side = step.ksize;
  const Filters filters(stream, in, side / 2);
  const cuda::Picture mask = stream.upload(cv::getStructuringElement(step.shape, {side, side}));
  enum class Form { kMasked, kUnmasked, kFixed };
  const auto way = [&](Edge edge, Form form, const std::vector<cuda::Size>& windows) {
    std::vector<PlaneWay> passes;
    for (const bool dilates : passes_that_dilate(step)) {
      const std::string name = dilates ? "Dilate" : "Erode";
      for (const cuda::Size window : windows) {
        const cuda::Point centre{window.width / 2, window.height / 2};
        passes.push_back(form == Form::kFixed ? filters.filter(edge, name + "3x3", kind(in))
                         : form == Form::kMasked
                             ? filters.filter(edge, name, kind(in), mask, window, centre)
                             : filters.filter(edge, dilates ? "FilterMax" : "FilterMin", kind(in), window, centre));
      }
    }
    return filters.in_turn(passes);
  };
  std::vector<PlaneWay> ways;
  for (const Edge edge : kEdges) {
    if (!is_rect || side <= kWidestInOnePass) ways.push_back(way(edge, Form::kMasked, {{side, side}}));
    if (!is_rect) continue;
    if (side == 3) ways.push_back(way(edge, Form::kFixed, {{side, side}}));
    if (side <= kWidestInOnePass) ways.push_back(way(edge, Form::kUnmasked, {{side, side}}));
    for (const Form form : {Form::kUnmasked, Form::kMasked}) ways.push_back(way(edge, form, {{side, 1}, {1, side}}));
  }
  return ways;
}

// Its own Laplacian has other weights, so its general filter stands in.
std::vector<PlaneWay> PlaneWays::operator()(vision::Laplacian step) const {
  const int side = std::max(step.ksize, 3);
  cv::Mat weights = cv::Mat::zeros(side, side, CV_32FC1);
  weights.at<float>(side / 2, side / 2) = 1;
  cv::Laplacian(weights.clone(), weights, CV_32F, step.ksize, step.scale, 0, cv::BORDER_CONSTANT);
  const Filters filters(stream, in, side / 2);
  const cuda::Picture sums = stream.allocate_pitched(in.size(), CV_16SC(in.channels()));
  const cuda::Call drop_sign = stream.npp(join("Abs_16s_C", in.channels(), "IR"));
  const PlaneWay narrow = pointwise(stream.npp(join("Convert_16s8u_C", in.channels(), 'R')));
  const auto convolution = [&](Edge edge, const char* depths, const cv::Mat& taps) {
    return filters.filter(edge, "Filter", join("32f_", depths, "_C", in.channels(), 'R'), stream.upload(taps),
                          size(taps), cuda::Point{side / 2, side / 2});
  };
  std::vector<PlaneWay> convolutions;
  // From 8 bits, 5x5 weights give wrong sums in aligned rows. Widening first avoids that, and so does a row of zeros.
  if (side == 5) {
    const auto run = [widen = pointwise(stream.npp(join("Convert_8u16s_C", in.channels(), 'R'))),
                      convolve = convolution(Edge::kInFilter, "16s", weights),
                      wide = stream.allocate_pitched(in.size(), sums.type())](Plane from, Plane to) {
      widen.run(from, wide);
      convolve.run(wide, to);
    };
    convolutions.push_back({"nppiConvert + nppiFilterBorder32f_16s", run});
    weights.push_back(cv::Mat(cv::Mat::zeros(1, side, CV_32FC1)));
  }
  for (const Edge edge : kEdges) convolutions.push_back(convolution(edge, "8u16s", weights));
  std::vector<PlaneWay> ways;
  ways.reserve(convolutions.size());
  for (const PlaneWay& convolve : convolutions) {
    ways.push_back({convolve.name + " + nppiAbs + nppiConvert", [=](Plane from, Plane to) {
                      convolve.run(from, sums);
                      drop_sign(sums.data, stride(sums), size(sums));
                      narrow.run(sums, to);
                    }});
  }
  return ways;
}

std::vector<PlaneWay> PlaneWays::operator()(vision::Canny step) const {
  constexpr int kSobel = 0;
  if (step.aperture > 5) return {};
  int bytes = 0;
  stream.libraries["nppiFilterCannyBorderGetBufferSize"](size(in), &bytes);
  const cuda::Call canny = stream.npp("FilterCannyBorder_8u_C1R");
  const auto run = [=, scratch = stream.allocate(bytes)](Plane from, Plane to) {
    canny(from.data, stride(from), size(from), cuda::Point{}, to.data, stride(to), size(to), kSobel,
          step.aperture == 3 ? kMask3x3 : kMask5x5, step.low, step.high, step.l2 ? 2 : 1, kReplicate, scratch.data);
  };
  return {{canny.function.name, run, kOtherHysteresis}};
}

}  // namespace gstcl::npp
