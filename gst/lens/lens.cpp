#include "gst/lens/lens.h"

#include <algorithm>
#include <cmath>

#include "gst/base/fault.h"

namespace gstcl::lens {
namespace {

void require_finite(const std::vector<double>& numbers, std::string_view name) {
  for (const double number : numbers)
    if (!std::isfinite(number)) fail(name, " holds ", number, ", which is not a finite number");
}

Matrix3 checked_matrix(const std::vector<double>& numbers, std::string_view name) {
  Matrix3 m{};
  if (numbers.size() != m.size()) fail(name, " has ", numbers.size(), " numbers but needs 9");
  require_finite(numbers, name);
  std::ranges::copy(numbers, m.begin());
  return m;
}

[[noreturn]] void fail_for_size(const Lens& lens, int width, int height) {
  fail(lens.origin, " is for ", lens.width, "x", lens.height, " but the stream is ", width, "x", height,
       ": set roi=\"<0,0,", lens.width, ",", lens.height, ">\" if it is binned or scaled, or roi=\"<",
       (lens.width - width) / 2, ",", (lens.height - height) / 2, ",", width, ",", height,
       ">\" if it is cropped around the centre");
}

Matrix3 calibrated_to_stream(const std::vector<double>& roi, int width, int height) {
  if (roi.size() != 4) fail("roi has ", roi.size(), " numbers but needs 4: <x,y,width,height>");
  require_finite(roi, "roi");
  if (roi[2] <= 0 || roi[3] <= 0) fail("roi has the size ", roi[2], "x", roi[3], ", which must be positive");
  const double scale_x = width / roi[2];
  const double scale_y = height / roi[3];
  // Scaling keeps the frame's corner in place, and that is half a pixel before the first pixel's centre.
  return {scale_x, 0, (0.5 - roi[0]) * scale_x - 0.5, 0, scale_y, (0.5 - roi[1]) * scale_y - 0.5, 0, 0, 1};
}

}  // namespace

Matrix3 checked_camera_matrix(const std::vector<double>& numbers, std::string_view name) {
  const Matrix3 m = checked_matrix(numbers, name);
  if (m[0] <= 0 || m[4] <= 0) fail(name, " has the focal lengths ", m[0], " and ", m[4], ", which must be positive");
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    fail(name, " must have the rows (fx skew cx), (0 fy cy), (0 0 1) but ends in (", m[3], " ", m[4], " ", m[5], "), (",
         m[6], " ", m[7], " ", m[8], ")");
  return m;
}

Distortion checked_distortion(const std::vector<double>& numbers, Model model, std::string_view name) {
  require_finite(numbers, name);
  const size_t count = numbers.size();
  Distortion distortion{};
  if (count == 0) return distortion;
  if (model == Model::fisheye) {
    // Drivers that keep five slots for every model leave the last one 0.
    if (count != 4 && (count != 5 || numbers[4] != 0))
      fail(name, " has ", count, " numbers but the fisheye model needs 4");
  } else if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14) {
    fail(name, " has ", count, " numbers but the radtan model needs 4, 5, 8, 12 or 14");
  }
  std::ranges::copy(numbers, distortion.begin());
  return distortion;
}

Matrix3 checked_homography(const std::vector<double>& numbers, std::string_view name) {
  const Matrix3 homography = checked_matrix(numbers, name);
  if (determinant(homography) == 0) fail(name, " has no inverse, so it is no homography");
  return homography;
}

Lens inline_lens(const std::vector<double>& camera_matrix, const std::vector<double>& distortion, Model model) {
  Lens lens;
  lens.origin = "camera-matrix";
  lens.model = model;
  lens.camera_matrix = lens.projection = checked_camera_matrix(camera_matrix, "camera-matrix");
  lens.distortion = checked_distortion(distortion, model, "distortion");
  return lens;
}

Lens fit_to_stream(const Lens& lens, int width, int height, const std::vector<double>& roi) {
  Lens fitted = lens;
  fitted.width = width;
  fitted.height = height;
  if (roi.empty()) {
    if (lens.width != 0 && (lens.width != width || lens.height != height)) fail_for_size(lens, width, height);
    return fitted;
  }
  const Matrix3 to_stream = calibrated_to_stream(roi, width, height);
  fitted.camera_matrix = product(to_stream, lens.camera_matrix);
  fitted.projection = product(to_stream, lens.projection);
  return fitted;
}

}  // namespace gstcl::lens
