#include "tests/benchmarks/peers/npp.h"

#include "tests/benchmarks/peers/npp_ways.h"
#include "tests/benchmarks/support/gate.h"

namespace gstcl {

Task NppPeer::nearest(Task task) const {
  task = Peer::nearest(task);
  const bool only_converts = std::holds_alternative<Convert>(task.operation);
  // It has few functions for interleaved chroma, and none from YUV to RGBx.
  if (task.input == "NV12" && !only_converts) task.input = "I420";
  if (task.output == "NV12" && !(only_converts && is_yuv(task.input))) task.output = "I420";
  if (task.output == "RGBx" && is_yuv(task.input)) task.output = "RGB";
  return task;
}

Frame NppPeer::copy_of(const Frame& on_host) {
  Frame copy(on_host.format, on_host.size, on_host.rows, [&](size_t bytes) { return allocate(bytes); });
  stream.copy(copy.memory.get(), on_host.memory.get(), copy.bytes);
  return copy;
}

std::optional<double> NppPeer::gated_ms(double host_ms, const std::function<void()>& queue) {
  const cuda::Libraries& cuda = stream.libraries;
  if (!gate_) gate_ = allocate(2 * Gate::kBytes);
  std::array<void*, 2> events{};
  for (void*& event : events) cuda["cudaEventCreate"](&event);
  const cuda::Function record = cuda["cudaEventRecord"];
  for (int i = 0; i < Gate::copies(host_ms); ++i) stream.copy(gate_.get(), gate_.get() + Gate::kBytes, Gate::kBytes);
  record(events[0], stream.handle());
  queue();
  record(events[1], stream.handle());
  finish();
  float ms = 0;
  cuda["cudaEventElapsedTime"](&ms, events[0], events[1]);
  for (void* event : events) cuda["cudaEventDestroy"](event);
  return ms;
}

std::vector<Way> NppPeer::ways(const Operation& operation, const Frame& in, const Frame& out, Maps& maps) {
  return std::visit(npp::Ways{stream, in, out, maps, low_bits_}, operation);
}

std::vector<Way> npp::Ways::operator()(const vision::Step& step) const {
  return on_each_plane(in, [&](size_t plane) {
    return std::visit(PlaneWays{stream, in.planes[plane]}, plane == 0 ? step : on_chroma(step));
  });
}

}  // namespace gstcl
