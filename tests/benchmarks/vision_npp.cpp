#include "tests/benchmarks/vision_npp.h"

#include <array>
#include <map>
#include <utility>

#include "tests/benchmarks/npp_memory.h"

namespace gstcl::vision {
namespace {

using npp::Point;
using npp::Size;
using In = npp::Api::In;
using Out = npp::Api::Out;

// One way to do a step to the frame with this index.
using Way = std::function<void(In in, Out out, size_t frame)>;

// A filter repeats the edge pixels itself, or its simpler form reads a copy with a margin of them.
enum class Edge { kInFilter, kInCopy };
constexpr std::array kEdges = {Edge::kInFilter, Edge::kInCopy};
constexpr int kMargin = 64;

// A value for each frame that the host finds on the frame's first pass, and only looks up from then on.
std::function<double(size_t frame, In pixels)> ready_made(const std::function<double(In pixels)>& find) {
  return [find, known = std::make_shared<std::map<size_t, double>>()](size_t frame, In pixels) {
    if (!known->contains(frame)) (*known)[frame] = find(pixels);
    return known->at(frame);
  };
}

// Gives the ways to do each step, and holds their memory. All run on the default stream.
class Ways {
 public:
  Ways(const npp::Api& api, const std::string& directory, cv::Size size)
      : api_(api),
        libraries_(directory, {"nppicc", "nppist", "nppif", "nppim", "nppitc", "nppial", "nppidei"}),
        context_(api.context_of(nullptr)),
        size_{size.width, size.height},
        width_(size.width),
        padded_size_{size.width + 2 * kMargin, size.height + 2 * kMargin},
        padded_(allocate(static_cast<size_t>(padded_size_.width) * padded_size_.height)) {}

  Out allocate_picture(size_t bytes_per_pixel = 1) { return allocate(bytes_per_pixel * width_ * size_.height); }

  std::vector<Way> of(Grey /*step*/) {
    const auto convert = bind<In, int, Out, int, Size>("nppiRGBToGray_8u_AC4C1R");
    return {[=, this](In in, Out out, size_t) { convert(in, 4 * width_, out, width_, size_); }};
  }

  std::vector<Way> of(Blur step) {
    const In weights = keep(cv::getGaussianKernel(step.ksize, step.sigma, CV_32F));
    const int taps = step.ksize;
    std::vector<Way> ways;
    for (const Edge edge : kEdges) {
      ways.push_back(filter(edge, "nppiFilterGaussAdvanced", "", taps, weights));
      ways.push_back(in_turn({filter(edge, "nppiFilterRow", "32f", weights, taps, taps / 2),
                              filter(edge, "nppiFilterColumn", "32f", weights, taps, taps / 2)}));
      // Its fixed weights are near enough at this size alone.
      if (taps == 5) ways.push_back(filter(edge, "nppiFilterGauss", "", npp::kMask5x5));
    }
    return ways;
  }

  std::vector<Way> of(Threshold step) {
    return {threshold([=](size_t, In) { return step.level; })};
  }

  std::vector<Way> of(Otsu /*step*/) {
    constexpr int kBins = 256;
    size_t bytes = 0;
    bind<Size, int, size_t*>("nppiHistogramEvenGetBufferSize_8u_C1R")(size_, kBins + 1, &bytes);
    Out scratch = allocate(bytes), counts = allocate(kBins * sizeof(int));
    const auto histogram = bind<In, int, Size, Out, int, int, int, Out>("nppiHistogramEven_8u_C1R");
    const Way compare = threshold(ready_made([this](In pixels) {
      const cv::Mat picture = download(api_, pixels, {width_, size_.height}, CV_8UC1);
      return cv::threshold(picture, picture, 0, 255, cv::THRESH_OTSU);
    }));
    return {[=, this](In in, Out out, size_t frame) {
      histogram(in, width_, size_, counts, kBins + 1, 0, kBins, scratch);
      compare(in, out, frame);
    }};
  }

