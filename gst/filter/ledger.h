#pragma once

#include <array>
#include <deque>
#include <memory>
#include <mutex>

#include "gst/cl/opencl.h"

namespace gstcl {

// A pass either surveys a frame or makes one.
enum class Purpose { survey, frame };

// One element's share of the device's time. Thread-safe.
class Meter {
 public:
  void add(Purpose purpose, uint64_t nanoseconds, int weight);
  uint64_t nanoseconds_per_frame();
  void reset();

 private:
  struct Mean {
    uint64_t sum = 0, weight = 0;
  };

  std::mutex mutex_;
  std::array<Mean, 2> means_;  // mutex_; by Purpose
};

// Follows a sample of an element's passes, to time them, to notice their errors and to bound the work in flight.
// The sample is every pass where they are slow, and about one in 4 ms of work where an event's cost would show.
// Thread-safe.
class Ledger {
 public:
  struct Sample {
    Purpose purpose;
    int weight;  // the passes that it stands for
    // Those of the fused stages, which share the time evenly.
    std::array<std::shared_ptr<Meter>, 3> meters = {};
    std::vector<cl::Event> launches = {};
  };

  // Returns 0 if the pass is not to be followed. Else it waits until few samples are in flight, and returns the weight.
  int begin_pass(Purpose purpose, size_t pixels);
  void add(Sample sample);

  void wait_for_all_but(size_t samples);
  // Books what has finished, without waiting.
  void poll();

 private:
  void book_oldest_locked();

  std::mutex mutex_;  // guards all below
  std::deque<Sample> in_flight_;
  std::array<int, 2> unsampled_passes_ = {};  // by Purpose
  int interval_ = 1;
  size_t pixels_ = 0;
};

}  // namespace gstcl
