#include "tests/benchmarks/npp_peer.h"

#include <array>
#include <cstring>
#include <deque>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"
#include "examples/support/timing.h"
#include "tests/benchmarks/opencv_peer.h"

namespace gstcl {
namespace {

// A stream with the memory for one frame's way through the steps.
class Lane {
 public:
  Lane(const npp::Api& api, const Work& work, Footage& footage)
      : api_(api), steps_(work.steps), deep_(work.is_deep()), size_{footage.size().width, footage.size().height} {
    api.create_stream(&context_.stream);
    resources_.emplace_back(context_.stream, api.destroy_stream.unchecked());
    context_ = api.context_of(context_.stream);
    for (const Step step : steps_) {
      results_.push_back(allocate(output_bytes()));
      if (step == Step::kAutoGamma)
        prepare_tone(reference_tone_curve(work, footage.lens, footage.frames(work.input)[0]));
      if (step == Step::kRemap) prepare_maps(footage.lens);
    }
  }

  size_t output_bytes() const { return static_cast<size_t>(stride()) * size_.height; }
  int output_type() const { return deep_ ? CV_16UC4 : CV_8UC4; }

  template <class T = uint8_t>
  T* allocate(size_t bytes) {
    void* memory = nullptr;
    api_.allocate(&memory, bytes);
    resources_.emplace_back(memory, api_.free.unchecked());
    return static_cast<T*>(memory);
  }

  uint8_t* allocate_pinned(size_t bytes) {
    void* memory = nullptr;
    api_.allocate_pinned(&memory, bytes);
    resources_.emplace_back(memory, api_.free_pinned.unchecked());
    return static_cast<uint8_t*>(memory);
  }

  template <class T = uint8_t>
  T* upload(const cv::Mat& image) {
    const size_t bytes = bytes_of(image).size();
    T* memory = allocate<T>(bytes);
    copy(memory, image.data, bytes);
    finish();
    return memory;
  }

  void copy(void* to, const void* from, size_t bytes) const {
    api_.copy_async(to, from, bytes, npp::kCopyByAddress, context_.stream);
  }
  void finish() const { api_.finish_stream(context_.stream); }

  const uint8_t* process(const uint8_t* input) {
    for (size_t i = 0; i < steps_.size(); ++i) apply(steps_[i], i == 0 ? input : results_[i - 1], results_[i]);
    return results_.back();
  }

  cv::Mat result_for(const uint8_t* input) {
    cv::Mat output(size_.height, size_.width, output_type());
    copy(output.data, process(input), output_bytes());
    finish();
    return output;
  }

 private:
  int stride() const { return CV_ELEM_SIZE(output_type()) * size_.width; }

  void prepare_tone(const cv::Mat& curve) {
    highest_.fill(curve.cols);
    bin_edges_.fill(curve.cols + 1);
    tables_.fill(upload(curve));
    for (int*& histogram : histograms_) histogram = allocate<int>(curve.cols * sizeof(int));
    size_t scratch_bytes = 0;
    (deep_ ? api_.deep_histogram_scratch_size : api_.histogram_scratch_size)(size_, bin_edges_.data(), &scratch_bytes,
                                                                             context_);
    scratch_ = allocate(scratch_bytes);
  }

  void prepare_maps(const Lens& lens) {
    cv::Mat x, y;
    cv::initUndistortRectifyMap(lens.camera, lens.distortion, cv::noArray(), lens.camera, lens.size, CV_32FC1, x, y);
    map_x_ = upload<float>(x);
    map_y_ = upload<float>(y);
  }