  std::vector<Way> of(Distance step) {
    if (!step.normalize && step.scale == 1) {
      Out whole = allocate_picture(2);
      const auto measure = distances("nppiDistanceTransformPBA_8u16u_C1R", whole, 2);
      const auto narrow = bind<In, int, Out, int, Size>("nppiConvert_16u8u_C1R");
      return {[=, this](In in, Out out, size_t) {
        measure(in);
        narrow(whole, 2 * width_, out, width_, size_);
      }};
    }
    size_t bytes = 0;
    bind<Size, size_t*>("nppiMaxGetBufferHostSize_32f_C1R")(size_, &bytes);
    Out scratch = allocate(bytes), largest = allocate(sizeof(float)), exact = allocate_picture(4);
    const auto measure = distances("nppiDistanceTransformPBA_8u32f_C1R", exact, 4);
    const auto find_largest = bind<In, int, Size, Out, Out>("nppiMax_32f_C1R");
    const auto scale = bind<In, int, Out, int, Size, float, float>("nppiScale_32f8u_C1R");
    const auto unit = ready_made([this](In value) { return download(api_, value, {1, 1}, CV_32F).at<float>(0); });
    return {[=, this](In in, Out out, size_t frame) {
      measure(in);
      if (step.normalize) find_largest(exact, 4 * width_, size_, scratch, largest);
      const double white = 255 * (step.normalize ? std::max(1.0, unit(frame, largest)) : 1) / step.scale;
      scale(exact, 4 * width_, out, width_, size_, 0, static_cast<float>(white));
    }};
  }

  std::vector<Way> of(Morphology step) {
    const int side = step.ksize;
    const In mask = keep(cv::getStructuringElement(step.shape, {side, side}));
    const auto way = [&](Edge edge, bool has_mask, const std::vector<Size>& windows) {
      std::vector<Way> passes;
      const auto add = [&](const char* masked, const char* unmasked) {
        for (int i = 0; i < step.iterations; ++i) {
          for (const Size window : windows) {
            const Point centre{window.width / 2, window.height / 2};
            passes.push_back(has_mask ? filter(edge, masked, "", mask, window, centre)
                                      : filter(edge, unmasked, "", window, centre));
          }
        }
      };
      if (step.operation == cv::MORPH_OPEN) add("nppiErode", "nppiFilterMin");
      add("nppiDilate", "nppiFilterMax");
      return in_turn(passes);
    };
    constexpr int kWidestInOnePass = 11;  // beyond it one pass takes long even to try
    const bool is_rect = step.shape == cv::MORPH_RECT;
    std::vector<Way> ways;
    for (const Edge edge : kEdges) {
      if (!is_rect || side <= kWidestInOnePass) ways.push_back(way(edge, true, {{side, side}}));
      if (!is_rect) continue;
      if (side <= kWidestInOnePass) ways.push_back(way(edge, false, {{side, side}}));
      for (const bool has_mask : {false, true}) ways.push_back(way(edge, has_mask, {{side, 1}, {1, side}}));
    }
    return ways;
  }

  std::vector<Way> of(Laplacian /*step*/) {
    const In weights = keep(cv::Mat(cv::Matx33f(0, 1, 0, 1, -4, 1, 0, 1, 0)));
    Out sums = allocate_picture(2);
    const auto convolve =
        bind<In, int, Size, Point, Out, int, Size, In, Size, Point, int>("nppiFilterBorder32f_8u16s_C1R");
    const auto drop_sign = bind<Out, int, Size>("nppiAbs_16s_C1IR");
    const auto narrow = bind<In, int, Out, int, Size>("nppiConvert_16s8u_C1R");
    return {[=, this](In in, Out out, size_t) {
      convolve(in, width_, size_, {0, 0}, sums, 2 * width_, size_, weights, {3, 3}, {1, 1}, npp::kBorderReplicate);
      drop_sign(sums, 2 * width_, size_);
      narrow(sums, 2 * width_, out, width_, size_);
    }};
  }

  std::vector<Way> of(Canny /*step*/) {
    int bytes = 0;
    npp::Function<Size, int*>(libraries_, "nppiFilterCannyBorderGetBufferSize")(size_, &bytes);
    Out scratch = allocate(bytes);
    const auto canny = bind<In, int, Size, Point, Out, int, Size, int, int, int16_t, int16_t, int, int, Out>(
        "nppiFilterCannyBorder_8u_C1R");
    return {[=, this](In in, Out out, size_t) {
      canny(in, width_, size_, {0, 0}, out, width_, size_, npp::kSobel, npp::kMask3x3, Canny::kLow, Canny::kHigh,
            npp::kNormL1, npp::kBorderReplicate, scratch);
    }};
  }

  static std::vector<Way> of(Spectrum /*step*/) { throw std::logic_error("NPP has no DFT"); }

