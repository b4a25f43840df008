// The sweep's columns: a frame size and how its rows lie.
#pragma once

#include "tests/benchmarks/support/frame.h"

namespace gstcl::sweep {

struct Shape {
  std::string name() const;
  bool is_round() const { return rows == Rows::kUsual && size.width % 2 == 0 && size.height % 2 == 0; }
  bool operator==(const Shape&) const = default;

  cv::Size size;
  Rows rows;
};

// From a list such as 640x480,1279x719,1280x720-padded. The empty one gives the usual shapes.
std::vector<Shape> parse_shapes(const std::string& list);

}  // namespace gstcl::sweep
