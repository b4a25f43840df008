#include <opencv2/imgproc.hpp>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/opencv.h"

namespace gstcl::test {
namespace {

void check_laplacian(Harness& harness, const Picture& input, int ksize, double scale) {
  const Case label(input.format(), ' ', input.size(), " ksize=", ksize, " scale=", scale);
  g_object_set(harness.element("filter"), "ksize", ksize, "scale", scale, nullptr);
  check_same(filter(harness, input), changed_by(input, input.colour_planes(), [&](const cv::Mat& plane) {
               cv::Mat laplacian, magnitude;
               cv::Laplacian(plane, laplacian, CV_16S, ksize, scale);
               cv::convertScaleAbs(laplacian, magnitude);
               return magnitude;
             }));
}

// Under which noise spans the levels, and neither vanishes nor saturates.
double telling_scale(int ksize) { return ksize < 5 ? 0.3 : 0.1 * ksize * std::pow(4, 3 - ksize); }

TEST(every_ksize_is_opencvs_from_one_program) {
  Harness harness("cllaplacian name=filter");
  check_laplacian(harness, Picture("GRAY8", kSmall, noise), 1, 1);
  const Calls before = calls_so_far();
  for (const Size size : {Size{1, 1}, Size{2, 3}, Size{131, 67}}) {
    for (const Pattern pattern : {noise, scene, black, white}) {
      const Picture input("GRAY8", size, pattern);
      for (int ksize = 1; ksize <= 31; ksize += 2) {
        for (const double scale : {0.0, 0.5, 1.0, telling_scale(ksize), 7 * telling_scale(ksize)})
          check_laplacian(harness, input, ksize, scale);
      }
    }
  }
  CHECK_EQ((calls_so_far() - before)[Call::build], 0);
}

TEST(every_size_is_opencvs) {
  Harness harness("cllaplacian name=filter");
  for (const Size size : kSizes) {
    const Picture input("GRAY8", size, noise);
    for (const int ksize : {1, 3, 5, 9}) check_laplacian(harness, input, ksize, telling_scale(ksize));
  }
}

TEST(each_colour_is_treated_apart_and_alpha_stays) {
  Harness harness("cllaplacian name=filter");
  for (const char* format : kFormats) {
    for (const Size size : {Size{1, 1}, Size{3, 5}, Size{181, 19}}) {
      const Picture input(format, size, noise);
      for (const int ksize : {1, 3, 5, 7}) check_laplacian(harness, input, ksize, telling_scale(ksize));
    }
  }
}

TEST(an_even_ksize_is_an_error_at_the_start_and_a_warning_later) {
  const Picture input("GRAY8", kSmall, scene);
  check_refused("cllaplacian ksize=4", input, {"ksize=4", "odd"});
  Harness harness("cllaplacian name=filter ksize=3");
  const Picture before = filter(harness, input);
  set_property(harness.element("filter"), "ksize", "6");
  check_same(filter(harness, input), before);
  harness.messages().check_one_warning({"ksize=6", "odd"});
}

}  // namespace
}  // namespace gstcl::test
