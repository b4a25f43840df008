#include "gst/lens/dialects.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "gst/base/fault.h"
#include "gst/lens/model_names.h"
#include "gst/lens/yaml.h"

namespace gstcl::lens {
namespace {

const Keys kCameraMatrix = {"camera_matrix", "K", "intrinsic_matrix", "mtx"};
const Keys kDistortion = {
    "distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "distortion", "D", "dist"};
const Keys kWidth = {"image_width", "width"}, kHeight = {"image_height", "height"};
const Keys kSize = {"resolution", "image_size", "camera_resolution"};
const Keys kRectification = {"rectification_matrix", "rectification", "R"};
const Keys kProjection = {"projection_matrix", "projection", "P"};

// ROS leaves zeros in what has not been calibrated.
bool is_unset(const std::vector<double>& matrix) {
  return std::ranges::all_of(matrix, [](double number) { return number == 0; });
}

int to_side(double side, const std::string& key) {
  constexpr double kLargest = 1e6;
  if (side < 1 || side > kLargest || side != std::floor(side)) fail(key, " is ", side, ", which is no size in pixels");
  return static_cast<int>(side);
}

Size read_size(const Entry& size) {
  const std::vector<double> sides = size.numbers(2);
  return {to_side(sides[0], size.key), to_side(sides[1], size.key)};
}

Size read_any_size(const YAML::Node& node, bool is_required) {
  if (is_required || find(node, kWidth) || find(node, kHeight)) {
    const Entry width = require(node, kWidth), height = require(node, kHeight);
    return {to_side(width.numbers(1)[0], width.key), to_side(height.numbers(1)[0], height.key)};
  }
  const Entry size = find(node, kSize);
  return size ? read_size(size) : Size{};
}

void read_optics(const Entry& camera_matrix, const Entry& distortion, Model model, Lens& lens) {
  const std::vector<double> numbers = camera_matrix.numbers(9);
  if (is_unset(numbers)) fail("the camera is uncalibrated: ", camera_matrix.key, " is all zeros");
  lens.model = model;
  lens.camera_matrix = lens.projection = checked_camera_matrix(numbers, camera_matrix.key);
  lens.distortion = checked_distortion(distortion.numbers(), model, distortion.key);
}

void read_view(const Entry& rectification, const Entry& projection, Camera& camera) {
  Lens& lens = camera.lens;
  if (const std::vector<double> r = rectification.numbers(9); !is_unset(r)) {
    lens.rectification = cv::Matx33d(r.data());
    if (std::abs(cv::determinant(lens.rectification)) < 1e-9) fail(rectification.key, " has no inverse");
  }
  const std::vector<double> p = projection.numbers(12);
  if (is_unset(p)) return;
  // The fourth column is a stereo baseline, which moves no pixel.
  lens.projection = checked_camera_matrix({p[0], p[1], p[2], p[4], p[5], p[6], p[8], p[9], p[10]}, projection.key);
  camera.has_projection = true;
  camera.is_rectified = lens.rectification != cv::Matx33d::eye() || p[3] != 0 || p[7] != 0;
}

cv::Affine3d checked_pose(const cv::Affine3d& pose, const std::string& key) {
  const cv::Matx33d turn = pose.rotation();
  if (cv::norm(turn * turn.t() - cv::Matx33d::eye()) > 0.01 || cv::determinant(turn) < 0) fail(key, " is no rotation");
  return pose;
}

cv::Affine3d read_pose(const Entry& matrix) { return checked_pose(cv::Matx44d(matrix.numbers(16).data()), matrix.key); }

cv::Affine3d read_pose(const Entry& rotation, const Entry& translation) {
  const cv::Vec3d shift(translation.numbers(3).data());
  if (rotation.numbers().size() == 3) return {cv::Vec3d(rotation.numbers().data()), shift};
  return checked_pose({cv::Matx33d(rotation.numbers(9).data()), shift}, rotation.key);
}

template <class Read>
void read_pose_into(Camera& camera, const Read& read) {
  try {
    camera.pose = read();
  } catch (const std::runtime_error& fault) {
    camera.pose_fault = fault.what();
  }
}

// ROS writes every key, so in its files none gets a default that could hide a cut.
bool is_written_by_ros(const YAML::Node& node) {
  const YAML::Node camera_matrix = find(node, kCameraMatrix).value;
  return find(node, {"header"}) ||
         (find(node, {"camera_name"}) && !camera_matrix.IsSequence() && !find(camera_matrix, {"dt"}));
}

// OpenCV's samples and cameracalibrate, and ROS in all its forms.
void read_matrix_camera(const YAML::Node& node, Model unnamed_model, Camera& camera) {
  const bool is_from_ros = is_written_by_ros(node);
  const Entry camera_matrix = require(node, kCameraMatrix), distortion = require(node, kDistortion);
  const std::optional<Model> model = named_model(node);
  // The calibrator's ost.txt names no model, and has four coefficients only for a fisheye.
  const bool is_ini = is_from_ros && distortion.value.IsScalar();
  if (is_ini && !model && unnamed_model != Model::fisheye && distortion.numbers().size() == 4)
    fail(distortion.key, " has 4 numbers and no model's name: set model=fisheye, or add a fifth 0 for plumb_bob");
  read_optics(camera_matrix, distortion, model.value_or(unnamed_model), camera.lens);
  camera.lens.size = read_any_size(node, is_from_ros);
  if (is_from_ros || (find(node, kRectification) && find(node, kProjection))) {
    const Entry rectification = require(node, kRectification);
    read_view(rectification, require(node, kProjection), camera);
  }
}

// Kalibr and EuRoC.
void read_intrinsics_camera(const YAML::Node& node, Camera& camera) {
  Lens& lens = camera.lens;
  const std::optional<Model> model = named_model(node);
  const Entry intrinsics = require(node, {"intrinsics"});
  // Both models have four coefficients, so there is nothing to go by but the name.
  if (!model) require(node, {"distortion_model"});
  lens.model = model.value_or(Model::radtan);
  const std::vector<double> k = intrinsics.numbers(4);
  lens.camera_matrix = lens.projection = checked_camera_matrix({k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}, intrinsics.key);
  const Entry distortion = require(node, kDistortion);
  lens.distortion = checked_distortion(distortion.numbers(), lens.model, distortion.key);
  lens.size = read_size(require(node, kSize));
}

bool is_camera(const YAML::Node& node) {
  return find(node, kCameraMatrix) || find(node, {"intrinsics"}).value.IsSequence() || find(node, {"camera_name"}) ||
         find(node, {"distortion_model", "camera_model"});
}

Camera read_camera(const std::string& name, const YAML::Node& node, Model unnamed_model) {
  Camera camera;
  camera.name = name;
  try {
    if (find(node, kCameraMatrix) || find(node, {"camera_name"})) {
      read_matrix_camera(node, unnamed_model, camera);
    } else {
      read_intrinsics_camera(node, camera);
    }
  } catch (const UnknownModel& fault) {
    camera.unknown_model = fault.what();
  }
  if (const Entry from_body = find(node, {"T_cam_imu"})) {
    read_pose_into(camera, [&] { return read_pose(from_body); });
  } else if (const Entry to_body = find(node, {"T_BS", "T_imu_cam"})) {
    read_pose_into(camera, [&] { return read_pose(to_body).inv(); });
  }
  return camera;
}

// A Kalibr chain, the sections of an INI file, or any other cameras under their names.
std::vector<Camera> read_named_cameras(const YAML::Node& document, Model unnamed_model) {
  constexpr size_t kMostCameras = 256;
  std::vector<std::string> names;
  for (const auto& entry : document) {
    if (is_camera(entry.second)) names.push_back(entry.first.Scalar());
    if (names.size() > kMostCameras) fail("it has more than ", kMostCameras, " cameras");
  }
  // A chain's order is in its names.
  if (std::ranges::all_of(names, [](const std::string& name) { return name.starts_with("cam"); }))
    std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(name.size(), name); });

