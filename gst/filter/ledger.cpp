#include "gst/filter/ledger.h"

#include <algorithm>

namespace gstcl {

void Ledger::add(Entry entry) {
  const std::lock_guard lock(mutex_);
  frames_ += entry.ends_frame;
  entries_.push_back(std::move(entry));
}

void Ledger::wait_for_all_but(int frames) {
  std::unique_lock lock(mutex_);
  while (frames_ > frames || (frames == 0 && !entries_.empty())) {
    const cl::Event oldest = entries_.front().event;
    lock.unlock();
    const cl_int status = clWaitForEvents(1, &oldest());
    lock.lock();
    if (!entries_.empty() && entries_.front().event() == oldest()) book_oldest_locked();
    check(status, "clWaitForEvents");
  }
}

void Ledger::poll() {
  const std::lock_guard lock(mutex_);
  cl_int status = CL_QUEUED;
  while (!entries_.empty() &&
         clGetEventInfo(entries_.front().event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) ==
             CL_SUCCESS &&
         status == CL_COMPLETE) {
    book_oldest_locked();
  }
}

void Ledger::book_oldest_locked() {
  const Entry entry = std::move(entries_.front());
  entries_.pop_front();
  frames_ -= entry.ends_frame;

  const auto read = [&](cl_profiling_info name, cl_ulong& time) {
    return clGetEventProfilingInfo(entry.event(), name, sizeof time, &time, nullptr) == CL_SUCCESS;
  };
  cl_ulong start = 0, end = 0;
  if (!read(CL_PROFILING_COMMAND_START, start) || !read(CL_PROFILING_COMMAND_END, end)) return;
  const auto sharers = entry.meters.size() - std::count(entry.meters.begin(), entry.meters.end(), nullptr);
  for (const std::shared_ptr<Meter>& meter : entry.meters) {
    if (!meter) continue;
    meter->nanoseconds += (end - start) / sharers;
    meter->timed_frames += entry.ends_frame;
  }
}

}  // namespace gstcl
