// The work that gets timed. A new row is an entry in all_work(); a new step also needs a case in each peer.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/benchmarks/formats.h"

namespace gstcl {

enum class Step { kBilinear, kMalvar, kCorrectedMalvar, kDirectional, kAutoGamma, kRemap, kGaussian, kToNv12 };

inline constexpr int kGaussianSize = 5;
inline constexpr double kGaussianSigma = 1.5;

// The settings of kCorrectedMalvar.
inline constexpr int kBlackLevel = 256, kWhiteLevel = 4000;
inline constexpr std::array kGains = {1.8, 1.0, 1.4};
inline constexpr std::array kColourMatrix = {1.5, -0.3, -0.2, -0.2, 1.4, -0.2, 0.1, -0.6, 1.5};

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
// The chains, then each element alone; only those with `name_part` in their name.
std::vector<Work> all_work(const std::string& name_part);

}  // namespace gstcl
