// The command line.
#pragma once

#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace gstcl {

struct Options {
  // `summary` goes into --help.
  Options(char** argv, const std::string& summary);

  std::vector<cv::Size> sizes_or(const std::vector<cv::Size>& usual) const { return sizes.empty() ? usual : sizes; }
  bool selects(const std::string& row_name) const;

  std::vector<std::string> sections;
  std::vector<cv::Size> sizes;
  std::string photos;
  std::string only;
  std::string cuda_libraries = "/usr/local/cuda/lib64";
  double seconds = 0;
  int soak_frames = 100'000;
  int live_pipelines = 16;
  int starts = 3;
  bool peers = true;
  bool one_thread = false;

  // For the sweep.
  std::string shapes;
  std::string output = "sweep";
  int rounds = 1;
  int compilers = 0;
  int compiler_index = -1;  // in the processes that `compilers` starts
};

inline const cv::Size kFullHd(1920, 1080), kUltraHd(3840, 2160);

std::string text_of(cv::Size size);
cv::Size parse_size(const std::string& text);

}  // namespace gstcl
