#pragma once

#include <array>
#include <mutex>

#include "gst/cl/fence.h"

namespace gstcl {

// The queues for kernels. On a GPU frames take turns on two, so that one frame's kernels fill the gaps that the start,
// the tail and the memory waits of another's leave. A frame stays on its track and so needs no events. Thread-safe.
class Tracks {
 public:
  static constexpr int kMost = 2;

  Tracks(const cl::Context& context, const cl::Device& device, int count);

  [[nodiscard]] int count() const { return static_cast<int>(queues_.size()); }
  [[nodiscard]] const cl::CommandQueue& operator[](int track) const { return queues_[track]; }

  // Around launches that are timed, and so must have the device to themselves.
  void begin_solo(int track) const;
  void end_solo(int track, const cl::Event& last_launch) const;
  // What the next launch on the track must wait for, apart from its blocks.
  [[nodiscard]] WaitList begin_waits(int track) const;

  // Held from a launch until its blocks know of it, so that they learn of a track's launches in order.
  [[nodiscard]] std::unique_lock<std::mutex> lock(int track) const { return std::unique_lock(launching_[track]); }

  // Waits for all that has been launched.
  void drain() const;

 private:
  void hold(int track, const cl::Event& until) const;

  std::vector<cl::CommandQueue> queues_;
  mutable std::array<std::mutex, kMost> launching_;
  mutable std::mutex mutex_;
  mutable std::array<cl::Event, kMost> held_until_;  // mutex_
};

}  // namespace gstcl
