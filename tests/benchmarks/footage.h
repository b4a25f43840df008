// The frames that the plugin and its peers all work on.
#pragma once

#include <map>
#include <vector>

#include "examples/support/scene.h"
#include "examples/support/scratch.h"
#include "tests/benchmarks/work.h"

namespace gstcl {

// The PNG and JPEG files in `directory`, or drawn scenes if it is the empty string.
std::vector<cv::Mat> load_photographs(const std::string& directory);

class Footage {
 public:
  Footage(std::vector<cv::Mat> photographs, cv::Size size);

  // Distinct frames, together well beyond any device's cache.
  const std::vector<cv::Mat>& frames(Format format);
  cv::Size size() const { return lens.size; }
  std::string calibration() const { return files_.path("lens.yaml"); }

  const Lens lens;

 private:
  cv::Mat make_frame(Format format, int index) const;

  std::vector<cv::Mat> photographs_;
  std::map<Format, std::vector<cv::Mat>> frames_;
  Scratch files_;
};

}  // namespace gstcl
