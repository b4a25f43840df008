// The lens library's promise about errors.
#pragma once

#include <string>
#include <vector>

#include "tests/check/support/check.h"

namespace gstcl::test {

// `body` throws one line of valid text that holds every part.
template <class Body>
void check_refused(const Body& body, const std::vector<std::string>& parts) {
  const std::string message = thrown_by(body);
  CHECK(!message.empty());
  CHECK(message.find('\n') == std::string::npos, message);
  CHECK(g_utf8_validate(message.c_str(), -1, nullptr), message);
  check_mentions(message, parts);
}

}  // namespace gstcl::test
