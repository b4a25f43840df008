// A sensor's frame as plain numbers, and its way into every layout.
#pragma once

#include <string>

#include "tests/check/support/picture.h"

namespace gstcl::test {

inline constexpr const char* kBayerOrders[] = {"rggb", "bggr", "gbrg", "grbg"};
// What may follow an order in a format's name.
inline constexpr const char* kBayerLayouts[] = {"",   "10le", "12le", "14le", "16le", "10be", "12be", "14be", "16be",
                                                "10", "12",   "16",   "10m",  "12m",  "10sp", "12sp", "12p"};

struct Mosaic {
  // `format` as in caps: "rggb", "bggr12le", or a grey one that GStreamer lacks: "GRAY12", "GRAY10m".
  Mosaic(std::string format, Size size, Pattern pattern, unsigned seed = 1);

  [[nodiscard]] std::string caps() const;
  [[nodiscard]] int depth() const;
  [[nodiscard]] int full_scale() const { return (1 << depth()) - 1; }
  [[nodiscard]] size_t row_bytes() const { return row(0).size(); }
  // 0 for red, 1 for green, 2 for blue.
  [[nodiscard]] int colour_at(int x, int y) const;
  // The padding holds junk.
  [[nodiscard]] Bytes bytes(size_t stride = 0) const;

  std::string format;
  Plane plane;
  int stated_depth = 0;  // the caps' `bpp` field, if any

 private:
  [[nodiscard]] Bytes row(int y) const;
};

// With unpadded rows.
inline Owned<GstBuffer> pack(const Mosaic& mosaic) { return buffer_of(mosaic.bytes()); }
// `offset` bytes, the rows, and `trailer` bytes.
Owned<GstBuffer> padded(const Mosaic& mosaic, size_t stride, size_t trailer = 0, size_t offset = 0);
Owned<GstBuffer> with_meta(Owned<GstBuffer> buffer, Size size, int planes, int stride, size_t offset = 0);

}  // namespace gstcl::test
