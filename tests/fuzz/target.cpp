#include "tests/fuzz/target.h"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "common/scratch.h"

namespace gstcl::fuzzing {

void expect(bool holds, std::string_view promise) {
  if (holds) return;
  std::cerr << "Broken promise: " << promise << '\n';
  std::abort();
}

std::string scratch_path(const std::string& name) {
  static const Scratch directory;
  return directory.path(name);
}

std::string scratch_file(const std::string& name, std::string_view contents) {
  std::string path = scratch_path(name);
  // ext4 flushes a file that is truncated and written again.
  std::filesystem::remove(path);
  expect((std::ofstream(path, std::ios::binary) << contents << std::flush).good(), "a scratch file can be written");
  return path;
}

uint64_t Numbers::next() {
  rest_.remove_prefix(std::min(rest_.find_first_of("0123456789"), rest_.size()));
  uint64_t number = UINT64_MAX;  // stays where the digits overflow
  const char* end = std::from_chars(std::to_address(rest_.begin()), std::to_address(rest_.end()), number).ptr;
  if (end == rest_.data()) return 0;
  rest_.remove_prefix(end - rest_.data());
  return number;
}

}  // namespace gstcl::fuzzing

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr std::string_view kSeparator = "\n@@@@\n";
  std::string_view rest(reinterpret_cast<const char*>(data), size);
  gstcl::fuzzing::Parts parts;
  for (size_t end = 0; (end = rest.find(kSeparator)) != std::string::npos; rest.remove_prefix(end + kSeparator.size()))
    parts.push_back(rest.substr(0, end));
  parts.push_back(rest);
  gstcl::fuzzing::fuzz(parts);
  return 0;
}
