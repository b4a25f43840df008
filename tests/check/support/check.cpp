#include "tests/check/support/check.h"

#include <string_view>

namespace gstcl::test {
namespace {

std::vector<Test>& tests() {
  static std::vector<Test> added;
  return added;
}

std::vector<std::string> open_cases;

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

bool add_test(const char* file, const char* name, void (*body)()) {
  const std::string_view source = file_name(file);
  tests().push_back({std::string(source.substr(0, source.rfind('.'))), name, body});
  return true;
}

const std::vector<Test>& all_tests() { return tests(); }

void fail_at(const char* file, int line, const std::string& reason) {
  std::string text = join(file_name(file), ':', line, ": ", reason);
  for (const std::string& label : open_cases) text += join(" [", label, ']');
  throw std::runtime_error(text);
}

void check_mentions(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    CHECK(text.find(part) != std::string::npos, '"', text, "\" does not mention \"", part, '"');
  }
}

void Case::enter(const std::string& label) { open_cases.push_back(label); }

Case::~Case() { open_cases.pop_back(); }

}  // namespace gstcl::test
