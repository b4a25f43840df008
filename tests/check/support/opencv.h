// Comparing a filter with OpenCV, on pictures of 8 bits.
#pragma once

#include <opencv2/core.hpp>

#include "tests/check/support/filtering.h"

namespace gstcl::test {

inline cv::Mat mat_of(const Plane& plane) {
  cv::Mat bytes;
  cv::Mat(plane.samples).reshape(1, plane.size.height).convertTo(bytes, CV_8U);
  return bytes;
}

// Replaces each of the first `planes` with change(plane), a cv::Mat.
template <class Change>
Picture changed_by(Picture picture, size_t planes, const Change& change) {
  for (size_t i = 0; i < planes; ++i) {
    const cv::Mat result = change(mat_of(picture.planes[i]));
    picture.planes[i].fill([&](int x, int y) { return result.at<uint8_t>(y, x); });
  }
  return picture;
}

}  // namespace gstcl::test
