// The text of files that cv::FileStorage writes.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <string>
#include <vector>

namespace gstcl::test {

// Without the last line break, so that cutting off any byte damages it.
inline std::string storage(const char* extension, const std::function<void(cv::FileStorage&)>& write, int flags = 0) {
  cv::FileStorage file(extension, cv::FileStorage::WRITE | cv::FileStorage::MEMORY | flags);
  write(file);
  const std::string text = file.releaseAndGetString();
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

inline std::string storage(const char* extension, const std::vector<std::pair<std::string, cv::Mat>>& matrices) {
  return storage(extension,
                 [&](cv::FileStorage& file) {
                   for (const auto& [name, matrix] : matrices) file << name << matrix;
                 }) +
         '\n';
}

}  // namespace gstcl::test
