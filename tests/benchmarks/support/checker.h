// Compares timed outputs with a peer's.
#pragma once

#include <algorithm>
#include <opencv2/core.hpp>
#include <string>

namespace gstcl {

struct Tolerance {
  double mean_levels;
  double share_far_off;
};
inline constexpr int kFarOffLevels = 8;
// OpenCV rounds positions to 1/32 pixel, and the tone curve magnifies a demosaic's rounding in the shadows.
inline constexpr Tolerance kSameArithmetic{1, 0.005};
// Only shows that two outputs are the same picture: NPP has its own demosaic and weights, and a peer's nearest form
// may do less.
inline constexpr Tolerance kSamePicture{10, 1};

class Checker {
 public:
  static std::string legend();

  // A table cell: the mean difference of the colour channels, away from the edges.
  std::string compare(const cv::Mat& output, const cv::Mat& expected, Tolerance tolerance = kSameArithmetic);
  bool all_right() const { return all_right_; }

 private:
  bool all_right_ = true;
};

// "WRONG" sorts after every digit.
inline std::string worse_cell(const std::string& one, const std::string& other) { return std::max(one, other); }

std::string checksum(const cv::Mat& picture);

}  // namespace gstcl
