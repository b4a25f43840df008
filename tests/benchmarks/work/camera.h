// The camera chain and its parts. A new row is an entry in all_work(); a new step also needs a case in each peer.
#pragma once

#include <string>
#include <vector>

#include "tests/benchmarks/support/formats.h"
#include "tests/benchmarks/support/options.h"

namespace gstcl {

enum class Step { kBilinear, kMalvar, kAutoGamma, kRemap, kGaussian, kToNv12 };

inline constexpr int kGaussianSize = 5;
inline constexpr double kGaussianSigma = 1.5;

struct Work {
  // A launch line, with the output's caps. `calibration` is the path of the lens's file.
  std::string elements(const std::string& calibration) const;
  Format output() const;
  bool is_deep() const { return output() == Format::kRgba64; }
  // The frame reads and writes that no implementation can avoid.
  double least_bytes_per_pixel() const;
  bool has(Step step) const;
  // The same with the only demosaic that the peers have.
  Work for_peers() const;

  std::string name;
  Format input;
  std::vector<Step> steps;
};

Work camera_chain(Step demosaic = Step::kBilinear);
Work camera_chain_to_nv12();
Work grey_blur();
// The chains, then each element alone; only those that `options` select.
std::vector<Work> all_work(const Options& options);

}  // namespace gstcl
