// The vision work that gets timed. A new step also needs a case in each peer.
#pragma once

#include <opencv2/imgproc.hpp>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace gstcl::vision {

struct Grey {};
struct Blur {
  int ksize;
  double sigma;
};
// Both inverted.
struct Otsu {};
struct Threshold {
  int level;
};
struct Distance {
  bool normalize;
  double scale;
};
struct Morphology {
  cv::MorphTypes operation;  // dilate or open
  cv::MorphShapes shape;     // rect or ellipse
  int ksize;
  int iterations = 1;
};
struct Laplacian {};
struct Canny {
  static constexpr int kLow = 50, kHigh = 150;
};
struct Spectrum {
  bool is_single = false;
};

using Step = std::variant<Grey, Blur, Otsu, Threshold, Distance, Morphology, Laplacian, Canny, Spectrum>;
using Steps = std::span<const Step>;

// A launch line.
std::string elements(Steps steps);

struct Work {
  std::string name;
  std::vector<Step> steps;
  std::vector<Step> before = {};  // make its input from RGBx, and are not timed
};

// Each begins with these two steps, whose rounding differs from one library to the next.
inline constexpr size_t kGreyAndBlur = 2;
std::vector<Work> chains();
// Each on the kind of picture that it meets in a chain.
std::vector<Work> single_elements();

}  // namespace gstcl::vision
