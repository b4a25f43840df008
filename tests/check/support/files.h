// The files and environment variables of one test.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/scratch.h"

namespace gstcl::test {

using Bytes = std::vector<uint8_t>;

Bytes read_file(const std::string& path);
void write_file(const std::string& path, const Bytes& contents);

class TempDir : public Scratch {
 public:
  // Both return the file's path.
  std::string write(const std::string& name, const Bytes& contents);
  std::string write(const std::string& name, const std::string& text);
};

// Sets an environment variable until the end of the scope.
class ScopedEnv {
 public:
  ScopedEnv(const char* name, const std::string& value);
  ScopedEnv(const ScopedEnv&) = delete;
  ~ScopedEnv();

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

}  // namespace gstcl::test
