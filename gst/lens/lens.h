// One description of a lens, whichever tool or property it came from.
// Errors are std::runtime_error with a one-line message that names the file, value or sizes at fault.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "gst/lens/matrix.h"

namespace gstcl::lens {

enum class Model { radtan, fisheye };

// In OpenCV's order, the rest 0. radtan: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y. fisheye: k1 k2 k3 k4.
using Distortion = std::array<double, 14>;

struct Lens {
  std::string origin;         // what messages call it: its file, or the property that gave it
  int width = 0, height = 0;  // of the calibrated image; 0 where the source does not say
  Model model = Model::radtan;
  Matrix3 camera_matrix = kIdentity;
  Distortion distortion{};
  Matrix3 rectification = kIdentity;  // turns a ray of the camera into a ray of the output
  Matrix3 projection = kIdentity;     // the output's camera matrix
};

// What every source passes its numbers through. `name` is the key or property that held them.
Matrix3 checked_camera_matrix(const std::vector<double>& numbers, std::string_view name);
Distortion checked_distortion(const std::vector<double>& numbers, Model model, std::string_view name);
Matrix3 checked_homography(const std::vector<double>& numbers, std::string_view name);

// A lens with no size of its own, whose output keeps the camera matrix. Empty `distortion` means none.
Lens inline_lens(const std::vector<double>& camera_matrix, const std::vector<double>& distortion, Model model);

// The lens in the pixels of a stream that shows `roi` (x, y, width, height) of the calibrated image.
// With an empty `roi` the stream must have the lens's size, if it has one.
Lens fit_to_stream(const Lens& lens, int width, int height, const std::vector<double>& roi);

}  // namespace gstcl::lens
