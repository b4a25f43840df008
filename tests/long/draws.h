// Random sizes, formats and colours, for every step.
#pragma once

#include "tests/check/support/dice.h"
#include "tests/check/support/picture.h"

namespace gstcl::test {

bool is_yuv(const std::string& format);

// Mostly small, with some that span several tiles or strips in one direction or in both.
Size draw_size(Dice& dice, int least = 1);
// A colorimetry and a chroma siting if `format` is YUV, each after a comma.
std::string draw_fields(Dice& dice, const std::string& format);
std::string draw_format(Dice& dice);

// A border-color, and its value in each plane of a picture.
struct Colouring {
  std::string property;
  std::vector<double> planes;
};

Colouring draw_colouring(Dice& dice, const Picture& picture);

}  // namespace gstcl::test
