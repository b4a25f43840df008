// ROS's INI format (ost.txt): a label on one line and its numbers on the next.
#pragma once

#include <yaml-cpp/yaml.h>

#include <string>

namespace gstcl::lens {

bool is_ros_ini(const std::string& text);

// Each camera under its section's name, with the labels of its section and of the [image] before it as keys.
YAML::Node ini_as_document(const std::string& text);

}  // namespace gstcl::lens
