// The vision elements, against OpenCV, and clkernel.
#include <opencv2/calib3d.hpp>  // where OpenCV 5 has parts of imgproc

#include "tests/benchmarks/vision_opencv.h"
#include "tests/check/support/opencv.h"
#include "tests/long/steps.h"

namespace gstcl::test {
namespace {

constexpr const char* kRollingKernel =
    "kernel void roll(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step, "
    "int dst_offset, int rows, int cols, float right, float down) {"
    "  int x = get_global_id(0), y = get_global_id(1);"
    "  global const SAMPLE* in = (global const SAMPLE*)(src + src_offset + (y + (int)down) % rows * src_step);"
    "  global SAMPLE* out = (global SAMPLE*)(dst + dst_offset + y * dst_step) + x * CHANNELS;"
    "  for (int c = 0; c < CHANNELS; ++c) {"
    "    bool is_colour = c >= FIRST_COLOR && c < FIRST_COLOR + COLORS;"
    "    out[c] = is_colour ? in[(x + (int)right) % cols * CHANNELS + c] : FULL_SCALE;"
    "  }"
    "}";

// `change` writes what OpenCV makes of one plane.
template <class Change>
Trial against_opencv(const std::string& properties, const Frame& frame, const Change& change, double levels = 0,
                     bool keeps_alpha = false) {
  return {properties, [=, &input = std::get<Picture>(frame)](const Picture& output, GstElement*) {
            const auto result = [&](const cv::Mat& plane) {
              cv::ipp::setUseIPP(false);  // which rounds in a way of its own
              cv::Mat changed;
              change(plane, changed);
              return changed;
            };
            check_close(output, changed_by(input, keeps_alpha ? input.colour_planes() : input.planes.size(), result),
                        levels);
          }};
}

}  // namespace

Step user_kernel_step(Dice& dice, const std::string& format) {
  return {join("clkernel copy-input=", dice.one_in(2), " source=\"", kRollingKernel, '"'), format,
          [](Dice& dice, const Frame& frame) {
            const int right = dice.between(0, 40), down = dice.between(0, 40);
            return Trial{join("params=<", right, ',', down, '>'),
                         [=, &input = std::get<Picture>(frame)](const Picture& output, GstElement*) {
                           Picture rolled = input;
                           for (size_t c = 0; c < input.planes.size(); ++c) {
                             const Plane& plane = input.planes[c];
                             rolled.planes[c].fill([&](int x, int y) {
                               return c == GST_VIDEO_COMP_A
                                          ? input.full_scale()
                                          : plane.at((x + right) % plane.size.width, (y + down) % plane.size.height);
                             });
                           }
                           check_same(output, rolled);
                         }};
          }};
}

Step morphology_step(Dice& /*dice*/, const std::string& format) {
  return {"clmorphology", format, [](Dice& dice, const Frame& frame) {
            // In the order of OpenCV's constants.
            constexpr const char* kOperations[] = {"erode", "dilate", "open", "close"};
            constexpr const char* kShapes[] = {"rect", "cross", "ellipse"};
            const int operation = dice.between(0, 3), shape = dice.between(0, 2);
            const int ksize = dice.between(2, dice.pick({5, 5, 16, 45})), iterations = dice.pick({1, 1, 2, 3});
            return against_opencv(join("operation=", kOperations[operation], " shape=", kShapes[shape],
                                       " ksize=", ksize, " iterations=", iterations),
                                  frame, [=](const cv::Mat& in, cv::Mat& out) {
                                    cv::morphologyEx(in, out, operation,
                                                     cv::getStructuringElement(shape, {ksize, ksize}), {-1, -1},
                                                     iterations);
                                  });
          }};
}

Step laplacian_step(Dice& /*dice*/, const std::string& format) {
  return {"cllaplacian", format, [](Dice& dice, const Frame& frame) {
            const int ksize = 2 * dice.between(0, dice.pick({2, 15})) + 1;
            const std::string scale =
                join(dice.one_in(4) ? 1 : dice.of_any_magnitude(0.05, 5) * std::pow(4, std::min(4 - ksize, 0)));
            const auto change = [=](const cv::Mat& in, cv::Mat& out) {
              cv::Mat wide;
              cv::Laplacian(in, wide, CV_16S, ksize, g_ascii_strtod(scale.c_str(), nullptr));
              cv::convertScaleAbs(wide, out);
            };
            return against_opencv(join("ksize=", ksize, " scale=", scale), frame, change, 0, true);
          }};
}

Step threshold_step(Dice& dice, const std::string& format) {
  return {"clthreshold", format, [is_otsu = dice.one_in(2)](Dice& dice, const Frame& frame) {
            const int level = dice.between(0, 255);
            const bool inverts = dice.one_in(2);
            return against_opencv(join("method=", is_otsu ? "otsu" : "fixed", " level=", level, " invert=", inverts),
                                  frame, [=](const cv::Mat& in, cv::Mat& out) {
                                    cv::threshold(in, out, level, 255,
                                                  (inverts ? cv::THRESH_BINARY_INV : cv::THRESH_BINARY) |
                                                      (is_otsu ? cv::THRESH_OTSU : 0));
                                  });
          }};
}

Step distance_step(Dice& /*dice*/, const std::string& format) {
  return {"cldistance", format, [](Dice& dice, const Frame& frame) {
            const double scale = dice.of_any_magnitude(0.1, 600);
            const bool normalizes = dice.one_in(2);
            return Trial{join("scale=", scale, " normalize=", normalizes),
                         [=, &input = std::get<Picture>(frame)](const Picture& output, GstElement*) {
                           const cv::Mat mask = mat_of(input.planes[0]);
                           cv::Mat distances;
                           cv::distanceTransform(mask, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
                           const double factor =
                               scale / (normalizes ? std::max(cv::norm(distances, cv::NORM_INF), 1.0) : 1);
                           const bool has_zero = cv::countNonZero(mask == 0) > 0;
                           Picture exact = input;
                           exact.planes[0].fill([&](int x, int y) {
                             return has_zero ? std::min(distances.at<float>(y, x) * factor, 255.0) : 255;
                           });
                           check_close(output, exact, 0.51);
                         }};
          }};
}

Step canny_step(Dice& dice, const std::string& format) {
  const int aperture = dice.pick({3, 5, 7});
  return {"clcanny", format, [aperture, l2 = dice.one_in(2)](Dice& dice, const Frame& frame) {
            const double unit = std::pow(12, (aperture - 3) / 2);
            const double low = std::round(unit * dice.of_any_magnitude(1, 600)),
                         high = std::round(unit * dice.of_any_magnitude(10, 900));
            return against_opencv(
                join("low=", low, " high=", high, " aperture=", aperture, " l2=", l2), frame,
                [=](const cv::Mat& in, cv::Mat& out) { cv::Canny(in, out, low, high, aperture, l2); });
          }};
}

Step dft_step() {
  return {"cldft", "GRAY8", [](Dice&, const Frame& frame) {
            const auto change = [](const cv::Mat& in, cv::Mat& out) {
              out = vision::reference(std::vector<vision::Step>{vision::Spectrum()}, in);
            };
            return against_opencv("", frame, change, 2);
          }};
}

}  // namespace gstcl::test
