#include "gst/cl/tracks.h"

namespace gstcl {

Tracks::Tracks(const cl::Context& context, const cl::Device& device, int count) {
  queues_.reserve(count);
  for (int track = 0; track < count; ++track) queues_.emplace_back(context, device, CL_QUEUE_PROFILING_ENABLE);
}

void Tracks::begin_solo(int track) const {
  if (count() == 1) return;
  cl::Event other_is_idle;
  queues_[1 - track].enqueueMarker(&other_is_idle);
  hold(track, other_is_idle);
}

void Tracks::end_solo(int track, const cl::Event& last_launch) const {
  if (count() > 1) hold(1 - track, last_launch);
}

void Tracks::hold(int track, const cl::Event& until) const {
  queues_[1 - track].flush();
  const std::lock_guard lock(mutex_);
  held_until_[track] = until;
}

WaitList Tracks::begin_waits(int track) const {
  WaitList waits{queues_[track]};
  const std::lock_guard lock(mutex_);
  if (held_until_[track]()) waits.events.push_back(std::move(held_until_[track]));
  return waits;
}

void Tracks::drain() const {
  for (const cl::CommandQueue& queue : queues_) {
    cl::Event done;
    queue.enqueueMarker(&done);
    done.wait();
  }
}

}  // namespace gstcl
