// Maps, read as the kernel reads them, against OpenCV's lens models in double precision.
#include <cmath>
#include <opencv2/calib3d.hpp>
#include <random>

#include "gst/lens/map.h"
#include "tests/check/support/check.h"

namespace gstcl::test {
namespace {

using lens::Lens;
using lens::make_map;
using lens::Map;
using lens::Model;
using lens::Position;

cv::Point2d position_at(const Map& map, int x, int y) {
  const size_t row = y >> map.row_shift;
  const Position above = map.positions.at(row * map.pitch + x);
  const Position below = map.positions.at((row + 1) * map.pitch + x);
  const auto between = [&](uint32_t from, uint32_t to) {
    const uint32_t fixed = from + (static_cast<int32_t>(to - from) >> map.row_shift) * (y % (1 << map.row_shift));
    return fixed / 65536.0 - (fixed >> 16 >= 49152 ? 65536 : 0);
  };
  return {between(above.x, below.x), between(above.y, below.y)};
}

bool is_nowhere(cv::Point2d position) { return position == cv::Point2d(-16384, -16384); }

Lens centred_lens(cv::Size size, double focal_length, const std::vector<double>& distortion, Model model) {
  return lens::inline_lens({focal_length, 0, size.width * 0.49, 0, focal_length * 0.99, size.height * 0.52, 0, 0, 1},
                           distortion, model);
}

void turn(Lens& lens, const cv::Vec3d& rotation) {
  cv::Matx33d matrix;
  cv::Rodrigues(rotation, matrix);
  std::ranges::copy(matrix.val, lens.rectification.begin());
}

std::vector<cv::Point3d> rays_of_row(const Lens& lens, int width, int y) {
  const cv::Matx33d to_ray = (cv::Matx33d(lens.projection.data()) * cv::Matx33d(lens.rectification.data())).inv();
  std::vector<cv::Point3d> rays(width);
  for (int x = 0; x < width; ++x) rays[x] = to_ray * cv::Point3d(x, y, 1);
  return rays;
}

std::vector<cv::Point2d> project(const Lens& lens, const std::vector<cv::Point3d>& rays) {
  const cv::Matx33d camera(lens.camera_matrix.data());
  const cv::Vec3d zero;
  std::vector<cv::Point2d> positions;
  if (lens.model == Model::fisheye) {
    cv::fisheye::projectPoints(rays, positions, zero, zero, camera, cv::Vec4d(lens.distortion.data()),
                               camera(0, 1) / camera(0, 0));
  } else {
    cv::projectPoints(rays, zero, zero, camera, lens.distortion, positions);
  }
  return positions;
}

// Checks every pixel and returns the row shift. The lens images rays up to `fold_radius` on the plane z = 1.
int check_map(const Lens& lens, cv::Size size, double fold_radius = INFINITY) {
  const Map map = make_map(lens, size.width, size.height);
  CHECK(cv::Size(map.width, map.height) == size);
  CHECK(map.row_shift == 0 || (map.row_shift >= 2 && map.row_shift <= 5), map.row_shift);
  CHECK_EQ(map.pitch, (size.width + 15) / 16 * 16);
  CHECK_EQ(map.positions.size(), map.pitch * ((((size.height + 7) / 8 * 8 - 1) >> map.row_shift) + 2));

  const cv::Rect2d near_input(-1, -1, size.width + 1, size.height + 1);
  for (int y = 0; y < size.height; ++y) {
    const std::vector<cv::Point3d> rays = rays_of_row(lens, size.width, y);
    const std::vector<cv::Point2d> exact = project(lens, rays);
    for (int x = 0; x < size.width; ++x) {
      const cv::Point2d actual = position_at(map, x, y);
      const bool imaged = rays[x].z > 0 && std::hypot(rays[x].x, rays[x].y) / rays[x].z < fold_radius;
      CHECK(is_nowhere(actual) != imaged, "at ", x, ",", y, ": ", actual);
      if (!imaged || (!near_input.contains(actual) && !near_input.contains(exact[x]))) continue;
      const cv::Point2d error = actual - exact[x];
      CHECK(std::abs(error.x) <= 0.0018 && std::abs(error.y) <= 0.0018, "at ", x, ",", y, ": ", error);
    }
  }
  return map.row_shift;
}

TEST(no_distortion_gives_whole_pixels) {
  const Map map = make_map(centred_lens({333, 77}, 311.7, {}, Model::radtan), 333, 77);
  CHECK_EQ(map.row_shift, 5);
  for (int y = 0; y < 80; ++y)
    for (int x = 0; x < map.pitch; ++x) CHECK_EQ(position_at(map, x, y), cv::Point2d(x, y));
}

TEST(every_radtan_coefficient_acts_as_in_opencv) {
  const std::vector<double> all = {-0.2, 0.08,  0.002,  -0.001, 0.01,   0.1,  -0.02,
                                   0.03, 0.003, -0.002, 0.001,  -0.004, 0.02, -0.03};
  for (const int count : {4, 5, 8, 12, 14}) {
    const Case label(count, " coefficients");
    check_map(centred_lens({641, 479}, 700, {all.begin(), all.begin() + count}, Model::radtan), {641, 479});
  }
}

TEST(fisheye_with_skew_acts_as_in_opencv) {
  Lens lens = centred_lens({800, 600}, 450, {-0.03, 0.006, -0.002, 0.0004}, Model::fisheye);
  lens.camera_matrix[1] = 3;
  check_map(lens, {800, 600});
}

TEST(rectification_and_projection_act_as_in_opencv) {
  Lens lens = centred_lens({320, 240}, 400, {-0.2, 0.08, 0.002, -0.001}, Model::radtan);
  turn(lens, {0.02, -0.05, 0.03});
  lens.projection = {380, 0, 150, 0, 390, 130, 0, 0, 1};
  cv::Mat2f expected;
  cv::initUndistortRectifyMap(cv::Matx33d(lens.camera_matrix.data()), lens.distortion,
                              cv::Matx33d(lens.rectification.data()), cv::Matx33d(lens.projection.data()), {320, 240},
                              CV_32FC2, expected, cv::noArray());
  const Map map = make_map(lens, 320, 240);
  for (int y = 0; y < 240; ++y)
    for (int x = 0; x < 320; ++x)
      CHECK(cv::norm(position_at(map, x, y) - cv::Point2d(expected(y, x)[0], expected(y, x)[1])) < 0.003, x, ",", y);
}

TEST(milder_lenses_store_fewer_rows) {
  for (const auto& [k1, row_shift] : {std::pair(-0.35, 0), {-0.1, 2}, {-0.025, 3}, {-0.006, 4}, {-0.0015, 5}}) {
    const Case label("k1 ", k1);
    CHECK_EQ(check_map(centred_lens({320, 240}, 350, {k1, 0, 0, 0}, Model::radtan), {320, 240}), row_shift);
  }
  CHECK_EQ(check_map(centred_lens({1920, 1080}, 1536, {-0.25, 0.07, 0, 0}, Model::radtan), {1920, 1080}), 3);
}

TEST(curvature_outside_the_input_costs_no_rows) {
  Lens lens = centred_lens({1600, 1600}, 4000, {0, 0.1, 0, 0}, Model::radtan);
  lens.projection = centred_lens({1600, 1600}, 1000, {}, Model::radtan).projection;
  CHECK_EQ(check_map(lens, {1600, 1600}), 3);
}

TEST(tiny_and_extreme_sizes) {
  for (const cv::Size size : {cv::Size(1, 1), {2, 3}, {17, 9}, {32768, 2}, {2, 32768}}) {
    const Case label(size);
    const double focal_length = std::max(size.width, size.height);
    check_map(centred_lens(size, focal_length, {-0.2, 0.08, 0, 0}, Model::radtan), size);
    check_map(centred_lens(size, focal_length, {0.01, 0, 0, 0}, Model::fisheye), size);
  }
}

TEST(nothing_is_imaged_past_a_fold) {
  const cv::Size size(400, 300);
  check_map(centred_lens(size, 150, {-0.3, 0, 0, 0}, Model::radtan), size, std::sqrt(1 / 0.9));
  check_map(centred_lens(size, 100, {-0.3, 0, 0, 0}, Model::fisheye), size, std::tan(std::sqrt(1 / 0.9)));
  // The slope 1 - 1.5 r^2 + 0.5 r^4 turns positive again, and so would a second copy of the picture.
  check_map(centred_lens(size, 101, {-0.5, 0.1, 0, 0}, Model::radtan), size, 1);
  // r / (1 + r^2 / 2) peaks; r / (1 - r^2 / 2) has a pole.
  for (const double k4 : {0.5, -0.5})
    check_map(centred_lens(size, 101, {0, 0, 0, 0, 0, k4, 0, 0}, Model::radtan), size, std::sqrt(2));
}

TEST(nothing_is_imaged_behind_the_camera) {
  for (const Model model : {Model::radtan, Model::fisheye}) {
    Lens lens = centred_lens({400, 300}, 150, {}, model);
    turn(lens, {0.3, 1.2, 0});
    check_map(lens, {400, 300});
    const Map map = make_map(lens, 400, 300);
    CHECK(is_nowhere(position_at(map, 0, 150)) && !is_nowhere(position_at(map, 399, 150)));
  }
}

TEST(huge_positions_do_not_wrap_into_the_frame) {
  for (const double focal_length : {1.0, 0.1, 1e-6}) {
    Lens lens = centred_lens({200, 200}, 500, {}, Model::radtan);
    lens.projection = {focal_length, 0, 100, 0, focal_length, 100, 0, 0, 1};
    check_map(lens, {200, 200});
  }
}

TEST(random_lenses_meet_the_tolerance) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    const Case label("seed ", seed);
    std::mt19937 random(seed);
    const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
    const cv::Size size{static_cast<int>(300 + within(250)), static_cast<int>(250 + within(200))};
    const double focal_length = 900 * std::exp(within(1.5));
    // These signs keep both models from folding.
    const double k1 = within(0.3);
    const Model model = seed % 2 == 0 ? Model::radtan : Model::fisheye;
    const double k3 = model == Model::radtan ? within(0.003) : 0.001;
    Lens lens = centred_lens(size, focal_length, {k1, k1 * k1, k3, std::abs(within(0.003))}, model);
    lens.projection = centred_lens(size, focal_length * std::exp(within(0.6)), {}, model).projection;
    turn(lens, {within(0.05), within(0.05), within(0.5)});
    check_map(lens, size);
  }
}

}  // namespace
}  // namespace gstcl::test