  void apply(Step step, const uint8_t* in, uint8_t* out) {
    const int stride = this->stride(), map_stride = sizeof(float) * size_.width;
    const npp::Rect all{0, 0, size_.width, size_.height};
    switch (step) {
      case Step::kBilinear:
      case Step::kMalvar:
        if (deep_) {
          return api_.deep_demosaic(in, 2 * size_.width, size_, all, out, stride, npp::kBayerRggb,
                                    npp::kInterpolationUndefined, kSensorWhite, context_);
        }
        return api_.demosaic(in, size_.width, size_, all, out, stride, npp::kBayerRggb, npp::kInterpolationUndefined,
                             255, context_);
      case Step::kAutoGamma:
        (deep_ ? api_.deep_histogram : api_.histogram)(in, stride, size_, histograms_.data(), bin_edges_.data(),
                                                       lowest_.data(), highest_.data(), scratch_, context_);
        return (deep_ ? api_.deep_look_up : api_.look_up)(in, stride, out, stride, size_, tables_.data(),
                                                          deep_ ? kSensorDepth : 8, context_);
      case Step::kRemap:
        return (deep_ ? api_.deep_remap : api_.remap)(in, size_, stride, all, map_x_, map_stride, map_y_, map_stride,
                                                      out, stride, size_, npp::kInterpolationLinear, context_);
      case Step::kGaussian:
        return (deep_ ? api_.deep_gaussian : api_.gaussian)(in, stride, size_, {0, 0}, out, stride, size_,
                                                            npp::kMask5x5, npp::kBorderReplicate, context_);
      case Step::kCorrectedMalvar:
      case Step::kDirectional:
      case Step::kToNv12:
        throw std::logic_error("NPP is not timed on this step");
    }
  }

  const npp::Api& api_;
  std::vector<Step> steps_;
  bool deep_;
  npp::Size size_;
  npp::StreamContext context_{};
  std::vector<std::unique_ptr<void, int (*)(void*)>> resources_;
  std::vector<uint8_t*> results_;
  std::array<const uint8_t*, 4> tables_{};
  std::array<int*, 4> histograms_{};
  std::array<int, 4> bin_edges_{}, lowest_{}, highest_{};
  uint8_t* scratch_ = nullptr;
  const float *map_x_ = nullptr, *map_y_ = nullptr;
};

}  // namespace

double npp_ms(const npp::Api& api, double seconds, const std::function<void(size_t turn)>& frame) {
  size_t turn = 0;
  return ms_per_frame(seconds, [&](int frames) {
    for (int i = 0; i < frames; ++i) frame(turn++);
    api.finish();
  });
}

NppResult npp_resident(const npp::Api& api, const Work& work, Footage& footage, double seconds) {
  Lane lane(api, work, footage);
  std::vector<const uint8_t*> inputs;
  for (const cv::Mat& frame : footage.frames(work.input)) inputs.push_back(lane.upload(frame));
  const double ms = npp_ms(api, seconds, [&](size_t turn) { lane.process(inputs[turn % inputs.size()]); });
  return {ms, lane.result_for(inputs.front())};
}

NppResult npp_host_to_host(const npp::Api& api, const Work& work, Footage& footage, double seconds) {
  constexpr size_t kInFlight = 3;
  const std::vector<cv::Mat>& frames = footage.frames(work.input);
  const size_t input_bytes = bytes_of(frames.front()).size();
  std::deque<Lane> lanes;
  std::vector<uint8_t*> device_inputs, host_inputs, host_outputs;
  for (size_t i = 0; i < kInFlight; ++i) {
    Lane& lane = lanes.emplace_back(api, work, footage);
    device_inputs.push_back(lane.allocate(input_bytes));
    host_outputs.push_back(lane.allocate_pinned(lane.output_bytes()));
  }
  for (const cv::Mat& frame : frames) {
    host_inputs.push_back(lanes.front().allocate_pinned(input_bytes));
    std::memcpy(host_inputs.back(), frame.data, input_bytes);
  }
  const auto send = [&](size_t turn) {
    const size_t slot = turn % kInFlight;
    Lane& lane = lanes[slot];
    lane.finish();
    lane.copy(device_inputs[slot], host_inputs[turn % frames.size()], input_bytes);
    lane.copy(host_outputs[slot], lane.process(device_inputs[slot]), lane.output_bytes());
  };
  const double ms = npp_ms(api, seconds, send);
  send(0);
  api.finish();
  return {ms, cv::Mat(footage.size(), lanes.front().output_type(), host_outputs[0]).clone()};
}

}  // namespace gstcl
