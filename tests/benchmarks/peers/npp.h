// The peer on an NVIDIA GPU: NPP, and cuFFT for the DFT.
#pragma once

#include "tests/benchmarks/peers/cuda.h"
#include "tests/benchmarks/peers/peer.h"

namespace gstcl {

class NppPeer : public Peer {
 public:
  // `low_bits` is as for OpenCvTone.
  explicit NppPeer(const cuda::Libraries& libraries, int low_bits = 4) : stream(libraries), low_bits_(low_bits) {}

  Task nearest(Task task) const override;
  Frame copy_of(const Frame& on_host) override;
  cv::Mat to_host(const cv::Mat& plane) override { return stream.download(plane); }
  void finish() override { stream.finish(); }
  std::optional<double> gated_ms(double host_ms, const std::function<void()>& queue) override;

  const cuda::Stream stream;

 private:
  Memory allocate(size_t bytes) override { return stream.libraries.allocate(bytes); }
  std::vector<Way> ways(const Operation& operation, const Frame& in, const Frame& out, Maps& maps) override;

  int low_bits_;
  Memory gate_;
};

}  // namespace gstcl
