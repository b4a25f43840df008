// The threshold, the distance transform and the spectrum.
#include "tests/benchmarks/peers/npp_ways.h"

namespace gstcl::npp {
namespace {

// The least and the greatest of a plane of floats.
class Extremes {
 public:
  Extremes(const cuda::Stream& stream, Plane like)
      : find_(stream.npp("MinMax_32f_C1R")), found_(stream.allocate({2, 1}, CV_32FC1)) {
    size_t bytes = 0;
    stream.npp("MinMaxGetBufferHostSize_32f_C1R")(size(like), &bytes);
    scratch_ = stream.allocate(bytes);
  }

  void find(Plane plane) const {
    find_(plane.data, stride(plane), size(plane), found_.ptr(0, 0), found_.ptr(0, 1), scratch_.data);
  }
  cv::Vec2f read(const cuda::Stream& stream) const { return stream.download(found_); }

 private:
  cuda::Call find_;
  cuda::Picture found_, scratch_;
};

std::function<void(Plane)> distances(const cuda::Stream& stream, const char* name, const cuda::Picture& to) {
  size_t bytes = 0;
  stream.libraries["nppiDistanceTransformPBAGetBufferSize"](size(to), &bytes);
  return [=, measure = stream.npp(name), scratch = stream.allocate(bytes)](Plane in) {
    measure(in.data, stride(in), 0, 0, nullptr, 0, nullptr, 0, nullptr, 0, to.data, stride(to), size(to), scratch.data);
  };
}

// From pixels to log(1 + magnitude) of columns 0 to width / 2 of their transform.
std::function<void(Plane)> log_magnitudes(const cuda::Stream& stream, cv::Size frame, const cuda::Picture& to) {
  constexpr int kRealToComplex = 0x2a;
  const std::shared_ptr<int> plan(new int, [destroy = stream.libraries["cufftDestroy"]](const int* handle) {
    destroy.status_of(*handle);
    delete handle;
  });
  stream.libraries["cufftPlan2d"](plan.get(), frame.height, frame.width, kRealToComplex);
  stream.libraries["cufftSetStream"](*plan, stream.handle());
  return [=, floats = stream.allocate(frame, CV_32FC1), bins = stream.allocate(to.size(), CV_32FC2),
          widen = pointwise(stream.npp("Convert_8u32f_C1R")), transform = stream.libraries["cufftExecR2C"],
          magnitude = pointwise(stream.npp("Magnitude_32fc32f_C1R")), add = stream.npp("AddC_32f_C1IR"),
          logarithm = stream.npp("Ln_32f_C1IR")](Plane in) {
    widen.run(in, floats);
    transform(*plan, floats.data, bins.data);
    magnitude.run(bins, to);
    add(1.0F, to.data, stride(to), size(to));
    logarithm(to.data, stride(to), size(to));
  };
}

}  // namespace

std::vector<PlaneWay> PlaneWays::operator()(vision::Threshold step) const {
  constexpr int kLessOrEqual = 1;
  const cuda::Call compare = stream.npp("CompareC_8u_C1R");
  return {{compare.function.name, [=](Plane from, Plane to) {
             compare(from.data, stride(from), step.level, to.data, stride(to), size(to), kLessOrEqual);
           }}};
}

std::vector<PlaneWay> PlaneWays::operator()(vision::Otsu /*step*/) const {
  const cv::Mat picture = stream.download(in);
  const int level = static_cast<int>(cv::threshold(picture, picture, 0, 255, cv::THRESH_OTSU));
  const PlaneWay compare = (*this)(vision::Threshold{level}).front();
  return {{"nppiHistogramEven + " + compare.name, [=, count = histogram(stream, in, 256, 256)](Plane from, Plane to) {
             count(from);
             compare.run(from, to);
           }}};
}

std::vector<PlaneWay> PlaneWays::operator()(vision::Distance step) const {
  const bool is_whole = !step.normalize && step.scale == 1;
  const cuda::Picture wide = stream.allocate_pitched(in.size(), is_whole ? CV_16UC1 : CV_32FC1);
  const auto measure =
      distances(stream, is_whole ? "DistanceTransformPBA_8u16u_C1R" : "DistanceTransformPBA_8u32f_C1R", wide);
  const Extremes extremes(stream, wide);
  double white = 255 / step.scale;
  if (step.normalize) {
    measure(in);
    extremes.find(wide);
    white *= std::max(1.0F, extremes.read(stream)[1]);
  }
  const PlaneWay narrow = is_whole ? pointwise(stream.npp("Convert_16u8u_C1R"))
                                   : pointwise(stream.npp("Scale_32f8u_C1R"), 0.0F, static_cast<float>(white));
  return {{"nppiDistanceTransformPBA + " + narrow.name, [=](Plane from, Plane to) {
             measure(from);
             if (step.normalize) extremes.find(wide);
             narrow.run(wide, to);
           }}};
}

std::vector<PlaneWay> PlaneWays::operator()(vision::Spectrum step) const {
  constexpr int kBothAxes = 2;
  const cuda::Picture levels = stream.allocate({in.cols / 2 + 1, in.rows}, CV_32FC1);
  const auto transform = log_magnitudes(stream, in.size(), levels);
  const Extremes extremes(stream, levels);
  transform(in);
  extremes.find(levels);
  const cv::Vec2f range = extremes.read(stream);
  const PlaneWay narrow = pointwise(stream.npp("Scale_32f8u_C1R"), range[0], range[1]);
  const PlaneWay mirror = pointwise(stream.npp("Mirror_8u_C1R"), kBothAxes);
  const auto run = [=](Plane from, Plane to) {
    transform(from);
    extremes.find(levels);
    const cv::Point zero = to.size() / 2;
    const int right = to.cols - zero.x, below = to.rows - zero.y;
    narrow.run(levels({0, 0, right, below}), to({zero.x, zero.y, right, below}));
    narrow.run(levels({0, below, right, zero.y}), to({zero.x, 0, right, zero.y}));
    // Where a side is even, the left half's first row or column stays black.
    const cv::Point first(1 - to.cols % 2, 1 - to.rows % 2);
    const cv::Size half(right - 1, to.rows - first.y);
    mirror.run(to({{zero.x + 1, first.y}, half}), to({first, half}));
  };
  return {{"cufftExecR2C + NPP", run, step.is_single ? "" : "single precision"}};
}

}  // namespace gstcl::npp
