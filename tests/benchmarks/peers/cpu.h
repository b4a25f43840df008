// The peer on a CPU: OpenCV, and what videoconvertscale does.
#pragma once

#include "tests/benchmarks/peers/peer.h"

namespace gstcl {

std::unique_ptr<Peer> make_cpu_peer();

}  // namespace gstcl
