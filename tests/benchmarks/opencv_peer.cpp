#include "tests/benchmarks/opencv_peer.h"

#include <limits>
#include <opencv2/calib3d.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include "examples/support/timing.h"
#include "gst/base/error.h"
#include "tests/benchmarks/tone_curve.h"

namespace gstcl {
namespace {

// OpenCV has no Malvar-He-Cutler demosaic, so this one is only ever a reference.
void malvar(cv::InputArray in, cv::OutputArray out) {
  cv::Mat raw;
  in.getMat().convertTo(raw, CV_32F);
  using Taps = cv::Matx<float, 5, 5>;
  // clang-format off
  const Taps green{0, 0, -2, 0, 0,   0, 0, 4, 0, 0,    -2, 4, 8, 4, -2,   0, 0, 4, 0, 0,    0, 0, -2, 0, 0};
  const Taps along{0, 0, 1, 0, 0,    0, -2, 0, -2, 0,  -2, 8, 10, 8, -2,  0, -2, 0, -2, 0,  0, 0, 1, 0, 0};
  const Taps across{0, 0, -3, 0, 0,  0, 4, 0, 4, 0,    -3, 0, 12, 0, -3,  0, 4, 0, 4, 0,    0, 0, -3, 0, 0};
  // clang-format on
  const std::array taps = {green, along, along.t(), across};
  enum { kGreen, kInRow, kInColumn, kDiagonal, kOwn };
  std::array<cv::Mat, 5> estimates;
  estimates[kOwn] = raw;
  cv::parallel_for_({0, kOwn}, [&](const cv::Range& range) {
    for (int i = range.start; i < range.end; ++i) cv::filter2D(raw, estimates[i], -1, taps[i] * (1.0F / 16));
  });
  const std::array<cv::Vec3i, 4> choices = {
      {{kOwn, kGreen, kDiagonal}, {kInRow, kOwn, kInColumn}, {kInColumn, kOwn, kInRow}, {kDiagonal, kGreen, kOwn}}};
  cv::Mat colours(raw.size(), CV_32FC4);
  colours.forEach<cv::Vec4f>([&](cv::Vec4f& pixel, const int* at) {
    const cv::Vec3i& choice = choices[at[0] % 2 * 2 + at[1] % 2];
    for (int channel = 0; channel < 3; ++channel) pixel[channel] = estimates[choice[channel]].at<float>(at[0], at[1]);
    pixel[3] = 255;
  });
  colours.convertTo(out, in.depth());
}

// Also only a reference. From kPackedBayer to colours at the sensor's depth.
void corrected_malvar(const cv::Mat& bytes, cv::OutputArray out) {
  cv::Mat levels, colours;
  unpacked(bytes).convertTo(levels, CV_32F);
  levels.forEach<float>([](float& sample, const int* at) {
    sample = std::clamp(kGains[at[0] % 2 + at[1] % 2] * (sample - kBlackLevel) / (kWhiteLevel - kBlackLevel), 0.0, 1.0);
  });
  malvar(levels, colours);
  cv::Mat matrix = cv::Mat::zeros(4, 4, CV_64F);
  cv::Mat(cv::Matx33d(kColourMatrix.data())).copyTo(matrix({0, 3}, {0, 3}));
  cv::transform(colours, colours, matrix);
  colours.convertTo(out, CV_16U, kSensorWhite);
}

// cv::LUT takes 16 bits only in the newest releases.
void look_up_deep(const cv::Mat& in, const cv::Mat& table, cv::OutputArray out) {
  out.create(in.size(), in.type());
  cv::Mat result = out.getMat();
  cv::parallel_for_({0, in.rows}, [&](const cv::Range& rows) {
    std::transform(in.ptr<ushort>(rows.start), in.ptr<ushort>(rows.end - 1) + in.cols * in.channels(),
                   result.ptr<ushort>(rows.start),
                   [entries = table.ptr<ushort>()](ushort sample) { return entries[sample & kSensorWhite]; });
  });
}

// `Image` is cv::Mat or cv::UMat. Nothing is allocated after the first frame.
// Deep samples keep the sensor's scale until the tone table, which saves a pass.
template <class Image>
class Chain {
 public:
  Chain(const Work& work, const Lens& lens, int channels = 4, int map_type = CV_16SC2)
      : steps_(work.steps), results_(steps_.size()), channels_(channels) {
    if (!work.has(Step::kRemap)) return;
    cv::initUndistortRectifyMap(lens.camera, lens.distortion, cv::noArray(), lens.camera, lens.size, map_type, map_x_,
                                map_y_);
  }

  const Image& process(const Image& input) {
    for (size_t i = 0; i < steps_.size(); ++i) apply(steps_[i], i == 0 ? input : results_[i - 1], results_[i]);
    return results_.back();
  }

  void process_from_host(const cv::Mat& input, cv::Mat& output) {
    input.copyTo(uploaded_);
    process(uploaded_).copyTo(output);
  }

  cv::Mat curve;

 private:
  static cv::Mat mat_of(cv::InputArray image) { return image.getMat(); }

