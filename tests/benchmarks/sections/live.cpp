// Many cameras in one process, their frames evenly staggered in time.
#include <deque>
#include <future>
#include <thread>

#include "common/timing.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

constexpr int kFramesPerSecond = 60;
constexpr std::chrono::nanoseconds kPeriod(GST_SECOND / kFramesPerSecond);
constexpr int kBuffersPerCamera = 4;
constexpr double kDeadlineMs = 2;

// A frame's timestamp is the moment it was due, so a late source counts as latency too.
class Camera {
 public:
  Camera(const Work& work, const std::string& calibration, std::vector<cv::Mat> frames)
      : feed(work.elements(calibration), work.input, std::move(frames), Origin::kPool, Ending::kRead) {
    feed.run(4 * kBuffersPerCamera);
    feed.stream.on_output = [this](GstBuffer* buffer) {
      const Clock::time_point due{std::chrono::nanoseconds(GST_BUFFER_PTS(buffer))};
      latencies_ms.push_back(milliseconds(Clock::now() - due));
      --in_flight_;
    };
  }

  void film(Clock::time_point start, int frames) {
    latencies_ms.reserve(frames);
    for (int i = 0; i < frames - 1; ++i) {
      const Clock::time_point due = start + i * kPeriod;
      std::this_thread::sleep_until(due);
      // A camera loses a frame that is not taken before the next, or for which it has no buffer.
      if (Clock::now() < due + kPeriod && in_flight_ < kBuffersPerCamera) feed.stream.push(capture(due));
    }
    const Clock::time_point last_due = start + (frames - 1) * kPeriod;
    std::this_thread::sleep_until(last_due);
    feed.stream.run(1, [&] { return capture(last_due); });
  }

  std::vector<double> latencies_ms;
  Feed feed;

 private:
  Owned<GstBuffer> capture(Clock::time_point due) {
    Owned<GstBuffer> buffer = feed.next();
    GST_BUFFER_PTS(buffer.get()) = std::chrono::nanoseconds(due.time_since_epoch()).count();
    ++in_flight_;
    return buffer;
  }

  std::atomic<int> in_flight_ = 0;
};

std::vector<std::string> measure(Bench& bench, cv::Size size) {
  const Work work = camera_chain();
  const int count = bench.options.live_pipelines;
  const int frames_each = std::max(2, static_cast<int>(bench.seconds * (bench.on_cpu ? 5 : 50) * kFramesPerSecond));
  const std::vector<cv::Mat>& frames = bench.footage(size).frames(work.input);
  std::deque<Camera> cameras;
  for (int i = 0; i < count; ++i) {
    std::vector<cv::Mat> own(kBuffersPerCamera);
    for (int k = 0; k < kBuffersPerCamera; ++k) own[k] = frames[(i * kBuffersPerCamera + k) % frames.size()];
    cameras.emplace_back(work, bench.footage(size).calibration(), own);
  }

  const Clock::time_point start = Clock::now() + 3 * kPeriod;
  std::vector<std::future<void>> threads(count);
  for (int i = 0; i < count; ++i) {
    threads[i] = std::async(std::launch::async, &Camera::film, &cameras[i], start + i * kPeriod / count, frames_each);
  }
  for (std::future<void>& thread : threads) thread.get();

  std::vector<double> latencies;
  std::string worst_error;
  for (const Camera& camera : cameras) {
    latencies.insert(latencies.end(), camera.latencies_ms.begin(), camera.latencies_ms.end());
    worst_error = worse_cell(worst_error, bench.check(work, camera.feed));
  }
  const size_t due = static_cast<size_t>(count) * frames_each;
  const double in_time = std::count_if(latencies.begin(), latencies.end(), [](double ms) { return ms <= kDeadlineMs; });
  return {join(count, " of ", text_of(size), 'p', kFramesPerSecond),
          join(due),
          join(due - latencies.size()),
          number(median(latencies)),
          number(quantile(latencies, 0.99)),
          number(quantile(latencies, 1)),
          fixed(100 * in_time / due, 2) + "%",
          worst_error};
}

}  // namespace

void section::live(Bench& bench) {
  Table table(
      "Live, host to host, ms from when a frame is due until the sink has mapped it",
      {"pipelines", "frames", "dropped", "median", "99%", "worst", join("within ", kDeadlineMs, " ms"), "error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd})) table.add(measure(bench, size));
  table.print();
}

}  // namespace gstcl
