// Wall-clock timing of work that may run asynchronously.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

namespace gstcl {

using Clock = std::chrono::steady_clock;

inline double milliseconds(Clock::duration time) { return std::chrono::duration<double, std::milli>(time).count(); }

template <class Work>
double elapsed_ms(const Work& work) {
  const Clock::time_point start = Clock::now();
  work();
  return milliseconds(Clock::now() - start);
}

inline double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  return values.at(std::min(values.size() - 1, static_cast<size_t>(share * static_cast<double>(values.size()))));
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

inline double median_of(int runs, const std::function<double()>& measure) {
  std::vector<double> values(runs);
  std::generate(values.begin(), values.end(), measure);
  return median(values);
}

// The median of five batches that together take about `seconds`, after a warm-up.
// `batch(frames)` returns only when the device has finished those frames.
inline double ms_per_frame(double seconds, const std::function<void(int frames)>& batch) {
  constexpr int kBatches = 5;
  const double batch_ms = 1e3 * seconds / kBatches;
  const auto time = [&](int frames) { return elapsed_ms([&] { batch(frames); }); };
  batch(1);
  int frames = 1;
  double pilot_ms = time(frames);
  while (pilot_ms < batch_ms / 4) pilot_ms = time(frames *= 2);
  frames = std::max(1, static_cast<int>(frames * batch_ms / pilot_ms));
  return median_of(kBatches, [&] { return time(frames) / frames; });
}

}  // namespace gstcl
