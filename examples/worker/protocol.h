// One frame for each connection to a SOCK_SEQPACKET Unix socket.
// The request is the frame's caps as text, with one descriptor: a memfd that holds the frame and has F_SEAL_SHRINK.
// The worker writes the result over the frame, and then sends a Reply.
#pragma once

#include <sys/un.h>

#include <cstddef>
#include <cstdint>

namespace worker {

constexpr size_t kMaxText = 1024;
constexpr size_t kMaxFrameBytes = size_t{256} << 20;
constexpr size_t kMaxSocketPath = sizeof(sockaddr_un::sun_path) - 1;

struct Reply {
  uint64_t result_bytes;  // 0 after a failure
  char text[kMaxText];    // the result's caps, or the cause of the failure; ends with a zero
};

}  // namespace worker
