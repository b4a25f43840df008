// A library that does what the elements do. Where it has several ways to do something, the fastest counts.
#pragma once

#include <optional>

#include "tests/benchmarks/support/frame.h"
#include "tests/benchmarks/support/stopwatch.h"
#include "tests/benchmarks/work/maps.h"

namespace gstcl {

// One element's work.
struct Task {
  std::string input;
  Operation operation;
  std::string output;
};

struct Way {
  std::string name;
  // May only queue its work.
  std::function<void(const Frame& in, const Frame& out)> run;
  // How it differs from the element, if it is only the peer's nearest form.
  std::string difference = {};
};

// The difference of a Canny that judges a weak edge by its two neighbours alone.
inline constexpr const char* kOtherHysteresis = "no complete hysteresis";

// The same for one plane.
struct PlaneWay {
  std::string name;
  std::function<void(const cv::Mat& in, const cv::Mat& out)> run;
  std::string difference = {};
};
// Joins the n-th ways of all planes, for each n that all have.
std::vector<Way> on_each_plane(const Frame& frame, const std::function<std::vector<PlaneWay>(size_t plane)>& ways_for);

// A wider blur takes the peers seconds a frame.
inline constexpr int kMostTapsOfAPeer = 255;

// What the plugin does to chroma where it does `step` to luma.
vision::Step on_chroma(vision::Step step);

// Ways in turn, each with its output.
struct Route {
  const Frame& run(const Frame& input) const;
  std::string name() const;
  std::string difference() const;

  std::vector<std::pair<Way, Frame>> stages;
};

class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  // `task` in the formats that the peer has.
  virtual Task nearest(Task task) const;
  // Appends the fastest ways to do `operation` to the route's result. Returns false if there is none.
  bool extend(Route& route, const Frame& input, const Operation& operation, const std::string& format, Maps& maps,
              const Stopwatch& stopwatch);

  virtual Frame copy_of(const Frame& on_host) = 0;
  // After the queued work.
  virtual cv::Mat to_host(const cv::Mat& plane) = 0;
  virtual void finish() {}
  // The device's time for what `queue` queues within `host_ms`, during which the device is kept from starting on it.
  virtual std::optional<double> gated_ms(double /*host_ms*/, const std::function<void()>& /*queue*/) { return {}; }

 protected:
  virtual Memory allocate(size_t bytes) = 0;
  // `in` holds a frame like those to come.
  virtual std::vector<Way> ways(const Operation& operation, const Frame& in, const Frame& out, Maps& maps) = 0;

 private:
  bool add_fastest(Route& route, const Frame& input, const Operation& operation, const std::string& format, Maps& maps,
                   const Stopwatch& stopwatch);
};

}  // namespace gstcl
