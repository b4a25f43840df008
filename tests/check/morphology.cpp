#include <opencv2/imgproc.hpp>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/opencv.h"

namespace gstcl::test {
namespace {

struct Named {
  const char* name;
  int value;
};

constexpr Named kDilate = {"dilate", cv::MORPH_DILATE}, kErode = {"erode", cv::MORPH_ERODE};
constexpr Named kOpen = {"open", cv::MORPH_OPEN}, kClose = {"close", cv::MORPH_CLOSE};
constexpr Named kRect = {"rect", cv::MORPH_RECT}, kEllipse = {"ellipse", cv::MORPH_ELLIPSE};
constexpr Named kCross = {"cross", cv::MORPH_CROSS};

// Under a large shape noise turns flat, but each of these few dots leaves the shape's outline.
void dots(Plane& plane, int full_scale, unsigned seed) {
  cv::RNG random(seed);
  plane.samples.assign(plane.samples.size(), (full_scale + 1) / 2.0);
  for (int i = 0; i < 24; ++i) {
    const int x = i < 2 ? i * (plane.size.width - 1) : random.uniform(0, plane.size.width);
    plane.at(x, random.uniform(0, plane.size.height)) = random.uniform(0, full_scale + 1);
  }
}

class Morphology {
 public:
  void check(const Picture& input, Named operation, Named shape, int ksize, int iterations = 1) {
    const Case label(input.format(), ' ', input.size(), ' ', operation.name, ' ', shape.name, ' ', ksize, " times ",
                     iterations);
    GstElement* element = harness_.element("filter");
    set_property(element, "operation", operation.name);
    set_property(element, "shape", shape.name);
    g_object_set(element, "ksize", ksize, "iterations", iterations, nullptr);
    const cv::Mat mask = cv::getStructuringElement(shape.value, {ksize, ksize});
    check_same(filter(harness_, input), changed_by(input, input.planes.size(), [&](const cv::Mat& plane) {
                 cv::Mat result;
                 cv::morphologyEx(plane, result, operation.value, mask, {-1, -1}, iterations);
                 return result;
               }));
  }

 private:
  Harness harness_{"clmorphology name=filter"};
};

TEST(every_small_shape_is_opencvs_from_one_program) {
  Morphology morphology;
  const Picture input("GRAY8", kSmall, noise), sparse("GRAY8", {131, 67}, dots);
  morphology.check(input, kDilate, kRect, 3);
  const Calls before = calls_so_far();
  for (const Named shape : {kRect, kEllipse, kCross}) {
    for (const Named operation : {kDilate, kErode, kOpen, kClose}) {
      for (int ksize = 1; ksize <= 18; ++ksize) {
        morphology.check(input, operation, shape, ksize);
        morphology.check(sparse, operation, shape, ksize, ksize % 3 + 1);
      }
      morphology.check(input, operation, shape, 3, 0);
    }
  }
  CHECK_EQ((calls_so_far() - before)[Call::build], 0);
}

TEST(every_size_and_flat_frames) {
  Morphology morphology;
  for (const Size size : kSizes) {
    for (const Pattern pattern : {noise, black, white}) {
      const Picture input("GRAY8", size, pattern);
      morphology.check(input, kOpen, kEllipse, 7, 3);
      morphology.check(input, kClose, kRect, 4);
      morphology.check(input, kOpen, kRect, 3);
    }
  }
}

TEST(large_shapes_and_many_iterations) {
  Morphology morphology;
  for (const char* format : kPixelLayouts) {
    const Picture wide(format, {2111, 13}, dots), tall(format, {13, 1201}, dots), square(format, {173, 151}, dots);
    for (const Picture* input : {&wide, &tall}) {
      for (const int ksize : {32, 49, 101, 256, 512, 1023})
        morphology.check(*input, ksize % 2 ? kDilate : kErode, kRect, ksize);
      morphology.check(*input, kErode, kCross, 601);
      morphology.check(*input, kDilate, kRect, 12, 100);
    }
    morphology.check(square, kClose, kRect, 57);
    morphology.check(square, kErode, kEllipse, 61);
    morphology.check(square, kDilate, kEllipse, 40, 2);
    morphology.check(square, kDilate, kCross, 3, 30);
  }
  morphology.check(Picture("GRAY8", {7, 40}, dots), kDilate, kEllipse, 1023);
}

TEST(each_channel_is_treated_apart_and_alpha_like_a_colour) {
  Morphology morphology;
  for (const char* format : kFormats) {
    for (const Size size : {Size{1, 1}, Size{3, 5}, Size{1101, 19}}) {
      const Picture input(format, size, noise);
      morphology.check(input, kErode, kRect, 3);
      morphology.check(input, kClose, kEllipse, 6, 2);
    }
  }
}

}  // namespace
}  // namespace gstcl::test
