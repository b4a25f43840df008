#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <memory>
#include <mutex>

#include "gst/cl/opencl.h"

namespace gstcl {

// One element's share of the device's time. Thread-safe.
struct Meter {
  std::atomic<uint64_t> nanoseconds = 0;
  std::atomic<uint64_t> timed_frames = 0;
};

// The launches that an element has in flight. It bounds their number, times them and notices their errors.
// Thread-safe.
class Ledger {
 public:
  struct Entry {
    cl::Event event;
    // Those of the fused stages, which share the time evenly.
    std::array<std::shared_ptr<Meter>, 3> meters;
    bool ends_frame;
  };

  void add(Entry entry);
  // Waits until at most `frames` are in flight.
  void wait_for_all_but(int frames);
  // Books what has finished, without waiting.
  void poll();

 private:
  void book_oldest_locked();

  std::mutex mutex_;
  std::deque<Entry> entries_;  // mutex_
  int frames_ = 0;             // mutex_
};

}  // namespace gstcl
