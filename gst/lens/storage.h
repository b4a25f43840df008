// OpenCV's FileStorage format, in YAML, XML or JSON. Errors give the cause; the caller adds the file.
#pragma once

#include <yaml-cpp/yaml.h>

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>

namespace gstcl::lens {

bool is_file_storage(const std::string& text);

// The same tree as a YAML file gives, with long lists cut.
YAML::Node storage_as_document(const std::string& text);

// The matrices at the top level, by name.
std::map<std::string, cv::Mat> storage_matrices(const std::string& text);

}  // namespace gstcl::lens
