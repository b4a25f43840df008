// The frames that the plugin and its peers all work on.
#pragma once

#include <map>
#include <vector>

#include "common/scratch.h"
#include "examples/support/scene.h"
#include "tests/benchmarks/support/formats.h"

namespace gstcl {

inline constexpr size_t kBytesInRotation = 125'000'000;  // an H100 caches 50 MB

// The PNG and JPEG files in `directory`, or drawn scenes if it is the empty string.
std::vector<cv::Mat> load_photographs(const std::string& directory);
// `photograph` goes on in its mirror images and is not scaled, so that every size has its detail per pixel.
cv::Mat mirrored(const cv::Mat& photograph, cv::Rect window);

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
