// Formats, scaling, turning and cropping.
#include "tests/benchmarks/peers/npp_ways.h"

namespace gstcl::npp {
namespace {

// As NPP's planar functions take a frame.
struct Planes {
  explicit Planes(const Frame& frame) : even{frame.size.width & ~1, frame.size.height & ~1} {
    for (size_t i = 0; i < frame.planes.size(); ++i) {
      pixels.at(i) = frame.planes[i].data;
      strides.at(i) = stride(frame.planes[i]);
    }
  }

  std::array<uchar*, 3> pixels{};
  std::array<int, 3> strides{};
  cuda::Size even;
};

using Arrangement = void (*)(const cuda::Call& call, const Planes& in, const Planes& out);

void packed_to_planar(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels[0], in.strides[0], out.pixels.data(), out.strides.data(), in.even);
}
void packed_to_nv12(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels[0], in.strides[0], out.pixels[0], out.strides[0], out.pixels[1], out.strides[1], in.even);
}
void planar_to_nv12(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels.data(), in.strides.data(), out.pixels[0], out.strides[0], out.pixels[1], out.strides[1], in.even);
}
void nv12_to_planar(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels.data(), in.strides[0], out.pixels.data(), out.strides.data(), in.even);
}
void nv12_to_packed(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels.data(), in.strides[0], out.pixels[0], out.strides[0], in.even);
}
void planar_to_packed(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels.data(), in.strides.data(), out.pixels[0], out.strides[0], in.even);
}
void planar_to_opaque(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels.data(), in.strides.data(), out.pixels[0], out.strides[0], in.even, 255);
}
void packed_to_opaque(const cuda::Call& call, const Planes& in, const Planes& out) {
  call(in.pixels[0], in.strides[0], out.pixels[0], out.strides[0], in.even, 255);
}

struct YuvConversion {
  const char* function;
  Arrangement arrangement;
  const char* difference = "unfiltered chroma";
};

std::optional<Way> yuv_conversion(const cuda::Stream& stream, const std::string& formats) {
  static const std::map<std::string, YuvConversion> conversions = {
      {"BGRx I420", {"BGRToYCbCr420_8u_AC4P3R", packed_to_planar, ""}},
      {"RGBx I420", {"BGRToYCbCr420_8u_AC4P3R", packed_to_planar, "takes red for blue"}},
      {"RGB I420", {"RGBToYCbCr420_8u_C3P3R", packed_to_planar, ""}},
      {"YUY2 NV12", {"YCbCr422ToYCbCr420_8u_C2P2R", packed_to_nv12}},
      {"I420 NV12", {"YCbCr420_8u_P3P2R", planar_to_nv12, ""}},
      {"NV12 I420", {"NV12ToYUV420_8u_P2P3R", nv12_to_planar, ""}},
      {"NV12 RGB", {"NV12ToRGB_709CSC_8u_P2C3R", nv12_to_packed}},
      {"I420 RGB", {"YCbCr420ToRGB_8u_P3C3R", planar_to_packed}},
      {"I420 BGRx", {"YCbCr420ToBGR_8u_P3C4R", planar_to_opaque}},
      {"UYVY BGRx", {"CbYCr422ToBGR_8u_C2C4R", packed_to_opaque}}};
  const auto found = conversions.find(formats);
  if (found == conversions.end()) return {};
  const cuda::Call call = stream.npp(found->second.function);
  const auto run = [call, arrangement = found->second.arrangement](const Frame& in, const Frame& out) {
    arrangement(call, Planes(in), Planes(out));
  };
  return Way{call.function.name, run, found->second.difference};
}

