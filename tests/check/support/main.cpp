// Usage: check [--list] [PATTERN...]
// Runs the tests whose SUITE or SUITE.TEST matches a glob, or all, and reports in TAP. Needs only GST_PLUGIN_PATH.
// Each test runs in a process of its own unless CK_FORK=no; this one never touches OpenCL before it forks.
#include <cstdlib>
#include <iostream>

#include "tests/check/support/check.h"
#include "tests/check/support/child.h"

// Last, since its fail() macro breaks the standard streams.
#include <gst/check/gstcheck.h>

namespace gstcl::test {
namespace {

// Ends a hang. A cold PoCL on a busy machine spends minutes compiling for one test.
constexpr double kTimeoutSeconds = 600;

std::string full_name(const Test& test) { return join(test.suite, '.', test.name); }

bool matches(const Test& test, const std::string& pattern) {
  return g_pattern_match_simple(pattern.c_str(), test.suite.c_str()) ||
         g_pattern_match_simple(pattern.c_str(), full_name(test).c_str());
}

void run_body(int index) {
  // Static, since libcheck leaves by longjmp, and short, since it gives up on long messages.
  static char reason[2000];
  tcase_fn_start(all_tests()[index].name.c_str(), __FILE__, __LINE__);
  try {
    all_tests()[index].body();
    gst_task_cleanup_all();
    return;
  } catch (const std::exception& failure) {
    g_strlcpy(reason, failure.what(), sizeof reason);
  }
  ck_abort_msg("%s", reason);
}

bool run_and_report(int index, int number) {
  const Test& test = all_tests()[index];
  TCase* tcase = tcase_create(test.name.c_str());
  tcase_set_timeout(tcase, kTimeoutSeconds);
  tcase_add_loop_test(tcase, run_body, index, index + 1);
  Suite* suite = suite_create(test.suite.c_str());
  suite_add_tcase(suite, tcase);
  SRunner* runner = srunner_create(suite);
  srunner_run_all(runner, CK_SILENT);

  const bool passed = srunner_ntests_run(runner) == 1 && srunner_ntests_failed(runner) == 0;
  std::cout << (passed ? "ok " : "not ok ") << number << ' ' << full_name(test) << std::endl;
  if (srunner_ntests_failed(runner) > 0) {
    TestResult** failures = srunner_failures(runner);
    std::cerr << "# " << full_name(test) << ": " << tr_msg(failures[0]) << std::endl;
    std::free(failures);
  }
  srunner_free(runner);
  return passed;
}

int run(std::vector<std::string> patterns) {
  if (patterns.size() == 2 && patterns[0] == kChildOption) {
    run_as_child(patterns[1]);
    return EXIT_SUCCESS;
  }
  const bool list_only = std::erase(patterns, "--list") > 0;
  if (patterns.empty()) patterns = {"*"};
  std::vector<int> chosen;
  for (const std::string& pattern : patterns) {
    const size_t chosen_before = chosen.size();
    for (size_t index = 0; index < all_tests().size(); ++index) {
      if (matches(all_tests()[index], pattern)) chosen.push_back(static_cast<int>(index));
    }
    if (chosen.size() == chosen_before) {
      std::cerr << "No test matches \"" << pattern << "\"; --list shows them all.\n";
      return EXIT_FAILURE;
    }
  }
  if (list_only) {
    for (const int index : chosen) std::cout << full_name(all_tests()[index]) << '\n';
    return EXIT_SUCCESS;
  }

  std::cout << "1.." << chosen.size() << std::endl;
  int passed = 0, failed = 0;
  for (const int index : chosen) ++(run_and_report(index, passed + failed + 1) ? passed : failed);
  std::cout << "# " << passed << " passed, " << failed << " failed" << std::endl;
  return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace gstcl::test

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  argc = 1;                      // gst-check refuses options that are not its own
  gst_check_init(&argc, &argv);  // from here on, a critical or a GLib warning fails the test
  return gstcl::test::run(arguments);
}
