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
  cv::BorderTypes border = cv::BORDER_REFLECT_101;
  double sharpen = 0;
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
  cv::MorphTypes operation;
  cv::MorphShapes shape;
  int ksize;
  int iterations = 1;
};
struct Laplacian {
  int ksize = 1;
  double scale = 1;
};
struct Canny {
  int low = 50, high = 150;
  int aperture = 3;
  bool l2 = false;
};
struct Spectrum {
  bool is_single = false;
};

using Step = std::variant<Grey, Blur, Otsu, Threshold, Distance, Morphology, Laplacian, Canny, Spectrum>;
using Steps = std::span<const Step>;

// A launch line.
std::string elements(Steps steps);
const char* border_name(cv::BorderTypes border);

struct Work {
  std::string name;
  std::vector<Step> steps;
};

// Each begins with these two steps, whose rounding differs from one library to the next.
inline constexpr size_t kGreyAndBlur = 2;
std::vector<Work> chains();

}  // namespace gstcl::vision
