#include "tests/benchmarks/peers/cpu.h"

#include <cstring>

#include "tests/benchmarks/peers/opencv_tone.h"
#include "tests/benchmarks/peers/video_converter.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl {
namespace {

using Plane = const cv::Mat&;

constexpr std::array kInterpolations = {cv::INTER_NEAREST, cv::INTER_LINEAR, cv::INTER_CUBIC, cv::INTER_LANCZOS4};
int opencv_name(Interpolation interpolation) { return kInterpolations.at(static_cast<size_t>(interpolation)); }

// cv::cvtColor takes I420 only as one picture with the chroma below the luma.
bool fits_one_picture(const Frame& frame) {
  return frame.bytes == static_cast<size_t>(frame.size.area()) * 3 / 2 && frame.size.height % 2 == 0;
}
cv::Mat as_one_picture(const Frame& frame) {
  if (frame.planes.size() == 1) return frame.planes[0];
  return {frame.size.height * 3 / 2, frame.size.width, CV_8UC1, frame.memory.get()};
}

Way colour_conversion(int code, std::string difference) {
  const auto run = [code](const Frame& in, const Frame& out) {
    if (in.format == "NV12") return cv::cvtColorTwoPlane(in.planes[0], in.planes[1], out.planes[0], code);
    cv::cvtColor(as_one_picture(in), as_one_picture(out), code);
  };
  return {"cv::cvtColor", run, std::move(difference)};
}

// The ways to do each operation from `in` to `out`.
struct CpuWays {
  std::vector<Way> operator()(const Demosaic& step) const {
    const std::string difference = !step.corrections.empty() ? "no corrections" : "";
    if (step.method == "directional") {
      if (in.format != "rggb" || out.format != "RGB") return {};
      return {colour_conversion(cv::COLOR_BayerBG2RGB_VNG, "VNG")};
    }
    const std::map<std::string, int> codes = {{"RGBx", cv::COLOR_BayerBG2RGBA},
                                              {"RGBA64_LE", cv::COLOR_BayerBG2RGBA},
                                              {"RGB", cv::COLOR_BayerBG2RGB},
                                              {"GRAY8", cv::COLOR_BayerBG2GRAY}};
    if (!codes.contains(out.format) || in.planes[0].depth() != out.planes[0].depth()) return {};
    return {colour_conversion(codes.at(out.format), step.method == "bilinear" ? difference : "bilinear")};
  }

  std::vector<Way> operator()(Tone step) const {
    const auto tone = std::make_shared<OpenCvTone<cv::Mat>>(4);
    if (step.is_fixed) tone->curve = gamma_curve(Tone::kGamma, in.planes[0].depth() == CV_16U ? tone->kDeepBins : 256);
    const auto run = [=](const Frame& from, const Frame& to) {
      if (!step.is_fixed) tone->find_curve(from.planes[0]);
      tone->apply_curve(from.planes[0], to.planes[0]);
    };
    return {{step.is_fixed ? "cv::LUT" : "cv::calcHist + cv::LUT", run, step.linked ? "" : "one curve"}};
  }

  std::vector<Way> operator()(Remap step) const {
    const int interpolation = opencv_name(step.interpolation);
    return on_each_plane(in, [&](size_t plane) {
      const FloatMap& floats = maps.of(step.map, in.planes[plane].size());
      FloatMap fixed;
      cv::convertMaps(floats.x, floats.y, fixed.x, fixed.y, CV_16SC2, interpolation == cv::INTER_NEAREST);
      const auto with = [=](const FloatMap& map) {
        return [=](Plane from, Plane to) {
          cv::remap(from, to, map.x, map.y, interpolation, step.border, cv::Scalar::all(plane == 0 ? 0 : 128));
        };
      };
      return std::vector<PlaneWay>{{"cv::remap (fixed-point map)", with(fixed)}, {"cv::remap", with(floats)}};
    });
  }

