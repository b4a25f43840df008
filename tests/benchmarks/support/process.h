// Child processes and the files that they share with the benchmark.
#pragma once

#include <filesystem>
#include <map>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace gstcl {

using Environment = std::map<std::string, std::string>;

std::filesystem::path own_program();

// Splits as a shell would, with no expansion.
std::vector<std::string> shell_words(const std::string& line);

// Returns the standard output, and throws if the program fails. `changes` add to this process's environment.
std::string run_program(const std::vector<std::string>& words, const Environment& changes = {});

// Unpadded 8-bit pixels.
cv::Mat read_raw(const std::string& path, cv::Size size, int channels);

}  // namespace gstcl
