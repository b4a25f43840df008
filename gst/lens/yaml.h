// The tree that every calibration file is read into. Errors give the cause; the caller adds the file.
#pragma once

#include <yaml-cpp/yaml.h>

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace gstcl::lens {

inline constexpr int kDeepestNesting = 64;
inline constexpr size_t kMostNumbers = 64;  // under one key

// `text` from its first character that is no byte order mark, white space or comment.
std::string_view first_content(std::string_view text);

// YAML or JSON.
YAML::Node parse_yaml(const std::string& text);

// In lower case and without separators, so that cameraMatrix, Camera_Matrix and "camera matrix" are one name.
std::string plain_name(std::string_view name);

// A value and its key, which errors name.
struct Entry {
  explicit operator bool() const { return !value.IsNull(); }

  // Finite, whatever the locale: from a list, a list of rows, a matrix with `data`, or numbers between spaces.
  [[nodiscard]] std::vector<double> numbers() const;
  [[nodiscard]] std::vector<double> numbers(size_t count) const;

  std::string key;
  YAML::Node value;
};

using Keys = std::initializer_list<std::string_view>;

// The first of `keys` that `parent` has, by plain name. A repeated key is an error.
Entry find(const YAML::Node& parent, Keys keys);
Entry require(const YAML::Node& parent, Keys keys);

}  // namespace gstcl::lens
