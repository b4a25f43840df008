// What the fuzz targets share. Each is one file that defines fuzz().
#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace gstcl::fuzzing {

// Lines of "@@@@" cut an input into parts. Never empty.
using Parts = std::vector<std::string_view>;

void fuzz(const Parts& parts);

// Aborts, which is how a fuzzer learns of a broken promise.
void expect(bool holds, std::string_view promise);

// In a directory that goes with the process.
std::string scratch_path(const std::string& name);
// Returns the file's path.
std::string scratch_file(const std::string& name, std::string_view contents);

// The whole numbers of a line, for settings. Past its end they are 0.
class Numbers {
 public:
  explicit Numbers(std::string_view line) : rest_(line) {}

  uint64_t next();
  int below(uint64_t count) { return static_cast<int>(next() % count); }

 private:
  std::string_view rest_;
};

// The result of `read`, unless it refuses its input in the promised way. Any other exception is a finding.
template <class Refusal = std::runtime_error, class Read>
auto unless_refused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Refusal& fault) {
    const std::string_view message = fault.what();
    expect(!message.empty() && message.front() != '\n', "the first line of an error names a cause");
    return std::nullopt;
  }
}

}  // namespace gstcl::fuzzing