std::vector<PlaneWay> packed_conversion(const cuda::Stream& stream, const std::string& formats) {
  constexpr int kFastest = 1;
  static constexpr std::array kKept = {0, 1, 2, 3}, kSwapped = {2, 1, 0, 3};
  if (formats == "RGBx GRAY8") return {pointwise(stream.npp("RGBToGray_8u_AC4C1R"))};
  if (formats == "RGB GRAY8") return {pointwise(stream.npp("RGBToGray_8u_C3C1R"))};
  if (formats == "GRAY8 RGBx") return {pointwise(stream.npp("Dup_8u_C1C4R"))};
  if (formats == "RGB BGRx") return {pointwise(stream.npp("SwapChannels_8u_C3C4R"), kSwapped.data(), 255)};
  if (formats == "RGBx RGB") return {pointwise(stream.npp("SwapChannels_8u_C4C3R"), kKept.data())};
  if (formats == "RGBx BGRx") return {pointwise(stream.npp("SwapChannels_8u_C4R"), kSwapped.data())};
  if (formats == "RGBx RGBA64_LE") return {pointwise(stream.npp("Scale_8u16u_C4R"))};
  if (formats == "RGBA64_LE RGBx") return {pointwise(stream.npp("Scale_16u8u_C4R"), kFastest)};
  if (formats == "GRAY16_LE GRAY8") return {pointwise(stream.npp("Scale_16u8u_C1R"), kFastest)};
  return {};
}

}  // namespace

std::vector<PlaneWay> PlaneWays::operator()(vision::Grey /*step*/) const {
  return packed_conversion(stream, "RGBx GRAY8");
}

std::vector<Way> Ways::operator()(Convert /*step*/) const {
  const std::string formats = in.format + ' ' + out.format;
  if (const std::optional<Way> way = yuv_conversion(stream, formats)) return {*way};
  return on_each_plane(in, [&](size_t) { return packed_conversion(stream, formats); });
}

std::vector<Way> Ways::operator()(Scale step) const {
  constexpr int kSuperSampling = 8;
  // When shrinking, it widens no filter but its box and Lanczos.
  const bool takes_box = step.factor < 1 && step.interpolation == Interpolation::kLinear;
  const bool aliases = step.factor < 1 && step.interpolation == Interpolation::kCubic;
  const int interpolation = takes_box ? kSuperSampling : name_of(step.interpolation);
  return each_plane([&](Plane plane) {
    const cuda::Call resize = stream.npp("Resize" + kind(plane));
    const auto run = [=](Plane from, Plane to) {
      resize(from.data, stride(from), size(from), whole(from), to.data, stride(to), size(to), whole(to), interpolation);
    };
    return std::vector<PlaneWay>{{resize.function.name, run, takes_box ? "box filter" : aliases ? "aliases" : ""}};
  });
}

std::vector<Way> Ways::operator()(Turn step) const {
  using enum Turn::Direction;
  constexpr int kUpsideDown = 0, kSideways = 1, kBoth = 2;
  return each_plane([&](Plane plane) -> std::vector<PlaneWay> {
    if (step.direction == kTranspose) return {pointwise(stream.npp("Transpose" + kind(plane)))};
    if (step.direction != kRight) {
      const int axis = step.direction == kHalf ? kBoth : step.direction == kHorizontal ? kSideways : kUpsideDown;
      return {pointwise(stream.npp("Mirror" + kind(plane)), axis)};
    }
    const cuda::Call rotate = stream.npp("Rotate" + kind(plane));
    const auto at_once = [=](Plane from, Plane to) {
      rotate(from.data, size(from), stride(from), whole(from), to.data, stride(to), whole(to), -90.0, to.cols - 1.0,
             0.0, name_of(Interpolation::kNearest));
    };
    const auto in_two = [flip = pointwise(stream.npp("Mirror" + kind(plane)), kUpsideDown),
                         transpose = pointwise(stream.npp("Transpose" + kind(plane))),
                         flipped = stream.allocate_pitched(plane.size(), plane.type())](Plane from, Plane to) {
      flip.run(from, flipped);
      transpose.run(flipped, to);
    };
    return {{rotate.function.name, at_once}, {"nppiMirror + nppiTranspose", in_two}};
  });
}

std::vector<Way> Ways::operator()(Crop /*step*/) const {
  return each_plane([&](Plane plane) {
    const PlaneWay copy = pointwise(stream.npp("Copy" + kind(plane)));
    return std::vector<PlaneWay>{
        {copy.name, [copy](Plane from, Plane to) { copy.run(middle_of(from, to.size()), to); }}};
  });
}

}  // namespace gstcl::npp
