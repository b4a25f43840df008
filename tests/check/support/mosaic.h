// A Bayer frame as plain numbers.
#pragma once

#include <string>

#include "tests/check/support/picture.h"

namespace gstcl::test {

struct Mosaic {
  // `format` as in caps: "rggb", "bggr12le".
  Mosaic(std::string format, Size size, Pattern pattern, unsigned seed = 1);

  [[nodiscard]] std::string caps() const;
  [[nodiscard]] int depth() const;
  [[nodiscard]] int full_scale() const { return (1 << depth()) - 1; }
  [[nodiscard]] size_t row_bytes() const;
  // 0 for red, 1 for green, 2 for blue.
  [[nodiscard]] int colour_at(int x, int y) const;
  // The padding holds junk.
  [[nodiscard]] Bytes bytes(size_t stride = 0) const;

  std::string format;
  Plane plane;
};

// With unpadded rows.
inline Owned<GstBuffer> pack(const Mosaic& mosaic) { return buffer_of(mosaic.bytes()); }

}  // namespace gstcl::test
