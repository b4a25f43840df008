#pragma once

#include <ostream>

namespace gstcl {

inline constexpr int kMaxSide = 32768;  // of a frame

struct Size {
  int width = 0, height = 0;

  bool operator==(const Size&) const = default;
  friend std::ostream& operator<<(std::ostream& text, Size size) { return text << size.width << 'x' << size.height; }
};

// As BORDER_* in kernels/place.cl.
enum class Border { constant, replicate, reflect, reflect_101, wrap };

}  // namespace gstcl
