// The `device` property and GST_CL_DEVICE. These tests pass with any one device.
#include "tests/check/support/child.h"
#include "tests/check/support/filtering.h"

namespace gstcl::test {
namespace {

std::string line_with(const std::string& first, const std::string& second = "") {
  return join("videotestsrc num-buffers=2 ! video/x-raw,format=RGBx ! ", kBlur, " name=first ", first, " ! queue ! ",
              kBlur, " name=second ", second, " ! fakesink");
}

std::string naming(const std::string& device) { return "device=\"" + device + '"'; }

// The device that both elements use.
std::string chosen_by(const std::string& first, const std::string& second = "") {
  const Case label(first, " then ", second);
  Pipeline pipeline(line_with(first, second));
  pipeline.play().check_clean();
  CHECK_EQ(device_of(pipeline.element("first")), device_of(pipeline.element("second")));
  return device_of(pipeline.element("first"));
}

TEST(is_chosen_by_part_of_its_name_in_any_case) {
  const std::string name = chosen_by("");
  const std::string part = name.substr(1, name.size() - 2);
  for (const auto recase : {g_ascii_strup, g_ascii_strdown}) {
    CHECK_EQ(chosen_by(naming(Owned<gchar>(recase(part.c_str(), -1)).get())), name);
  }
}

TEST(is_chosen_by_index_on_any_one_element) { CHECK_EQ(chosen_by("device=0"), chosen_by("", "device=0")); }

TEST(is_chosen_by_type) {
  int types_present = 0;
  for (const std::string type : {"gpu", "cpu"}) {
    Pipeline pipeline(line_with(naming(type)));
    const Messages& messages = pipeline.play();
    if (!messages.eos) {
      messages.check_one_error({type});
    } else if (types_present++ == 0) {
      const std::string preferred = device_of(pipeline.element("first"));
      const ScopedEnv no_default("GST_CL_DEVICE", "");
      CHECK_EQ(chosen_by(""), preferred);
    }
  }
  CHECK(types_present > 0);
}

TEST(no_match_is_one_error_that_lists_the_devices) {
  const std::string present = chosen_by("");
  for (const std::string wanted : {"abacus", "99"}) {
    Pipeline(line_with(naming(wanted))).run().check_one_error({wanted, present});
    Pipeline(line_with("", naming(wanted))).run().check_one_error({wanted, present});
    Pipeline(line_with(naming(wanted), "device=0")).run().check_one_error({wanted, present});
  }
}

TEST(the_environment_gives_the_default) {
  const std::string present = chosen_by("");
  const ScopedEnv wrong_default("GST_CL_DEVICE", "abacus");
  Pipeline(line_with("")).run().check_one_error({"abacus"});
  CHECK_EQ(chosen_by(naming(present)), present);
  CHECK_EQ(chosen_by("", naming(present)), present);
}

TEST(a_corrected_name_works_after_a_failure) {
  Pipeline pipeline(line_with("device=abacus"));
  pipeline.run().check_one_error({"abacus"});
  set_property(pipeline.element("first"), "device", "");
  CHECK(pipeline.run().eos);
  CHECK_EQ(pipeline.messages().errors.size(), 1);
}

TEST(no_driver_is_one_error_that_says_what_to_install) {
  const TempDir no_vendors;
  run_in_child(line_with(""), {{"OCL_ICD_VENDORS", no_vendors.path()}, {"OCL_ICD_FILENAMES", ""}})
      .messages.check_one_error({"OpenCL", "nstall"});
}

}  // namespace
}  // namespace gstcl::test