  void apply(Step step, const Image& in, Image& out) {
    switch (step) {
      case Step::kBilinear:
        return cv::cvtColor(in, out, channels_ == 4 ? cv::COLOR_BayerBG2RGBA : cv::COLOR_BayerBG2RGB);
      case Step::kMalvar:
      case Step::kDirectional:
        return malvar(in, out);
      case Step::kCorrectedMalvar:
        return corrected_malvar(mat_of(in), out);
      case Step::kAutoGamma:
        curve = tone_curve(histograms(in));
        if (in.depth() == CV_16U) return look_up_deep(mat_of(in), curve, out);
        curve.copyTo(table_);
        return cv::LUT(in, table_, out);
      case Step::kRemap:
        return cv::remap(in, out, map_x_, map_y_, cv::INTER_LINEAR);
      case Step::kGaussian:
        return cv::GaussianBlur(in, out, {kGaussianSize, kGaussianSize}, kGaussianSigma);
      case Step::kToNv12:
        return nv12_of(mat_of(in)).copyTo(out);
    }
  }

  Histograms histograms(const Image& in) {
    // Only the one-channel histogram has an OpenCL path.
    constexpr bool kSplit = std::is_same_v<Image, cv::UMat>;
    if (kSplit) cv::split(in, planes_);
    const int bins = in.depth() == CV_16U ? kSensorWhite + 1 : 256;
    Histograms counts;
    for (int channel = 0; channel < 3; ++channel) {
      cv::calcHist(std::vector<Image>{kSplit ? planes_[channel] : in}, {kSplit ? 0 : channel}, cv::noArray(), counts_,
                   {bins}, {0, static_cast<float>(bins)});
      counts_.copyTo(counts[channel]);
    }
    return counts;
  }

  std::vector<Step> steps_;
  std::vector<Image> results_, planes_;
  Image uploaded_, counts_, table_, map_x_, map_y_;
  int channels_;
};

template <class Image>
std::vector<Image> placed(const std::vector<cv::Mat>& frames, int channels) {
  std::vector<Image> images(frames.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].channels() > channels) {
      cv::cvtColor(frames[i], images[i], cv::COLOR_RGBA2RGB);
    } else {
      frames[i].copyTo(images[i]);
    }
  }
  return images;
}

template <class Image>
double fastest_ms(const Work& work, Footage& footage, bool host_to_host, double seconds) {
  const std::vector<cv::Mat>& frames = footage.frames(work.input);
  double fastest = std::numeric_limits<double>::infinity();
  for (const int channels : {4, 3}) {
    const std::vector<Image> inputs = host_to_host ? std::vector<Image>() : placed<Image>(frames, channels);
    for (const int map_type : work.has(Step::kRemap) ? std::vector{CV_16SC2, CV_32FC1} : std::vector{CV_16SC2}) {
      Chain<Image> chain(work, footage.lens, channels, map_type);
      cv::Mat output;
      size_t turn = 0;
      const auto batch = [&](int count) {
        for (int i = 0; i < count; ++i, turn = (turn + 1) % frames.size()) {
          if (host_to_host) {
            chain.process_from_host(frames[turn], output);
          } else {
            chain.process(inputs[turn]);
          }
        }
        if (std::is_same_v<Image, cv::UMat>) cv::ocl::finish();
      };
      fastest = std::min(fastest, ms_per_frame(seconds, batch));
    }
  }
  return fastest;
}

}  // namespace

double opencv_ms(const Work& work, Footage& footage, OpenCvPath path, double seconds) {
  if (path == OpenCvPath::kMat) return fastest_ms<cv::Mat>(work.for_peers(), footage, false, seconds);
  return fastest_ms<cv::UMat>(work.for_peers(), footage, path == OpenCvPath::kUMatHostToHost, seconds);
}

double opencv_vng_ms(Footage& footage, double seconds) {
  const std::vector<cv::Mat>& frames = footage.frames(Format::kBayer);
  cv::Mat output;
  size_t turn = 0;
  return ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) cv::cvtColor(frames[turn++ % frames.size()], output, cv::COLOR_BayerBG2RGB_VNG);
  });
}

void make_opencv_use(const cl::Device& device) {
  const std::string name = device.getInfo<CL_DEVICE_NAME>();
  g_setenv("OPENCV_OPENCL_DEVICE", join("::", name.substr(0, name.find(':'))).c_str(), TRUE);
  if (!cv::ocl::useOpenCL() || cv::ocl::Device::getDefault().ptr() != device()) {
    throw std::runtime_error("OpenCV cannot use " + name);
  }
}

cv::Mat opencv_umat_result(const Work& work, const Lens& lens, const cv::Mat& input) {
  cv::Mat output;
  Chain<cv::UMat>(work, lens).process_from_host(input, output);
  return output;
}

cv::Mat reference(const Work& work, const Lens& lens, const cv::Mat& input) {
  cv::Mat output = Chain<cv::Mat>(work, lens).process(input);
  if (work.is_deep() && !work.has(Step::kAutoGamma)) output *= 65535.0 / kSensorWhite;
  return output;
}

cv::Mat reference_tone_curve(const Work& work, const Lens& lens, const cv::Mat& input) {
  Chain<cv::Mat> chain(work, lens);
  chain.process(input);
  return chain.curve;
}

}  // namespace gstcl
