// A camera as a calibration file describes it.
#pragma once

#include <opencv2/core/affine.hpp>
#include <optional>
#include <string>

#include "gst/lens/lens.h"

namespace gstcl::lens {

struct Camera {
  std::string name;
  Lens lens;
  std::string unknown_model;  // the error, kept so that the file's other cameras stay usable
  bool has_projection = false;
  bool is_rectified = false;         // its own matrices show that they were made for a pair
  std::optional<cv::Affine3d> pose;  // takes a point from a frame that the cameras share into this camera's
  std::string pose_fault;            // kept for rectify, since nothing else reads the pose
};

}  // namespace gstcl::lens
