// Timing in a few milliseconds, for the sweep's many cells and for choosing among a peer's ways.
#pragma once

#include <ctime>

#include "common/timing.h"

namespace gstcl {

// Returns only when the device has finished that many frames.
using Batch = std::function<void(int frames)>;

inline double processor_ms(const std::function<void()>& work) {
  const std::clock_t start = std::clock();
  work();
  return 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

struct Stopwatch {
  // The fastest of up to four batches that together take about `seconds`. Slow frames get fewer runs.
  double ms_per_frame(const Batch& batch) const {
    constexpr int kBatches = 4;
    const auto time = [&](int frames) {
      const auto work = [&] { batch(frames); };
      return counts_processor_time ? processor_ms(work) : elapsed_ms(work);
    };
    const double batch_ms = 1e3 * seconds / kBatches;
    batch(1);  // which may allocate
    int frames = 1;
    double ms = time(frames);
    while (ms < batch_ms / 2) ms = time(frames *= static_cast<int>(std::clamp(batch_ms / ms, 2.0, 16.0)));
    double fastest = ms, spent = ms;
    for (int i = 1; i < kBatches && spent < 4e3 * seconds; ++i) {
      spent += ms = time(frames);
      fastest = std::min(fastest, ms);
    }
    return fastest / frames;
  }

  double seconds;
  bool counts_processor_time = false;  // of all threads together, instead of the wall clock's
};

}  // namespace gstcl
