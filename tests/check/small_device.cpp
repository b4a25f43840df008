// Every element on the OpenCL 1.1 device of tests/layers/small_device.cpp. tests/long/small-device runs the rest there.
#include <gst/cl/gstcl-opencv.h>

#include "tests/check/support/filtering.h"
#include "tests/check/support/program_output.h"

namespace gstcl::test {
namespace {

TEST(the_layer_reports_its_limits_and_enforces_them) {
  check_program({kInfoProgram}, 0, {"OpenCL 1.1 small", "buffers up to 128 MiB"});
  const std::string doubles =
      "clkernel source=\"kernel void third(global const uchar* src, int src_step, int src_offset, global uchar* dst, "
      "int dst_step, int dst_offset, int rows, int cols) { dst[dst_offset] = (double)src[src_offset] / 3; }\"";
  check_refused(doubles, Picture("GRAY8", kSmall), {"no_double"});
}

TEST(every_element_gives_its_known_result) {
  const ScopedEnv no_saving("GST_CL_CACHE_MAX_BYTES", "0");
  check_program({kInfoProgram, "--check", "--timeout=300"}, 0, {" 0 failed"});
}

TEST(a_frame_past_the_largest_buffer_is_one_error) {
  Pipeline(
      "videotestsrc num-buffers=1 pattern=black ! video/x-raw,format=RGBx,width=8192,height=4100 ! clgaussian ! "
      "fakesink")
      .run()
      .check_one_error({"8192x4100", "limit of 134217728"});
}

TEST(opencv_is_refused_before_it_makes_a_newer_call) {
  Harness harness("clupload");
  check_throws([&] { opencv::use_context_of(harness.get()->element); },
               {"OpenCV needs OpenCL 1.2", "OpenCL 1.1 small"});
}

}  // namespace
}  // namespace gstcl::test