  std::vector<Camera> cameras;
  for (const std::string& name : names) {
    const YAML::Node node = require(document, {name}).value;
    Camera camera = read_camera(name, node, unnamed_model);
    if (const Entry from_previous = find(node, {"T_cn_cnm1"}); from_previous && !cameras.empty()) {
      const cv::Affine3d previous = cameras.back().pose.value_or(cv::Affine3d::Identity());
      if (cameras.size() == 1) cameras.back().pose_fault.clear();
      cameras.back().pose = previous;
      camera.pose_fault.clear();
      read_pose_into(camera, [&] { return read_pose(from_previous) * previous; });
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

std::vector<Camera> read_kitti(const YAML::Node& document) {
  std::vector<Camera> cameras;
  for (char digit = '0'; digit <= '9'; ++digit) {
    const std::string name = {'0', digit};
    if (!find(document, {"S_" + name, "K_" + name})) continue;
    const auto entry = [&](const char* prefix) { return require(document, {prefix + name}); };
    Camera& camera = cameras.emplace_back();
    camera.name = name;
    camera.lens.size = read_size(entry("S_"));
    read_optics(entry("K_"), entry("D_"), Model::radtan, camera.lens);
    read_view(entry("R_rect_"), entry("P_rect_"), camera);
    read_pose_into(camera, [&] { return read_pose(entry("R_"), entry("T_")); });
  }
  return cameras;
}

std::vector<Camera> read_stereo_sample(const YAML::Node& document, Model unnamed_model) {
  std::vector<Camera> cameras;
  for (const std::string number : {"1", "2"}) {
    const Entry camera_matrix = find(document, {"M" + number, "K" + number, "camera_matrix" + number});
    if (!camera_matrix && cameras.empty()) return {};
    if (!camera_matrix) fail("M2 is missing, so the file is cut short or incomplete");
    Camera& camera = cameras.emplace_back();
    camera.name = camera_matrix.key;
    read_optics(camera_matrix, require(document, {"D" + number, "dist_coeffs" + number}),
                named_model(document).value_or(unnamed_model), camera.lens);
    camera.lens.size = read_any_size(document, false);
  }
  add_stereo_extrinsics(document, cameras[0], cameras[1]);
  return cameras;
}

}  // namespace

std::vector<Camera> cameras_in(const YAML::Node& document, Model unnamed_model) {
  if (!document.IsMap()) return {};
  std::vector<Camera> cameras = read_kitti(document);
  if (cameras.empty() && !find(document, kCameraMatrix)) cameras = read_stereo_sample(document, unnamed_model);
  if (!cameras.empty()) return cameras;
  if (!is_camera(document)) return read_named_cameras(document, unnamed_model);
  return {read_camera(find(document, {"camera_name"}).value.Scalar(), document, unnamed_model)};
}

void add_stereo_extrinsics(const YAML::Node& document, Camera& first, Camera& second) {
  if (find(document, {"R", "T"})) {
    first.pose = cv::Affine3d::Identity();
    second.pose_fault.clear();
    read_pose_into(second, [&] { return read_pose(require(document, {"R"}), require(document, {"T"})); });
  }
  if (find(document, {"R1", "P1"})) {
    read_view(require(document, {"R1"}), require(document, {"P1"}), first);
    read_view(require(document, {"R2"}), require(document, {"P2"}), second);
  }
}

}  // namespace gstcl::lens
