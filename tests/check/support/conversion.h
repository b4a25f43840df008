// What the suites of clconvert share.
#pragma once

#include "tests/check/support/filtering.h"

namespace gstcl::test {

// Half a code value, and a little for sums of floats.
inline constexpr double kRounding = 0.55;

// `converter` followed by a filter for `caps`, which are those of video/x-raw.
std::string into(const std::string& caps, const std::string& converter = "clconvert");
std::string sized(Size size);
// videoconvertscale, ready to be followed by caps of the format `to`.
std::string stock_converter(const Picture& input, const std::string& to);

// Slow waves around the middle level.
void waves(Plane& plane, int full_scale, unsigned seed);

inline void check_within_codes(const Picture& actual, const Picture& exact, double codes) {
  check_close(actual, exact, codes / exact.level());
}

// All zero, in the format and colorimetry of `model`.
inline Picture like(const Picture& model, Size size) {
  const Picture picture(model.format(), size);
  return model.fields.empty() ? picture : stating(picture, model.fields.substr(1));
}

// Where the first chroma sample lies along an axis (0 is across), in pixels.
double chroma_origin(const Picture& picture, int axis);

}  // namespace gstcl::test
