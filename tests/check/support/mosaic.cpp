#include "tests/check/support/mosaic.h"

#include <string_view>

#include "tests/check/support/check.h"

namespace gstcl::test {
namespace {

constexpr size_t kOrderLength = 4;

}  // namespace

Mosaic::Mosaic(std::string format, Size size, Pattern pattern, unsigned seed) : format(std::move(format)), plane(size) {
  pattern(plane, full_scale(), seed);
}

std::string Mosaic::caps() const {
  return join("video/x-bayer,format=", format, ",width=", plane.size.width, ",height=", plane.size.height,
              ",framerate=25/1");
}

int Mosaic::depth() const { return format.size() == kOrderLength ? 8 : std::stoi(format.substr(kOrderLength)); }

size_t Mosaic::row_bytes() const { return plane.size.width * (depth() > 8 ? 2 : 1); }

int Mosaic::colour_at(int x, int y) const { return std::string_view("rgb").find(format[(y & 1) * 2 + (x & 1)]); }

Bytes Mosaic::bytes(size_t stride) const {
  if (stride == 0) stride = row_bytes();
  const bool deep = depth() > 8;
  Bytes packed(stride * plane.size.height, 0xA5);
  for (int y = 0; y < plane.size.height; ++y) {
    uint8_t* next = &packed[y * stride];
    for (int x = 0; x < plane.size.width; ++x) {
      const auto sample = static_cast<unsigned>(plane.at(x, y));
      *next++ = sample;
      if (deep) *next++ = sample >> 8;
    }
  }
  return packed;
}

}  // namespace gstcl::test
