// NPP's ways to do each operation.
//
// NPP takes tone curves, levels and scales only from the host. So it computes the histograms and extremes that they
// need, but gets those of the first frame ready-made, which spares it a wait.
#pragma once

#include "tests/benchmarks/peers/cuda.h"
#include "tests/benchmarks/peers/peer.h"

namespace gstcl::npp {

using Plane = const cv::Mat&;

inline int stride(Plane plane) { return static_cast<int>(plane.step); }
inline cuda::Size size(Plane plane) { return {plane.cols, plane.rows}; }
inline cuda::Rect whole(Plane plane) { return {0, 0, plane.cols, plane.rows}; }
inline const char* depth_name(Plane plane) { return plane.depth() == CV_16U ? "16u" : "8u"; }
// How the names of the functions for such planes end.
inline std::string kind(Plane plane) { return join('_', depth_name(plane), "_C", plane.channels(), 'R'); }
inline int name_of(Interpolation interpolation) {
  return std::array{1, 2, 4, 16}.at(static_cast<size_t>(interpolation));
}

// For the many functions that take an input, an output, their size and then `settings`.
template <class... Settings>
PlaneWay pointwise(const cuda::Call& call, Settings... settings) {
  return {call.function.name,
          [=](Plane in, Plane out) { call(in.data, stride(in), out.data, stride(out), size(in), settings...); }};
}

// From frames like `in` to frames like `out`.
struct Ways {
  std::vector<Way> operator()(const Demosaic& step) const;
  std::vector<Way> operator()(Tone step) const;
  std::vector<Way> operator()(Remap step) const;
  std::vector<Way> operator()(Convert step) const;
  std::vector<Way> operator()(Scale step) const;
  std::vector<Way> operator()(Turn step) const;
  std::vector<Way> operator()(Crop step) const;
  std::vector<Way> operator()(const vision::Step& step) const;

  // None unless the format stays.
  std::vector<Way> each_plane(const std::function<std::vector<PlaneWay>(Plane)>& ways_for) const {
    if (in.format != out.format) return {};
    return on_each_plane(in, [&](size_t plane) { return ways_for(in.planes[plane]); });
  }

  const cuda::Stream& stream;
  const Frame &in, &out;
  Maps& maps;
  int low_bits;  // as for OpenCvTone
};

// The ways to do each vision step to planes like `in`.
struct PlaneWays {
  std::vector<PlaneWay> operator()(vision::Blur step) const;
  std::vector<PlaneWay> operator()(vision::Morphology step) const;
  std::vector<PlaneWay> operator()(vision::Laplacian step) const;
  std::vector<PlaneWay> operator()(vision::Grey step) const;
  std::vector<PlaneWay> operator()(vision::Threshold step) const;
  std::vector<PlaneWay> operator()(vision::Otsu step) const;
  std::vector<PlaneWay> operator()(vision::Distance step) const;
  std::vector<PlaneWay> operator()(vision::Canny step) const;
  std::vector<PlaneWay> operator()(vision::Spectrum step) const;

  const cuda::Stream& stream;
  Plane in;
};

// Queues the counting of a plane like `in`, in equal bins from 0 to `end`.
std::function<void(Plane)> histogram(const cuda::Stream& stream, Plane in, int bins, int end);

}  // namespace gstcl::npp
