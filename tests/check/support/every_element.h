// The plugin's elements as its registry lists them, so that a new one is tested with no line here.
#pragma once

#include <string>
#include <vector>

#include "tests/check/support/filtering.h"

namespace gstcl::test {

// In the order of their names. The registry keeps them.
std::vector<GstElementFactory*> element_factories();

// An element that runs kernels.
struct Filter {
  [[nodiscard]] bool takes(const std::string& format) const;

  GstElementFactory* factory;
  std::string element;  // as in a launch line, with settings under which it changes a frame
};

std::vector<Filter> every_filter();

// A scene with black pixels for cldistance to measure from, and edges for clcanny.
void specks(Plane& plane, int full_scale, unsigned seed);

// A chain of every element that uses OpenCL, from Bayer frames to grey ones, with the settings that keep state. It has
// the camera chain's names, and a clconvert named "convert" that crops.
std::string every_element();

}  // namespace gstcl::test
