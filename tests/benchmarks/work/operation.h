// What one element does to a frame, in terms that the peers can follow.
#pragma once

#include <opencv2/imgproc.hpp>
#include <string>
#include <variant>

#include "tests/benchmarks/vision_work.h"

namespace gstcl {

enum class Interpolation { kNearest, kLinear, kCubic, kLanczos };

struct Demosaic {
  std::string method;
  std::string corrections = {};  // properties, which the peers leave out
};
struct Tone {
  static constexpr double kGamma = 2.2;  // clautogamma's default
  bool is_fixed = false;
  bool linked = true;
};
struct Remap {
  enum class Map {
    kLens,
    kMatrix,  // turns the picture a little, so that the corners show the border
    kDense,   // the lens's map, from files
    kRough,   // the same, turned by 20 degrees and with each position up to a pixel off
  };
  Map map;
  Interpolation interpolation = Interpolation::kLinear;
  cv::BorderTypes border = cv::BORDER_CONSTANT;
};
// To the output's format, which is also what follows any other operation that cannot give it.
struct Convert {};
struct Scale {
  double factor;
  Interpolation interpolation = Interpolation::kLinear;
};
struct Turn {
  enum class Direction { kRight, kHalf, kHorizontal, kVertical, kTranspose };
  Direction direction;
};
struct Crop {
  int margin;  // on every side
};

using Operation = std::variant<Demosaic, Tone, Remap, Convert, Scale, Turn, Crop, vision::Step>;

// The element with its properties, but for those that give clremap its map.
std::string element_of(const Operation& operation);
cv::Size size_after(const Operation& operation, cv::Size size);

}  // namespace gstcl
