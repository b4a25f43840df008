// Error messages that stay on one line and read the same in every locale.
#pragma once

#include <algorithm>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

namespace gstcl {

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  std::string message = text.str();
  std::ranges::replace_if(
      message, [](unsigned char c) { return c < ' '; }, ' ');
  throw std::runtime_error(message);
}

// Text from a file, which may be binary or endless, made fit for a message.
inline std::string excerpt(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string shown(text.substr(0, kLongest));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text.size() > kLongest ? shown + "..." : shown;
}

}  // namespace gstcl
