// The work that gets timed. A new row is an entry in all_work(); a new step also needs a case in each peer.
#pragma once

#include <string>
#include <vector>

namespace gstcl {

enum class Step { kBilinear, kMalvar, kAutoGamma, kRemap, kGaussian };
enum class Format { kBayer, kRgbx, kGrey };

inline constexpr int kGaussianSize = 5;
inline constexpr double kGaussianSigma = 1.5;

struct Work {
  // A launch line, with the output's caps. `calibration` is the path of the lens's file.
  std::string elements(const std::string& calibration) const;
  Format output() const { return input == Format::kBayer ? Format::kRgbx : input; }
  // The frame reads and writes that no implementation can avoid.
  int least_bytes_per_pixel() const;
  bool has(Step step) const;
  // The same with the only demosaic that the peers have.
  Work for_peers() const;

  std::string name;
  Format input;
  std::vector<Step> steps;
};

const char* caps_text(Format format);
int bytes_per_pixel(Format format);

Work camera_chain(Step demosaic = Step::kBilinear);
Work grey_blur();
// The chains, then each element alone; only those with `name_part` in their name.
std::vector<Work> all_work(const std::string& name_part);

}  // namespace gstcl
