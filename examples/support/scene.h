// A made-up street and the camera that sees it. Pictures are RGBx.
#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace gstcl {

// Has what a photograph has: gradients, edges, fine texture and noise. Each `seed` gives another street.
cv::Mat draw_street(cv::Size size, int seed);

// What an 8-bit rggb sensor keeps of `picture`.
cv::Mat mosaic(const cv::Mat& picture);

struct Lens {
  // Barrel distortion, stronger for a shorter `focal_length`, which is in frame widths.
  Lens(cv::Size size, double focal_length);

  // As ROS writes camera_info.
  std::string calibration() const;
  // `view` is an undistorted picture centred on the axis, and wider than the frame.
  cv::Mat photograph(const cv::Mat& view) const;

  cv::Size size;
  cv::Matx33d camera;
  cv::Matx<double, 1, 5> distortion{-0.25, 0.07, 0, 0, 0};
};

}  // namespace gstcl
