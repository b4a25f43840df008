// The demosaic, the tone curve and the remap.
#include "tests/benchmarks/peers/npp_ways.h"
#include "tests/benchmarks/peers/opencv_tone.h"

namespace gstcl::npp {

std::vector<Way> Ways::operator()(const Demosaic& step) const {
  constexpr int kRggb = 1, kOnlyInterpolation = 0;
  Plane colours = out.planes[0];
  if (step.method == "directional" || colours.channels() < 3 || colours.depth() != in.planes[0].depth()) return {};
  const bool has_alpha = colours.channels() == 4;
  const cuda::Call demosaic =
      stream.npp(join(has_alpha ? "CFAToRGBA_" : "CFAToRGB_", depth_name(colours), has_alpha ? "_C1AC4R" : "_C1C3R"));
  const cuda::Size even{in.size.width & ~1, in.size.height & ~1};
  const int opaque = colours.depth() == CV_16U ? 65535 >> (4 - low_bits) : 255;
  const auto run = [=](const Frame& from, const Frame& to) {
    const auto with = [&](auto... alpha) {
      demosaic(from.planes[0].data, stride(from.planes[0]), even, cuda::Rect{0, 0, even.width, even.height},
               to.planes[0].data, stride(to.planes[0]), kRggb, kOnlyInterpolation, alpha...);
    };
    has_alpha ? with(opaque) : with();
  };
  return {{demosaic.function.name, run, step.method != "bilinear" ? "bilinear" : ""}};
}

std::function<void(Plane)> histogram(const cuda::Stream& stream, Plane in, int bins, int end) {
  const std::string suffix = in.channels() == 4 ? join('_', depth_name(in), "_AC4R") : kind(in);
  const std::array<int, 3> edges = {bins + 1, bins + 1, bins + 1}, lowest{}, highest = {end, end, end};
  const cuda::Call count = stream.npp("HistogramEven" + suffix),
                   measure = stream.npp("HistogramEvenGetBufferSize" + suffix);
  size_t bytes = 0;
  in.channels() == 1 ? measure(size(in), edges[0], &bytes) : measure(size(in), edges.data(), &bytes);
  return [=, scratch = stream.allocate(bytes), counts = stream.allocate({bins, 3}, CV_32SC1)](Plane plane) {
    if (plane.channels() == 1)
      return count(plane.data, stride(plane), size(plane), counts.data, edges[0], 0, end, scratch.data);
    const std::array rows = {counts.ptr(0), counts.ptr(1), counts.ptr(2)};
    count(plane.data, stride(plane), size(plane), rows.data(), edges.data(), lowest.data(), highest.data(),
          scratch.data);
  };
}

std::vector<Way> Ways::operator()(Tone step) const {
  constexpr int kRowsForTheCurve = 500;
  Plane first = in.planes[0];
  const bool is_deep = first.depth() == CV_16U;
  OpenCvTone<cv::Mat> tone(low_bits);
  const int bins = is_deep ? tone.kDeepBins : 256, bits = is_deep ? 12 + low_bits : 8;
  if (step.is_fixed) {
    tone.curve = gamma_curve(Tone::kGamma, bins);
  } else {
    tone.find_curve(stream.download(some_rows(first, kRowsForTheCurve)));
  }
  cv::resize(tone.curve, tone.curve, {1 << bits, 1}, 0, 0, cv::INTER_NEAREST);
  const cuda::Call look_up = stream.npp("LUTPalette" + kind(first));
  const std::function<void(Plane)> count = step.is_fixed ? nullptr : histogram(stream, first, bins, 1 << bits);
  const auto run = [=, table = stream.upload(tone.curve)](const Frame& from, const Frame& to) {
    Plane plane = from.planes[0];
    const std::array tables = {table.data, table.data, table.data, table.data};
    if (count) count(plane);
    look_up(plane.data, stride(plane), to.planes[0].data, stride(to.planes[0]), size(plane),
            plane.channels() == 1 ? static_cast<const void*>(table.data) : tables.data(), bits);
  };
  return {{(count ? "nppiHistogramEven + " : "") + look_up.function.name, run, step.linked ? "" : "one curve"}};
}

std::vector<Way> Ways::operator()(Remap step) const {
  const int interpolation = name_of(step.interpolation);
  // It leaves alone what the map puts outside the input.
  const std::string difference = step.border == cv::BORDER_CONSTANT ? "" : "no border";
  return each_plane([&](Plane plane) {
    const FloatMap& map = maps.of(step.map, plane.size());
    const cuda::Call remap = stream.npp("Remap" + kind(plane));
    const auto by_map = [=, x = stream.upload(map.x), y = stream.upload(map.y)](Plane from, Plane to) {
      remap(from.data, size(from), stride(from), whole(from), x.data, stride(x), y.data, stride(y), to.data, stride(to),
            size(to), interpolation);
    };
    std::vector<PlaneWay> ways = {{remap.function.name, by_map, difference}};
    if (step.map != Remap::Map::kMatrix || plane.size() != in.size || step.interpolation == Interpolation::kLanczos)
      return ways;
    const cuda::Call warp = stream.npp("WarpPerspectiveBack" + kind(plane));
    const auto by_matrix = [=, matrix = maps.matrix()](Plane from, Plane to) {
      warp(from.data, size(from), stride(from), whole(from), to.data, stride(to), whole(to), &matrix.val[0],
           interpolation);
    };
    ways.push_back({warp.function.name, by_matrix, difference});
    return ways;
  });
}

}  // namespace gstcl::npp
