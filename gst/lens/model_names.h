// What calibration tools call the lens models.
#pragma once

#include <yaml-cpp/yaml.h>

#include <optional>
#include <stdexcept>

#include "gst/lens/lens.h"

namespace gstcl::lens {

struct UnknownModel : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The model that a camera's keys name, if any does. Keys that disagree are an error.
std::optional<Model> named_model(const YAML::Node& camera);

}  // namespace gstcl::lens
