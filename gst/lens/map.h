// Where each output pixel lies in the input, in the form that the remap kernel reads.
#pragma once

#include <optional>
#include <vector>

#include "gst/lens/dense_map.h"
#include "gst/lens/lens.h"
#include "gst/lens/position.h"
#include "gst/lens/ray_tracer.h"

namespace gstcl::lens {

// Holds every column of every (1 << row_shift)-th row. With t = y % (1 << row_shift), a coordinate in between is
//   above + (int32_t(below - above) >> row_shift) * t
struct Map {
  static constexpr int kColumnMultiple = 16;
  static constexpr int kRowMultiple = 8;

  int width = 0, height = 0;
  int row_shift = 0;  // 0 (every row is stored), or 2 to 5
  int pitch = 0;      // positions per stored row: the width rounded up to kColumnMultiple
  // (height rounded up to kRowMultiple, divided by 1 << row_shift, rounded up) + 1 rows
  std::vector<Position> positions;
};

// Pixels of error per axis that still leave linear interpolation within 2 levels on noise.
inline constexpr double kMapTolerance = 0.0018;
// The same for 16-bit samples, whose level is 1/4095.
inline constexpr double kDeepMapTolerance = 0.00024;

// If set, a map is between the 4:2:0 chroma planes of the two frames, whose first sample lies here among the pixels.
using ChromaOrigin = std::optional<Point>;

// Positions are within the tolerance of exact, unless the border is constant and both are out of any tap's reach.
// Padding continues the lens, which must fit the input.
Map make_map(const Lens& lens, Size output, const InputFrame& input, const ChromaOrigin& chroma = {});
// The same for a homography from output to input, at any scale and of either sign.
Map make_map(const cv::Matx33d& homography, Size output, const InputFrame& input, const ChromaOrigin& chroma = {});
// Stores every row. Padding repeats the edge.
Map make_map(const DenseMap& dense, const InputFrame& input, const ChromaOrigin& chroma = {});

}  // namespace gstcl::lens
