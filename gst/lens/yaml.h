// What the readers of YAML dialects share. Errors give the cause; the caller adds the file.
#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <string_view>
#include <vector>

namespace gstcl::lens {

// Throws YAML::Exception for bad syntax.
YAML::Node parse_yaml(const std::string& text);

// The value of `key`, which is null if `parent` is no mapping or lacks it. A repeated key is an error.
YAML::Node child(const YAML::Node& parent, std::string_view key);

// Finite numbers, whatever the locale. `name` is what an error calls the node.
double to_number(const YAML::Node& node, std::string_view name);
std::vector<double> to_numbers(const YAML::Node& list, std::string_view name);

}  // namespace gstcl::lens
