#include "tests/benchmarks/sweep/measure.h"

#include "tests/benchmarks/peers/cpu.h"
#include "tests/benchmarks/peers/npp.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl::sweep {
namespace {

constexpr double kSecondsOnCpu = 0.03, kSecondsOnGpu = 0.012;
constexpr int kRowsCompared = 64;
constexpr int kGatedFrames = 32;

// `ms` is the time per frame with the host in it.
Figure device_ms(double ms, const std::function<Figure(double host_ms)>& gated_ms) {
  const Figure fastest = std::min(gated_ms(kGatedFrames * ms), gated_ms(kGatedFrames * ms));
  return fastest ? Figure(*fastest / kGatedFrames) : std::nullopt;
}

// With at most three channels, as a peer's nearest form may have.
cv::Mat colours_of(const cv::Mat& plane) {
  if (plane.channels() < 4) return plane;
  cv::Mat colours;
  cv::cvtColor(plane, colours, cv::COLOR_RGBA2RGB);
  return colours;
}

std::string compare_planes(Checker& checker, const Frame& ours, const std::vector<cv::Mat>& peers) {
  std::string error;
  for (size_t i = 0; i < (peers.size() == ours.planes.size() ? peers.size() : 1); ++i) {
    const cv::Mat own = some_rows(ours.planes[i], kRowsCompared);
    error = worse_cell(error, checker.compare(colours_of(own), colours_of(peers[i]), kSamePicture));
  }
  return error;
}

std::string compare_edges(Checker& checker, const vision::EdgeBounds& whole, const Frame& ours, const cv::Mat& peers) {
  const vision::EdgeBounds bounds{some_rows(whole.strong, kRowsCompared), some_rows(whole.weak, kRowsCompared)};
  const cv::Mat own = some_rows(ours.planes[0], kRowsCompared);
  return worse_cell(checker.compare(own, bounds.nearest_to(own)),
                    checker.compare(peers, bounds.nearest_to(peers), kSamePicture));
}

}  // namespace

Element::Element(const Case& subject, Inputs& inputs)
    : buffers_(inputs.buffers(subject.input, subject.content)),
      stream_(subject.elements(inputs.shape.size, inputs.maps), Ending::kDiscard),
      format_(subject.output),
      size_(size_after(subject.operation, inputs.shape.size)) {
  gst_cl_context_give_to(inputs.context.get(), stream_.pipeline().get());
  stream_.start(frame_caps(subject.input, inputs.shape.size).get());
}

void Element::run(int frames) {
  stream_.run(frames, [this] { return next(); });
}

void Element::push(int frames) {
  for (int i = 0; i < frames; ++i) stream_.push(next());
}

Frame Element::last_output() const {
  GstBuffer* buffer = gst_buffer_ref(gst_sample_get_buffer(stream_.last_output().get()));
  const auto map = [&](size_t bytes) {
    GstMapInfo info;
    if (!gst_buffer_map(buffer, &info, GST_MAP_READ) || info.size < bytes)
      throw std::runtime_error("A frame cannot be read");
    return Memory(info.data, [buffer, info](uchar*) mutable {
      gst_buffer_unmap(buffer, &info);
      gst_buffer_unref(buffer);
    });
  };
  return {format_, size_, Rows::kUsual, map};
}

Meter::Meter(Bench& bench)
    : bench_(bench),
      stopwatch_{bench.options.seconds > 0 ? bench.options.seconds : (bench.on_cpu ? kSecondsOnCpu : kSecondsOnGpu),
                 bench.options.one_thread} {
  if (bench.on_cpu && bench.options.peers) peer_ = make_cpu_peer();
  if (bench.cuda()) peer_ = std::make_unique<NppPeer>(*bench.cuda());
  if (bench.on_cpu) return;
  g_autoptr(GstCLContext) context = gst_cl_context_of_element(bench.idle_pipeline.get());
  gate_.emplace(cl::Context(gst_cl_context_get_handle(context), true));
}

std::vector<cv::Mat> Meter::time_peer(const Case& subject, Inputs& inputs, Cell& cell) {
  const Task task = peer_->nearest(subject);
  const std::vector<Frame>& frames = inputs.copies(task.input, subject.content, *peer_);
  Route route;
  if (!peer_->extend(route, frames.front(), task.operation, task.output, inputs.maps, stopwatch_)) return {};
  cell.peer_name = route.name();
  cell.difference = route.difference();
  if (task.input != subject.input || task.output != subject.output)
    cell.difference += join(cell.difference.empty() ? "" : " + ", task.input, " to ", task.output);

  size_t turn = 0;
  const auto queue = [&](int count) {
    for (int i = 0; i < count; ++i) route.run(frames[turn++ % frames.size()]);
  };
  const double ms = stopwatch_.ms_per_frame([&](int count) {
    queue(count);
    peer_->finish();
  });
  cell.peer.ms = ms;
  if (ms < kHostBoundMs)
    cell.peer.device_ms =
        device_ms(ms, [&](double host_ms) { return peer_->gated_ms(host_ms, [&] { queue(kGatedFrames); }); });

  std::vector<cv::Mat> rows;
  for (const cv::Mat& plane : route.stages.back().second.planes)
    rows.push_back(peer_->to_host(some_rows(plane, kRowsCompared)).clone());
  return rows;
}

Cell Meter::measure(const Case& subject, Inputs& inputs) {
  Cell cell{subject.name(), inputs.shape};
  const std::vector<cv::Mat> peers = peer_ ? time_peer(subject, inputs, cell) : std::vector<cv::Mat>();

  Element element(subject, inputs);
  // Builds the programs and fills the pools. On a GPU it also uploads every frame.
  const size_t frames = inputs.buffers(subject.input, subject.content).size();
  element.run(bench_.on_cpu ? 1 : static_cast<int>(frames) + 2);
  const double ms = stopwatch_.ms_per_frame([&](int count) { element.run(count); });
  cell.ours.ms = ms;
  if (gate_ && (cell.peer.device_ms || ms < 2 * kHostBoundMs)) {
    cell.ours.device_ms = device_ms(ms, [&](double host_ms) {
      const double gated = gate_->ms_of(host_ms, [&] { element.push(kGatedFrames); });
      element.run(1);
      return gated;
    });
  }
  // OpenCV 4's VNG is faulty, so it shows nothing about our output.
  if (peers.empty() || cell.difference.starts_with("VNG")) return cell;
  if (cell.difference == kOtherHysteresis) {
    const auto step = std::get<vision::Canny>(std::get<vision::Step>(subject.operation));
    const vision::EdgeBounds bounds = edge_bounds(step, inputs.frame(subject.input, subject.content).planes[0]);
    cell.error = compare_edges(bench_.checker, bounds, element.last_output(), peers[0]);
  } else {
    cell.error = compare_planes(bench_.checker, element.last_output(), peers);
  }
  return cell;
}

}  // namespace gstcl::sweep
