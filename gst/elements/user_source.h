// The text of a user's kernel, for clkernel.
#pragma once

#include <string>

namespace gstcl {

// Included files are part of the text, so that neither our cache nor a driver's can miss a change in one.
// Its #line directives keep the user's own file names and line numbers.
struct UserSource {
  static UserSource from_file(const std::string& path);
  // Includes are relative to the working directory.
  static UserSource from_text(const std::string& text);

  std::string origin;  // to begin a message with
  std::string text;
};

}  // namespace gstcl
