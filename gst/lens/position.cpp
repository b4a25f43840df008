#include "gst/lens/position.h"

#include <algorithm>

namespace gstcl::lens {

double brought_near(double far, int extent, Border border) {
  if (border == Border::constant || border == Border::replicate) return std::clamp(far, kLowest, kHighest);
  // Folding can turn even into odd, so a tie is broken first, by less than the other interpolations resolve.
  if (far - std::floor(far) == 0.5) far += (std::nearbyint(far) - far) * 2 / kUnitsPerPixel;
  const int period = border == Border::wrap ? extent : border == Border::reflect ? 2 * extent : 2 * extent - 2;
  if (period == 0) return 0;
  double near = std::fmod(far, period);
  if (near < 0) near += period;
  if (near <= extent) return near;
  return (border == Border::reflect ? period - 1 : period) - near;
}

}  // namespace gstcl::lens
