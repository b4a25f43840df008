// Where each output pixel lies in the input, in the form that the remap kernel reads.
#pragma once

#include <cstdint>
#include <vector>

#include "gst/lens/lens.h"

namespace gstcl::lens {

// Coordinates in 16.16 fixed point, modulo 2^32: whole parts from 49152 up stand for -16384 to -1.
struct Position {
  uint32_t x, y;
};

// Stands for rays that the lens does not image. Rays that only miss the frame stop short of it.
inline constexpr Position kNowhere = {49152U << 16U, 49152U << 16U};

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

// The map of a lens that fits the stream, whose input and output are both `width` by `height`. Positions are within
// kMapTolerance of exact, except where both are more than a pixel outside the input. Padding continues the lens.
Map make_map(const Lens& lens, int width, int height);

}  // namespace gstcl::lens
