// One case's times at one shape.
#pragma once

#include <algorithm>

#include "tests/benchmarks/support/table.h"
#include "tests/benchmarks/sweep/shape.h"

namespace gstcl::sweep {

// Where a peer takes less, the host sets the pace of both sides, so the device's own times are compared.
inline constexpr double kHostBoundMs = 0.02;

inline Figure faster_of(Figure one, Figure other) { return one && other ? std::min(one, other) : one ? one : other; }

struct Times {
  void keep_fastest(const Times& other) {
    ms = faster_of(ms, other.ms);
    device_ms = faster_of(device_ms, other.device_ms);
  }

  Figure ms;         // per frame, back to back
  Figure device_ms;  // the same behind a gate, on one queue; only on a GPU, and where frames are quick
};

struct Cell {
  bool compares_devices() const { return peer.ms && *peer.ms < kHostBoundMs && peer.device_ms && ours.device_ms; }
  Figure compared(const Times& times) const { return compares_devices() ? times.device_ms : times.ms; }
  // Above 1 where the element is faster than its peer.
  Figure ahead() const { return ours.ms && peer.ms ? Figure(*compared(peer) / *compared(ours)) : std::nullopt; }
  std::string element() const { return name.substr(0, name.find(' ')); }
  void merge(const Cell& again) {
    ours.keep_fastest(again.ours);
    peer.keep_fastest(again.peer);
    if (again.error.starts_with("WRONG")) error = again.error;
  }

  std::string name;
  Shape shape;
  Times ours = {}, peer = {};
  std::string peer_name = {};
  std::string difference = {};  // of the peer's nearest form
  std::string error = {};       // between the two outputs, as from Checker
};

}  // namespace gstcl::sweep
