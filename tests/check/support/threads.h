// Waiting for other threads, and starting several at once.
#pragma once

#include <glib.h>

#include <functional>
#include <future>
#include <latch>

#include "tests/check/support/check.h"
#include "tests/check/support/dice.h"

namespace gstcl::test {

template <class Condition>
void wait_until(const Condition& holds) {
  // Only ends a hang.
  const gint64 deadline = g_get_monotonic_time() + 300 * G_TIME_SPAN_SECOND;
  for (; !holds(); g_usleep(100)) CHECK(g_get_monotonic_time() < deadline, "the pipeline hangs");
}

// Calls each on a thread of its own, all at once, and passes on what they throw.
inline void race(const std::vector<std::function<void(Dice&)>>& bodies) {
  std::latch start(bodies.size());
  std::vector<std::future<void>> threads;
  threads.reserve(bodies.size());
  for (const auto& body : bodies) {
    threads.push_back(std::async(std::launch::async, [&, seed = threads.size()] {
      Dice dice(seed);
      start.arrive_and_wait();
      body(dice);
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace gstcl::test
