// Times a case on the plugin and on its peer, and compares their outputs.
#pragma once

#include "tests/benchmarks/bench.h"
#include "tests/benchmarks/support/gate.h"
#include "tests/benchmarks/sweep/cell.h"
#include "tests/benchmarks/sweep/inputs.h"

namespace gstcl::sweep {

// A case's element in a running pipeline, with frames that stay on the device.
class Element {
 public:
  Element(const Case& subject, Inputs& inputs);

  void run(int frames);
  // Does not wait.
  void push(int frames);
  Frame last_output() const;

 private:
  Owned<GstBuffer> next() { return Owned<GstBuffer>(gst_buffer_ref(buffers_[turn_++ % buffers_.size()].get())); }

  const std::vector<Owned<GstBuffer>>& buffers_;
  FrameStream stream_;
  std::string format_;
  cv::Size size_;
  size_t turn_ = 0;
};

class Meter {
 public:
  explicit Meter(Bench& bench);

  Cell measure(const Case& subject, Inputs& inputs);

 private:
  // Returns some rows of each plane of the peer's output, or nothing where it has no way.
  std::vector<cv::Mat> time_peer(const Case& subject, Inputs& inputs, Cell& cell);

  Bench& bench_;
  Stopwatch stopwatch_;
  std::unique_ptr<Peer> peer_;  // or none
  std::optional<Gate> gate_;    // on a GPU
};

}  // namespace gstcl::sweep
