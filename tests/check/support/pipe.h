// A pipe that a thread fills and then closes.
#pragma once

#include <glib-unix.h>

#include <csignal>
#include <thread>

#include "tests/check/support/check.h"
#include "tests/check/support/files.h"

namespace gstcl::test {

class Pipe {
 public:
  explicit Pipe(Bytes contents) {
    std::signal(SIGPIPE, SIG_IGN);
    CHECK(g_unix_open_pipe(ends_, FD_CLOEXEC, nullptr));
    writer_ = std::jthread([contents = std::move(contents), end = ends_[1]] {
      FILE* stream = fdopen(end, "w");
      std::fwrite(contents.data(), 1, contents.size(), stream);
      std::fclose(stream);
    });
  }
  ~Pipe() { close(ends_[0]); }

  [[nodiscard]] int read_end() const { return ends_[0]; }

 private:
  int ends_[2] = {};
  std::jthread writer_;
};

}  // namespace gstcl::test
