// The lens library's promise about errors.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "tests/check/support/check.h"

namespace gstcl::test {

// `text` with every `from`, of which there must be one, made `to`.
inline std::string replaced(const std::string& text, const std::string& from, const std::string& to) {
  CHECK(text.find(from) != std::string::npos, from);
  std::string result;
  size_t start = 0;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, start = at + from.size()))
    result.append(text, start, at - start) += to;
  return result.append(text, start);
}

// `body` throws one line of valid text that holds every part.
template <class Body>
void check_refused(const Body& body, const std::vector<std::string>& parts) {
  std::string message;
  try {
    body();
  } catch (const std::runtime_error& fault) {
    message = fault.what();
  }
  CHECK(!message.empty(), "it was accepted");
  CHECK(message.find('\n') == std::string::npos, message);
  CHECK(g_utf8_validate(message.c_str(), -1, nullptr), message);
  check_mentions(message, parts);
}

}  // namespace gstcl::test