 private:
  // The function that takes these and then the stream.
  template <class... Arguments>
  std::function<void(Arguments...)> bind(const std::string& name) const {
    const npp::Function<Arguments..., npp::StreamContext> function(libraries_, name + "_Ctx");
    return [function, this](Arguments... arguments) { function(arguments..., context_); };
  }

  template <class... Settings>
  Way filter(Edge edge, const char* name, const char* suffix, Settings... settings) const {
    if (edge == Edge::kInFilter) {
      const auto function =
          bind<In, int, Size, Point, Out, int, Size, Settings..., int>(join(name, "Border", suffix, "_8u_C1R"));
      return [=, this](In in, Out out, size_t) {
        function(in, width_, size_, {0, 0}, out, width_, size_, settings..., npp::kBorderReplicate);
      };
    }
    const auto pad = bind<In, int, Size, Out, int, Size, int, int>("nppiCopyReplicateBorder_8u_C1R");
    const auto function = bind<In, int, Out, int, Size, Settings...>(join(name, suffix, "_8u_C1R"));
    return [=, this](In in, Out out, size_t) {
      const int stride = padded_size_.width;
      pad(in, width_, size_, padded_, stride, padded_size_, kMargin, kMargin);
      function(padded_ + kMargin * stride + kMargin, stride, out, width_, size_, settings...);
    };
  }

  Way in_turn(const std::vector<Way>& passes) {
    return [passes, between = allocate_picture()](In in, Out out, size_t frame) {
      for (size_t i = 0; i < passes.size(); ++i) {
        Out to = (passes.size() - i) % 2 == 1 ? out : between;
        passes[i](in, to, frame);
        in = to;
      }
    };
  }

  Way threshold(const std::function<double(size_t frame, In pixels)>& level) const {
    const auto compare = bind<In, int, uint8_t, Out, int, Size, int>("nppiCompareC_8u_C1R");
    return [=, this](In in, Out out, size_t frame) {
      compare(in, width_, static_cast<uint8_t>(level(frame, in)), out, width_, size_, npp::kLessOrEqual);
    };
  }

  std::function<void(In)> distances(const char* name, Out to, int bytes_per_pixel) {
    size_t bytes = 0;
    npp::Function<Size, size_t*>(libraries_, "nppiDistanceTransformPBAGetBufferSize")(size_, &bytes);
    const auto function = bind<In, int, uint8_t, uint8_t, Out, int, Out, int, Out, int, Out, int, Size, Out>(name);
    return [=, this, scratch = allocate(bytes)](In in) {
      function(in, width_, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0, to, bytes_per_pixel * width_, size_, scratch);
    };
  }

  Out allocate(size_t bytes) { return pixels_of(memory_.emplace_back(gstcl::allocate(api_, bytes))); }
  In keep(const cv::Mat& values) { return pixels_of(memory_.emplace_back(upload(api_, values))); }

  const npp::Api& api_;
  npp::Libraries libraries_;
  npp::StreamContext context_;
  Size size_;
  int width_;
  std::vector<DeviceMemory> memory_;
  Size padded_size_;
  Out padded_;
};

Way fastest(const npp::Api& api, const std::vector<Way>& ways, In in, Out out) {
  constexpr double kTrialSeconds = 0.002;
  std::map<double, Way> by_time;
  for (const Way& way : ways)
    by_time[ways.size() == 1 ? 0 : npp_ms(api, kTrialSeconds, [&](size_t) { way(in, out, 0); })] = way;
  return by_time.begin()->second;
}

}  // namespace

NppResult npp_resident(const npp::Api& api, const std::string& directory, Steps steps,
                       const std::vector<cv::Mat>& frames, double seconds) {
  const std::vector<DeviceMemory> inputs = upload(api, frames);
  Ways ways(api, directory, frames.front().size());
  std::vector<std::pair<Way, Out>> chain;
  const auto process = [&](size_t frame) {
    In in = pixels_of(inputs[frame]);
    for (const auto& [way, out] : chain) way(std::exchange(in, out), out, frame);
    return in;
  };
  for (const Step& step : steps) {
    Out out = ways.allocate_picture();
    chain.emplace_back(fastest(api, std::visit([&](auto known) { return ways.of(known); }, step), process(0), out),
                       out);
  }
  for (size_t frame = 0; frame < frames.size(); ++frame) process(frame);
  const double ms = npp_ms(api, seconds, [&](size_t turn) { process(turn % frames.size()); });
  return {ms, download(api, process(0), frames.front().size(), CV_8UC1)};
}

}  // namespace gstcl::vision