  std::vector<Way> operator()(Convert /*step*/) const {
    static const std::map<std::string, int> codes = {
        {"RGBx GRAY8", cv::COLOR_RGBA2GRAY},    {"RGB GRAY8", cv::COLOR_RGB2GRAY},
        {"GRAY8 RGBx", cv::COLOR_GRAY2RGBA},    {"RGB BGRx", cv::COLOR_RGB2BGRA},
        {"RGBx RGB", cv::COLOR_RGBA2RGB},       {"RGB RGBx", cv::COLOR_RGB2RGBA},
        {"RGBx BGRx", cv::COLOR_RGBA2BGRA},     {"BGRx I420", cv::COLOR_BGRA2YUV_I420},
        {"RGB I420", cv::COLOR_RGB2YUV_I420},   {"NV12 RGBx", cv::COLOR_YUV2RGBA_NV12},
        {"NV12 RGB", cv::COLOR_YUV2RGB_NV12},   {"I420 BGRx", cv::COLOR_YUV2BGRA_I420},
        {"UYVY BGRx", cv::COLOR_YUV2BGRA_UYVY}, {"YUY2 RGB", cv::COLOR_YUV2RGB_YUY2}};
    std::vector<Way> ways = {video_converter(in, out)};
    const auto code = codes.find(in.format + ' ' + out.format);
    const auto fits = [](const Frame& frame) {
      return frame.format == "I420" ? fits_one_picture(frame)
                                    : !is_yuv(frame.format) || (frame.size.width | frame.size.height) % 2 == 0;
    };
    if (code != codes.end() && fits(in) && fits(out))
      ways.push_back(
          colour_conversion(code->second, is_yuv(in.format) || is_yuv(out.format) ? "unfiltered chroma" : ""));
    Plane from = in.planes[0], to = out.planes[0];
    if (from.depth() != to.depth() && from.channels() == to.channels()) {
      const double gain = to.depth() == CV_16U ? 257 : 1.0 / 257;
      ways.push_back({"cv::Mat::convertTo", [gain](const Frame& source, const Frame& target) {
                        source.planes[0].convertTo(target.planes[0], target.planes[0].depth(), gain);
                      }});
    }
    return ways;
  }

  std::vector<Way> operator()(Scale step) const {
    const Way stock = video_converter(in, out, step.interpolation);
    // When shrinking, cv::resize widens no filter but its box.
    const bool widens = step.factor < 1 && step.interpolation != Interpolation::kNearest;
    if (in.format != out.format || (widens && step.interpolation != Interpolation::kLinear)) return {stock};
    // Its plain INTER_NEAREST is half a pixel off.
    const int interpolation = widens                                          ? cv::INTER_AREA
                              : step.interpolation == Interpolation::kNearest ? cv::INTER_NEAREST_EXACT
                                                                              : opencv_name(step.interpolation);
    std::vector<Way> ways =
        each_plane({"cv::resize", [=](Plane from, Plane to) { cv::resize(from, to, to.size(), 0, 0, interpolation); },
                    widens ? "box filter" : ""});
    ways.push_back(stock);
    return ways;
  }

  std::vector<Way> operator()(Turn step) const {
    using enum Turn::Direction;
    if (step.direction == kRight)
      return each_plane({"cv::rotate", [](Plane from, Plane to) { cv::rotate(from, to, cv::ROTATE_90_CLOCKWISE); }});
    if (step.direction == kTranspose)
      return each_plane({"cv::transpose", [](Plane from, Plane to) { cv::transpose(from, to); }});
    const int axis = step.direction == kHalf ? -1 : step.direction == kHorizontal;
    return each_plane({"cv::flip", [axis](Plane from, Plane to) { cv::flip(from, to, axis); }});
  }

  std::vector<Way> operator()(Crop /*step*/) const {
    return each_plane({"cv::Mat::copyTo", [](Plane from, Plane to) { middle_of(from, to.size()).copyTo(to); }});
  }

  std::vector<Way> operator()(vision::Step step) const {
    std::string difference;
    if (auto* blur = std::get_if<vision::Blur>(&step)) {
      if (blur->ksize > kMostTapsOfAPeer) return {};
      if (blur->border == cv::BORDER_WRAP) {
        blur->border = cv::BORDER_REFLECT_101;
        difference = "border";
      }
    }
    return on_each_plane(in, [&](size_t plane) {
      const auto steps = std::make_shared<vision::OpenCvSteps<cv::Mat>>();
      const auto run = [steps, own = plane == 0 ? step : on_chroma(step)](Plane from, cv::Mat to) {
        steps->apply(own, from, to);
      };
      return std::vector<PlaneWay>{{"OpenCV", run, difference}};
    });
  }

  std::vector<Way> each_plane(const PlaneWay& way) const {
    if (in.format != out.format) return {};
    return on_each_plane(in, [&](size_t) { return std::vector{way}; });
  }

  const Frame &in, &out;
  Maps& maps;
};

class CpuPeer : public Peer {
 public:
  Task nearest(Task task) const override {
    const auto* demosaic = std::get_if<Demosaic>(&task.operation);
    if (demosaic && demosaic->method == "directional") task.output = "RGB";
    return Peer::nearest(task);
  }

  Frame copy_of(const Frame& on_host) override {
    Frame copy(on_host.format, on_host.size, on_host.rows);
    std::memcpy(copy.memory.get(), on_host.memory.get(), copy.bytes);
    return copy;
  }

  cv::Mat to_host(const cv::Mat& plane) override { return plane; }

 private:
  Memory allocate(size_t bytes) override { return allocate_on_host(bytes); }

  std::vector<Way> ways(const Operation& operation, const Frame& in, const Frame& out, Maps& maps) override {
    return std::visit(CpuWays{in, out, maps}, operation);
  }
};

}  // namespace

std::unique_ptr<Peer> make_cpu_peer() { return std::make_unique<CpuPeer>(); }

}  // namespace gstcl
