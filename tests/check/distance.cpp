#include <algorithm>
#include <cmath>
#include <random>

#include "tests/check/support/enlarging.h"

namespace gstcl::test {
namespace {

const std::string kDistance = "cldistance name=distance";
constexpr Size kPrime = {523, 211};

Plane transposed(const Plane& plane) {
  Plane turned({plane.size.height, plane.size.width});
  turned.fill([&](int x, int y) { return plane.at(y, x); });
  return turned;
}

// Counts along the longer side, and tries every line across the shorter one.
Plane exact_distances(const Plane& input) {
  const int width = input.size.width, height = input.size.height;
  if (height > width) return transposed(exact_distances(transposed(input)));
  Plane along(input.size), distances(input.size);
  along.fill([&](int x, int y) { return input.at(x, y) == 0 ? 0 : x == 0 ? INFINITY : along.at(x - 1, y) + 1; });
  for (int y = 0; y < height; ++y) {
    for (int x = width - 2; x >= 0; --x) along.at(x, y) = std::min(along.at(x, y), along.at(x + 1, y) + 1);
  }
  distances.fill([&](int x, int y) {
    double least = INFINITY;
    for (int row = 0; row < height; ++row)
      least = std::min(least, along.at(x, row) * along.at(x, row) + (row - y) * (row - y));
    return std::sqrt(least);
  });
  return distances;
}

Picture run(Harness& harness, const Picture& input, double scale, bool normalize) {
  g_object_set(harness.element("distance"), "scale", scale, "normalize", normalize ? TRUE : FALSE, nullptr);
  return filter(harness, input);
}

// Half a level is the rounding. The larger scales show an error of a small part of a pixel.
void check_distance(Harness& harness, const Picture& input) {
  const Plane distances = exact_distances(input.planes[0]);
  const double largest = std::max(std::ranges::max(distances.samples), 1.0);
  for (const auto& [scale, normalize] :
       {std::pair{1.0, false}, {0.0077, false}, {21.3, false}, {255, true}, {3060, true}}) {
    const Case label(input.size(), " scale=", scale, " normalize=", normalize);
    const double factor = normalize ? scale / largest : scale;
    Picture exact = input;
    exact.planes[0].fill([&](int x, int y) { return std::min(distances.at(x, y) * factor, 255.0); });
    check_close(run(harness, input, scale, normalize), exact, 0.51);
  }
}

// Among pixels of every other level.
Picture scattered_zeros(Size size, size_t zeros) {
  Picture picture("GRAY8", size, noise);
  std::vector<double>& samples = picture.planes[0].samples;
  std::ranges::replace(samples, 0, 1);
  std::minstd_rand random(zeros);
  for (size_t i = 0; i < zeros; ++i) samples[random() % samples.size()] = 0;
  return picture;
}

template <class IsZero>
Picture zero_where(Size size, const IsZero& is_zero) {
  Picture picture("GRAY8", size);
  picture.planes[0].fill([&](int x, int y) { return is_zero(x, y) ? 0 : 255; });
  return picture;
}

TEST(is_exact_at_every_size_and_density) {
  Harness harness(kDistance);
  for (const Size size : kSizes) {
    for (const size_t zeros : {1, 9, 400, 60000}) check_distance(harness, scattered_zeros(size, zeros));
  }
}

TEST(is_exact_from_each_corner) {
  Harness harness(kDistance);
  for (const Size size : {kSmall, Size{64, 32}, Size{1, 37}, Size{32768, 1}, Size{3, 32768}}) {
    for (const int corner : {0, 1, 2, 3}) {
      check_distance(harness, zero_where(size, [&](int x, int y) {
                       return x == corner % 2 * (size.width - 1) && y == corner / 2 * (size.height - 1);
                     }));
    }
  }
}

// Here the nearest zero leaps from one side to the other, and many are almost equally near.
TEST(is_exact_inside_circles_and_between_walls) {
  Harness harness(kDistance);
  check_distance(harness, zero_where(kPrime, [](int x, int y) { return std::hypot(x - 260, y - 105) > 101; }));
  check_distance(harness, zero_where(kPrime, [](int x, int y) { return std::hypot(x - 260, y - 105) < 90; }));
  check_distance(harness, zero_where(kPrime, [](int, int y) { return y == 0 || y == 207; }));
  check_distance(harness, zero_where(kPrime, [](int x, int y) { return (x + 2 * y) % 401 == 0; }));
  check_distance(harness, zero_where(kPrime, [](int x, int y) { return y % 16 != 7 || x % 64 > 3; }));
}

TEST(is_exact_in_a_frame_tall_enough_for_two_searches) {
  Harness harness(kDistance);
  for (const size_t zeros : {3, 40, 3000}) check_distance(harness, scattered_zeros({37, 4603}, zeros));
}

TEST(black_stays_black_and_a_frame_with_no_zero_is_white) {
  Harness harness(kDistance);
  for (const Size size : {Size{1, 1}, kPrime, Size{2, 32768}}) {
    for (const double scale : {0.0, 0.001, 1.0, 1e8}) {
      for (const bool normalize : {false, true}) {
        const Case label(size, " scale=", scale, " normalize=", normalize);
        check_same(run(harness, flat("GRAY8", size, 0), scale, normalize), flat("GRAY8", size, 0));
        check_same(run(harness, flat("GRAY8", size, 1), scale, normalize), flat("GRAY8", size, 255));
      }
    }
  }
}

TEST(defaults_read_padded_rows) {
  Harness harness(kDistance);
  const Picture input = scattered_zeros(kSmall, 5);
  Picture exact = input;
  exact.planes[0] = exact_distances(input.planes[0]);
  for (const Padding padding : {Padding{0, 1}, Padding{8, 41}, Padding{3, 6}})
    check_close(filter(harness, input.caps(), pack(input, padding)), exact, 0.51);
}

TEST(reads_through_a_source_and_a_point_operation) { check_fuses_with_enlarging(kDistance + " scale=20"); }

}  // namespace
}  // namespace gstcl::test
