#include "tests/benchmarks/support/formats.h"

#include <array>
#include <cstddef>

namespace gstcl {
namespace {

struct Description {
  const char* name;
  double bytes_per_pixel;
};

// In the order of Format.
constexpr auto kDescriptions = std::to_array<Description>(
    {{"rggb", 1}, {"rggb12le", 2}, {"RGBx", 4}, {"RGBA64_LE", 8}, {"GRAY8", 1}, {"NV12", 1.5}});

}  // namespace

const char* format_name(Format format) { return kDescriptions.at(static_cast<size_t>(format)).name; }

double bytes_per_pixel(Format format) { return kDescriptions.at(static_cast<size_t>(format)).bytes_per_pixel; }

}  // namespace gstcl
