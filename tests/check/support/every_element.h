#pragma once

#include "tests/check/support/filtering.h"

namespace gstcl::test {

// Every element that uses OpenCL, from Bayer frames to grey ones, with the settings that keep state. It has the camera
// chain's names, and a clconvert named "convert" that crops.
inline std::string every_element() {
  return join(
      "clupload ! ", kDemosaic, " name=demosaic auto-white-balance=true ! ", kTone,
      " name=tone smoothing=0.5 post-messages=true ! ", kRemap, " name=remap ! ", kBlur, " name=blur ! ",
      only_format("RGBx"), " ! clconvert name=convert left=3 ! ", only_format("GRAY8"),
      " ! cllaplacian ! clthreshold ! clmorphology ! cldistance ! clcanny ! cldft ! clkernel source=\"kernel void "
      "mark(global const uchar* a, int b, int c, global uchar* dst, int step, int offset, int rows, int cols) "
      "{ if (get_global_id(0) + get_global_id(1) == 0) dst[offset] = 0; }\" ! cldownload");
}

}  // namespace gstcl::test
