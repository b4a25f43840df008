#pragma once

#include "tests/check/support/check.h"
#include "tests/programs.h"

namespace gstcl::test {

// Runs a program of this build, which must exit with `status` and print every part. Returns all that it printed.
inline std::string check_program(std::vector<std::string> words, int status, const std::vector<std::string>& parts) {
  words.front() = built_file(words.front());
  Process process(words);
  std::string printed = process.read_until();
  const int actual = process.wait();
  CHECK(actual == status, "exit status ", actual, " after printing ", printed);
  check_mentions(printed, parts);
  return printed;
}

inline constexpr const char* kInfoProgram = "tools/gst-cl-info";

}  // namespace gstcl::test
