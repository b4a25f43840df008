// gst-cl-info. These tests pass with any one device.
#include "tests/check/support/child.h"
#include "tests/check/support/filtering.h"
#include "tests/check/support/program_output.h"

namespace gstcl::test {
namespace {

enum Status { kSuccess, kFailure, kBadUsage, kNoDevice };

constexpr const char* kFaultyDriver = "tests/check/faulty-driver.so";

void check_line(const std::string& printed, const std::string& pattern) {
  CHECK(g_regex_match_simple(('^' + pattern).c_str(), printed.c_str(), G_REGEX_MULTILINE, {}), pattern, " in ",
        printed);
}

void check_compiles_nothing(const std::string& line) {
  const ChildReport report = run_in_child(line, {});
  report.messages.check_clean();
  CHECK_EQ(report.programs_from_source, 0);
  CHECK(report.programs_from_binary > 0);
}

TEST(names_the_device_that_the_elements_use_and_why) {
  const std::string name = device_of(Harness(kBlur + " name=blur").element("blur"));
  check_program({kInfoProgram}, kSuccess, {"Platform: ", "  0: ", "Default: " + name, "libgstopencl.so\n"});
  const ScopedEnv by_name("GST_CL_DEVICE", name);
  check_program({kInfoProgram}, kSuccess, {join("Default: ", name, " (GST_CL_DEVICE=", name, ": it ")});
  check_program({kInfoProgram, "--device", "0"}, kSuccess, {"(--device=0: it has that index)"});
  const ScopedEnv wrong("GST_CL_DEVICE", "abacus");
  check_program({kInfoProgram}, kNoDevice, {"GST_CL_DEVICE=abacus: No OpenCL device matches", name});
}

TEST(says_what_to_install) {
  const TempDir no_vendors;
  const ScopedEnv vendors("OCL_ICD_VENDORS", no_vendors.path()), files("OCL_ICD_FILENAMES", "");
  check_program({kInfoProgram}, kNoDevice, {"No OpenCL device", "NVIDIA", "pocl-opencl-icd"});
  check_program({kInfoProgram, "--check"}, kNoDevice, {"No OpenCL device"});
}

TEST(lists_a_platform_that_has_no_device) {
  const ScopedEnv driver("LD_PRELOAD", built_file(kFaultyDriver)), faults("FAULTS", "devices=absent");
  check_program({kInfoProgram}, kNoDevice, {"Platform: ", "no device: its hardware", "pocl-opencl-icd"});
}

TEST(refuses_a_bad_command_line) {
  check_program({kInfoProgram, "--check", "clabacus"}, kBadUsage, {"clabacus", "clgaussian"});
  check_program({kInfoProgram, "--check", "--timeout=0"}, kBadUsage, {"--timeout"});
  check_program({kInfoProgram, "--warm", "fakesrc", "!", "fakesink"}, kBadUsage, {"quoted"});
  check_program({kInfoProgram, "clgaussian"}, kBadUsage, {"clgaussian"});
}

TEST(a_wrong_result_or_a_crash_fails_that_check_alone) {
  const TempDir cache;
  const ScopedEnv own_cache("GST_CL_CACHE_DIR", cache.path()), no_saving("GST_CL_CACHE_MAX_BYTES", "0");
  const ScopedEnv driver("LD_PRELOAD", built_file(kFaultyDriver));
  const ScopedEnv faults("FAULTS", "store=wrong histogram=crash");
  const std::string printed =
      check_program({kInfoProgram, "--check", "--timeout=500", "clautogamma", "clremap", "clgaussian"}, kFailure,
                    {"1 passed, 2 failed"});
  check_line(printed, "clautogamma +FAIL .* s  crashed");
  check_line(printed, "clremap +FAIL .* s  wrong result");
  check_line(printed, "clgaussian +pass .* s  [0-9.]+ ms a frame");
}

TEST(a_hang_fails_that_check_alone) {
  const ScopedEnv driver("LD_PRELOAD", built_file(kFaultyDriver)), faults("FAULTS", "store=hang");
  const std::string printed =
      check_program({kInfoProgram, "--check", "--timeout=4", "clremap", "clbayerparse"}, kFailure, {});
  check_line(printed, "clremap +FAIL .* s  hung");
  check_line(printed, "clbayerparse +pass");
}

TEST(after_warming_the_camera_chain_compiles_nothing) {
  TempDir dir;
  const ScopedEnv cache("GST_CL_CACHE_DIR", dir.path("cache"));
  check_program({kInfoProgram, "--warm"}, kSuccess, {dir.path("cache")});
  CHECK(!std::filesystem::is_empty(dir.path("cache")));
  const std::string lens = dir.write("lens.yaml",
                                     "image_width: 1280\nimage_height: 720\ndistortion_model: plumb_bob\n"
                                     "camera_matrix: {rows: 3, cols: 3, data: [900, 0, 640, 0, 900, 360, 0, 0, 1]}\n"
                                     "distortion_coefficients: {rows: 1, cols: 5, data: [-0.25, 0.07, 0, 0, 0]}\n");
  check_compiles_nothing(join(dump_source(dir, footage(2, "rggb", {1280, 720})), " ! ", kDemosaic,
                              " ! clautogamma ! clremap calibration=\"", lens, "\" ! ", kBlur, " ! fakesink"));
}

TEST(after_warming_an_endless_line_it_compiles_nothing) {
  const TempDir dir;
  const ScopedEnv cache("GST_CL_CACHE_DIR", dir.path());
  const std::string rest = " ! video/x-raw,format=GRAY8 ! queue ! " + kBlur + " ! fakesink async=false";
  check_program({kInfoProgram, "--warm", "videotestsrc is-live=true" + rest}, kSuccess, {});
  check_compiles_nothing("videotestsrc num-buffers=2" + rest);

  check_program({kInfoProgram, "--warm", "videotestsrc num-buffers=0" + rest}, kFailure, {"ended before"});
  check_program({kInfoProgram, "--warm", "videotestsrc ! fakesink"}, kFailure, {"no OpenCL element"});
  check_program({kInfoProgram, "--warm", kBlur + " ! fakesink"}, kFailure, {"needs a source"});
  check_program({kInfoProgram, "--warm", "videotestsrc ! clremap calibration=absent.yaml ! fakesink"}, kFailure,
                {"absent.yaml"});
  const ScopedEnv off("GST_CL_CACHE_MAX_BYTES", "0");
  check_program({kInfoProgram, "--warm"}, kFailure, {dir.path(), "turned off"});
}

}  // namespace
}  // namespace gstcl::test
