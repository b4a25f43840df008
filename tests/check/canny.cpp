#include <opencv2/imgproc.hpp>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/enlarging.h"
#include "tests/check/support/opencv.h"

namespace gstcl::test {
namespace {

struct Canny {
  double low = 50, high = 150;
  int aperture = 3;
  bool l2 = false;

  void set_on(const Harness& harness) const {
    g_object_set(harness.element("canny"), "low", low, "high", high, "aperture", aperture, "l2", l2 ? TRUE : FALSE,
                 nullptr);
  }

  [[nodiscard]] Picture expected(const Picture& input) const {
    cv::ipp::setUseIPP(false);  // which rounds in a way of its own
    cv::setNumThreads(1);       // ThreadSanitizer cannot see how OpenCV joins its threads
    return changed_by(input, 1, [&](const cv::Mat& grey) {
      cv::Mat edges;
      cv::Canny(grey, edges, low, high, aperture, l2);
      return edges;
    });
  }
};

const std::string kCanny = "clcanny name=canny";
// Several tiles each way in both schedules.
constexpr Size kPrime = {907, 101};

int lit_in(const Picture& picture) { return cv::countNonZero(mat_of(picture.planes[0])); }

// Returns the number of pixels on edges.
int check_canny(Harness& harness, const Canny& canny, const Picture& input) {
  const Case label("low=", canny.low, " high=", canny.high, " aperture=", canny.aperture, " l2=", canny.l2, ' ',
                   input.size());
  canny.set_on(harness);
  const Picture edges = filter(harness, input);
  check_same(edges, canny.expected(input));
  return lit_in(edges);
}

// Long curved edges of every strength and direction.
void clouds(Plane& plane, int full_scale, unsigned seed) {
  noise(plane, full_scale, seed);
  cv::Mat smooth;
  cv::GaussianBlur(mat_of(plane), smooth, {}, 2);
  plane.fill([&](int x, int y) { return cv::saturate_cast<uint8_t>(4 * smooth.at<uint8_t>(y, x) - 384); });
}

// The steepest gradients, and many equal ones.
void black_and_white(Plane& plane, int full_scale, unsigned seed) {
  clouds(plane, full_scale, seed);
  for (double& sample : plane.samples) sample = sample > 127 ? full_scale : 0;
}

TEST(matches_opencv_at_every_size) {
  Harness harness(kCanny);
  for (const Size size : kSizes) {
    for (const Pattern pattern : {noise, clouds, scene}) {
      const Picture input("GRAY8", size, pattern);
      for (const Canny& canny : {Canny{}, Canny{500, 4000, 5}, Canny{3000, 40000, 7}})
        check_canny(harness, canny, input);
    }
  }
}

TEST(matches_opencv_on_whole_tiles_and_one_pixel_more) {
  Harness harness(kCanny);
  for (const Size size : {Size{895, 63}, Size{896, 64}, Size{897, 65}})
    CHECK(check_canny(harness, {20, 300}, Picture("GRAY8", size, clouds)) > 0);
}

TEST(matches_opencv_with_every_aperture_and_norm) {
  Harness harness(kCanny);
  for (const Pattern pattern : {noise, clouds, black_and_white}) {
    const Picture input("GRAY8", kPrime, pattern);
    for (const auto& [aperture, gain] : {std::pair{3, 1.0}, {5, 13.0}, {7, 170.0}}) {
      for (const bool l2 : {false, true}) {
        // Fractional, swapped, equal, and with nearly every peak weak.
        for (const auto& [low, high] : {std::pair{60.5, 170.9}, {220.25, 40.75}, {100, 100}, {0, 250}})
          CHECK(check_canny(harness, {low * gain, high * gain, aperture, l2}, input) > 0);
        check_canny(harness, {0, 900 * gain, aperture, l2}, input);
        CHECK_EQ(check_canny(harness, {0, 1e6, aperture, l2}, input), 0);
      }
    }
  }
}

TEST(flat_frames_have_no_edges) {
  Harness harness(kCanny);
  for (const Pattern pattern : {black, white}) {
    for (const int aperture : {3, 5, 7})
      CHECK_EQ(check_canny(harness, {0, 0, aperture}, Picture("GRAY8", kPrime, pattern)), 0);
  }
}

// A faint band that goes to and fro over the whole frame.
Picture winding_band(bool is_upright) {
  constexpr int kSide = 1031, kMargin = 8, kPitch = 12;
  cv::Mat grey = cv::Mat::zeros(kSide, kSide, CV_8U);
  std::vector<cv::Point> path;
  for (int y = kMargin, x = kMargin; y < kSide - kMargin; y += kPitch) {
    path.emplace_back(x, y);
    path.emplace_back(x = kSide - x, y);
  }
  cv::polylines(grey, path, false, 20, 5);
  return changed_by(Picture("GRAY8", {kSide, kSide}), 1,
                    [&](const cv::Mat&) { return is_upright ? cv::Mat(grey.t()) : grey; });
}

TEST(one_strong_spot_lights_a_long_winding_edge_in_three_launches) {
  Harness harness(kCanny);
  for (const bool is_upright : {false, true}) {
    const Picture faint = winding_band(is_upright);
    CHECK_EQ(check_canny(harness, {}, faint), 0);
    const int whole_edge = lit_in(Canny{50, 50}.expected(faint));
    CHECK(whole_edge > 150000, whole_edge);
    for (const int along : {10, 1018}) {
      Picture spotted = faint;
      (is_upright ? spotted.planes[0].at(along, 500) : spotted.planes[0].at(500, along)) = 100;
      const Calls before = calls_so_far();
      const int lit = check_canny(harness, {}, spotted);
      CHECK(lit > whole_edge * 0.99, lit, " of ", whole_edge);
      CHECK_EQ((calls_so_far() - before)[Call::launch], 3);
    }
  }
}

TEST(defaults_read_padded_rows) {
  Harness harness(kCanny);
  const Picture input("GRAY8", kPrime, clouds);
  for (const Padding padding : {Padding{0, 1}, Padding{8, 41}, Padding{3, 6}})
    check_same(filter(harness, input.caps(), pack(input, padding)), Canny{}.expected(input));
}

TEST(reads_through_a_source_and_a_point_operation) { check_fuses_with_enlarging(kCanny); }

TEST(even_aperture_is_refused) { check_refused("clcanny aperture=4", Picture("GRAY8", kSmall), {"aperture=4"}); }

}  // namespace
}  // namespace gstcl::test
