#include "gst/lens/ros.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "gst/lens/fault.h"
#include "gst/lens/yaml.h"

namespace gstcl::lens {
namespace {

// ROS writes every key and refuses a file without one, so none gets a default that could hide a cut.
YAML::Node required(const YAML::Node& document, std::string_view key) {
  YAML::Node node = child(document, key);
  if (node.IsNull()) fail(key, " is missing, so the file is cut short or incomplete");
  return node;
}

int read_size(const YAML::Node& document, std::string_view key) {
  constexpr double kLargest = 1e6;
  const double size = to_number(required(document, key), key);
  if (size < 1 || size > kLargest || size != std::floor(size)) fail(key, " is ", size, ", which is no size in pixels");
  return static_cast<int>(size);
}

std::vector<double> read_matrix(const YAML::Node& document, std::string_view key) {
  const YAML::Node matrix = required(document, key);
  std::vector<double> numbers = to_numbers(child(matrix, "data"), key);
  const double promised = to_number(child(matrix, "rows"), std::string(key) + ".rows") *
                          to_number(child(matrix, "cols"), std::string(key) + ".cols");
  // More is no fault: older calibrators write "cols: 5" above the rational model's 8 coefficients.
  if (static_cast<double>(numbers.size()) < promised)
    fail(key, " is cut short: it has ", numbers.size(), " of its ", promised, " numbers");
  return numbers;
}

std::vector<double> read_matrix(const YAML::Node& document, std::string_view key, size_t count) {
  std::vector<double> numbers = read_matrix(document, key);
  if (numbers.size() != count) fail(key, " has ", numbers.size(), " numbers but needs ", count);
  return numbers;
}

// ROS leaves zeros in what has not been calibrated.
bool is_unset(const std::vector<double>& matrix) {
  return std::ranges::all_of(matrix, [](double number) { return number == 0; });
}

std::optional<Model> model_under(const YAML::Node& document, std::string_view key) {
  const YAML::Node node = child(document, key);
  if (node.IsNull()) return std::nullopt;
  std::string name = node.Scalar();
  for (char& c : name) c = std::tolower(c, std::locale::classic());
  if (name == "plumb_bob" || name == "rational_polynomial" || name == "radtan") return Model::radtan;
  if (name == "equidistant" || name == "fisheye") return Model::fisheye;
  if (name == "pinhole") return std::nullopt;  // says nothing about the distortion
  fail(key, " \"", excerpt(node.Scalar()),
       "\" is unknown; the models are plumb_bob, rational_polynomial, equidistant and fisheye");
}

Model read_model(const YAML::Node& document) {
  const std::optional<Model> of_distortion = model_under(document, "distortion_model");
  const std::optional<Model> of_camera = model_under(document, "camera_model");
  if (of_distortion && of_camera && of_distortion != of_camera)
    fail("distortion_model \"", child(document, "distortion_model").Scalar(), "\" contradicts camera_model \"",
         child(document, "camera_model").Scalar(), "\"");
  return of_distortion.value_or(of_camera.value_or(Model::radtan));  // ROS's own default
}

Matrix3 read_rectification(const YAML::Node& document) {
  const std::vector<double> numbers = read_matrix(document, "rectification_matrix", 9);
  if (is_unset(numbers)) return kIdentity;
  Matrix3 rectification{};
  std::ranges::copy(numbers, rectification.begin());
  if (std::abs(determinant(rectification)) < 1e-9) fail("rectification_matrix has no inverse");
  return rectification;
}

Matrix3 read_projection(const YAML::Node& document, const Matrix3& camera_matrix) {
  const std::vector<double> p = read_matrix(document, "projection_matrix", 12);
  if (is_unset(p)) return camera_matrix;
  // The fourth column is a stereo baseline, which moves no pixel.
  return checked_camera_matrix({p[0], p[1], p[2], p[4], p[5], p[6], p[8], p[9], p[10]}, "projection_matrix");
}

}  // namespace

bool is_ros_yaml(const YAML::Node& document) {
  if (!child(document, "projection_matrix").IsNull()) return true;
  // OpenCV's samples use this key too, but give each matrix a data type.
  const YAML::Node camera_matrix = child(document, "camera_matrix");
  return !camera_matrix.IsNull() && child(camera_matrix, "dt").IsNull();
}

Lens read_ros_yaml(const YAML::Node& document) {
  const std::vector<double> camera_matrix = read_matrix(document, "camera_matrix", 9);
  if (is_unset(camera_matrix)) fail("the camera is uncalibrated: camera_matrix is all zeros");
  Lens lens;
  lens.camera_matrix = checked_camera_matrix(camera_matrix, "camera_matrix");
  lens.width = read_size(document, "image_width");
  lens.height = read_size(document, "image_height");
  lens.model = read_model(document);
  lens.distortion =
      checked_distortion(read_matrix(document, "distortion_coefficients"), lens.model, "distortion_coefficients");
  lens.rectification = read_rectification(document);
  lens.projection = read_projection(document, lens.camera_matrix);
  return lens;
}

}  // namespace gstcl::lens
