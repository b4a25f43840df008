// Failures are exceptions whose text is for the user.
#pragma once

#include <glib.h>

#include <stdexcept>
#include <string>

namespace worker {

[[noreturn]] inline void fail(const std::string& message) { throw std::runtime_error(message); }

[[noreturn]] inline void fail_with_errno(const std::string& action) { fail(action + ": " + g_strerror(errno)); }

}  // namespace worker
