// ROS camera_info YAML, as camera_calibration and camera_calibration_parsers write it.
#pragma once

#include <yaml-cpp/yaml.h>

#include "gst/lens/lens.h"

namespace gstcl::lens {

bool is_ros_yaml(const YAML::Node& document);
Lens read_ros_yaml(const YAML::Node& document);

}  // namespace gstcl::lens
