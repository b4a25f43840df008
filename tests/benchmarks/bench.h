// What all sections share.
#pragma once

#include <map>
#include <optional>

#include "tests/benchmarks/peers/npp_chain.h"
#include "tests/benchmarks/peers/opencv_chain.h"
#include "tests/benchmarks/support/checker.h"
#include "tests/benchmarks/support/device.h"
#include "tests/benchmarks/support/feed.h"
#include "tests/benchmarks/support/footage.h"
#include "tests/benchmarks/support/options.h"
#include "tests/benchmarks/support/table.h"
#include "tests/benchmarks/work/camera.h"

namespace gstcl {

class Bench {
 public:
  explicit Bench(Options chosen);

  const std::vector<cv::Mat>& photographs() const { return photographs_; }
  Footage& footage(cv::Size size);
  // The same of scanned text.
  Footage& pages(cv::Size size);
  Feed feed(const Work& work, cv::Size size, Origin origin, Ending ending);
  // Steady wall time per frame, through the pipeline to EOS.
  static double pipeline_ms(Feed& feed, double seconds);
  // A table cell for the last frame that `feed` ran.
  std::string check(const Work& work, const Feed& feed);
  double share_of_copy_rate(double bytes, double ms);

  // Empty with --no-peers, and where the peer cannot run.
  Figure opencv(const Work& work, cv::Size size, OpenCvPath path);
  const cuda::Libraries* cuda() const { return cuda_ ? &*cuda_ : nullptr; }
  struct CheckedFigure {
    Figure ms;
    std::string error = "-";
  };
  CheckedFigure npp(decltype(npp_resident) measure, const Work& work, cv::Size size, double duration);

  const Options options;
  // Shows which device the plugin chooses, and keeps its context open from one row to the next.
  const Pipeline idle_pipeline;
  const std::string device_name;
  const cl::Device device;
  const bool on_cpu;
  const double seconds;  // for one figure
  Ceilings ceilings;
  Checker checker;

 private:
  std::vector<cv::Mat> photographs_;
  std::map<std::string, Footage> footage_, pages_;
  std::optional<cuda::Libraries> cuda_;
};

}  // namespace gstcl
