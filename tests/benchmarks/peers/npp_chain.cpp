#include "tests/benchmarks/peers/npp_chain.h"

#include <cstring>
#include <deque>

#include "tests/benchmarks/peers/npp.h"

namespace gstcl {
namespace {

struct Chain {
  std::string input, output;  // every operation gives the output's format
  std::vector<Operation> operations;
};

Operation operation_of(Step step) {
  if (step == Step::kAutoGamma) return Tone();
  if (step == Step::kRemap) return Remap{Remap::Map::kLens};
  if (step == Step::kGaussian) return vision::Blur{kGaussianSize, kGaussianSigma};
  if (step == Step::kBilinear || step == Step::kMalvar) return Demosaic{"bilinear"};
  throw std::logic_error("NPP is not timed on this step");
}

Chain chain_of(const Work& work) {
  Chain chain{format_name(work.input), format_name(work.output()), {}};
  for (const Step step : work.steps) chain.operations.push_back(operation_of(step));
  return chain;
}

// A stream with one frame's way through a chain. Deep samples keep the sensor's scale until the tone table.
class Lane {
 public:
  Lane(const cuda::Libraries& cuda, const Chain& chain, const cv::Mat& first) : peer(cuda, 0), format_(chain.input) {
    constexpr Stopwatch kForTrials{0.02};
    Maps maps(first.size());
    input = upload(first);
    for (const Operation& operation : chain.operations) {
      if (!peer.extend(route, input, operation, chain.output, maps, kForTrials))
        throw std::logic_error("NPP cannot do " + element_of(operation));
    }
  }

  Frame upload(const cv::Mat& picture) {
    const auto borrow = [&](size_t) { return Memory(picture.data, [](uchar*) {}); };
    return peer.copy_of({format_, picture.size(), Rows::kUnpadded, borrow});
  }

  NppPeer peer;
  Route route;
  Frame input;

 private:
  std::string format_;
};

NppResult resident(const cuda::Libraries& cuda, const Chain& chain, const std::vector<cv::Mat>& frames,
                   double seconds) {
  Lane lane(cuda, chain, frames.front());
  std::vector<Frame> inputs;
  inputs.reserve(frames.size());
  for (const cv::Mat& frame : frames) inputs.push_back(lane.upload(frame));
  size_t turn = 0;
  const double ms = ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) lane.route.run(inputs[turn++ % inputs.size()]);
    lane.peer.finish();
  });
  return {ms, lane.peer.to_host(lane.route.run(inputs.front()).planes[0])};
}

}  // namespace

NppResult npp_resident(const cuda::Libraries& cuda, const Work& work, Footage& footage, double seconds) {
  return resident(cuda, chain_of(work), footage.frames(work.input), seconds);
}

NppResult npp_vision(const cuda::Libraries& cuda, vision::Steps steps, Footage& footage, double seconds) {
  return resident(cuda, {"RGBx", "GRAY8", {steps.begin(), steps.end()}}, footage.frames(Format::kRgbx), seconds);
}

NppResult npp_host_to_host(const cuda::Libraries& cuda, const Work& work, Footage& footage, double seconds) {
  constexpr size_t kInFlight = 3;
  const std::vector<cv::Mat>& frames = footage.frames(work.input);
  std::deque<Lane> lanes;
  std::vector<Frame> outputs;
  for (size_t i = 0; i < kInFlight; ++i) {
    lanes.emplace_back(cuda, chain_of(work), frames.front());
    outputs.emplace_back(format_name(work.output()), footage.size(), Rows::kUsual,
                         [&](size_t bytes) { return cuda.allocate_pinned(bytes); });
  }
  const size_t input_bytes = lanes.front().input.bytes;
  std::vector<Memory> inputs;
  for (const cv::Mat& frame : frames)
    std::memcpy(inputs.emplace_back(cuda.allocate_pinned(input_bytes)).get(), frame.data, input_bytes);

  const auto send = [&](size_t turn) {
    Lane& lane = lanes[turn % kInFlight];
    const Frame& output = outputs[turn % kInFlight];
    lane.peer.finish();
    lane.peer.stream.copy(lane.input.memory.get(), inputs[turn % inputs.size()].get(), input_bytes);
    lane.peer.stream.copy(output.memory.get(), lane.route.run(lane.input).memory.get(), output.bytes);
  };
  size_t turn = 0;
  const double ms = ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) send(turn++);
    for (Lane& lane : lanes) lane.peer.finish();
  });
  send(0);
  lanes.front().peer.finish();
  return {ms, outputs.front().planes[0].clone()};
}

}  // namespace gstcl
