// What gst-cl-info --check knows: that it covers every element, and that its digests are of right pictures.
#include "tools/known_results.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "tests/check/support/every_element.h"
#include "tests/check/support/program_output.h"

namespace gstcl::test {
namespace {

TEST(every_element_has_a_check_and_passes_it) {
  std::vector<std::string> lines;
  for (GstElementFactory* factory : element_factories())
    lines.push_back(join('\n', info::known_result(GST_OBJECT_NAME(factory)).name, ' '));
  check_program({kInfoProgram, "--check", "--timeout=300"}, 0, lines);
}

struct Peer {
  const char* name;
  double levels;
  void (*run)(const cv::Mat& in, cv::Mat& out);
};

// Where OpenCV has the same operation.
const Peer kPeers[] = {
    {"clgaussian", 1,
     [](const cv::Mat& in, cv::Mat& out) {
       cv::GaussianBlur(in, out, {5, 5}, 1.5);
     }},
    {"clthreshold", 0, [](const cv::Mat& in, cv::Mat& out) { cv::threshold(in, out, 0, 255, cv::THRESH_OTSU); }},
    {"clmorphology", 0, [](const cv::Mat& in, cv::Mat& out) { cv::dilate(in, out, {}); }},
    {"clcanny", 0, [](const cv::Mat& in, cv::Mat& out) { cv::Canny(in, out, 50, 150); }},
    {"cldistance", 1,
     [](const cv::Mat& in, cv::Mat& out) {
       cv::distanceTransform(in, out, cv::DIST_L2, cv::DIST_MASK_PRECISE);
       out.convertTo(out, CV_8U, 4);
     }},
    {"cllaplacian", 0,
     [](const cv::Mat& in, cv::Mat& out) {
       cv::Laplacian(in, out, CV_16S);
       cv::convertScaleAbs(out, out);
     }},
};

TEST(the_digests_are_of_what_opencv_makes) {
  cv::setNumThreads(1);  // ThreadSanitizer cannot see how OpenCV joins its threads
  for (const Peer& peer : kPeers) {
    const Case label(peer.name);
    const info::KnownResult& known = info::known_result(peer.name);
    Bytes input = known.input.frame();
    Harness harness(known.line);
    harness.set_input_caps(known.input.caps());
    Bytes output = bytes_of(harness.process(buffer_of(input)).get());
    CHECK_EQ(known.judge(input, output), "");

    const int type = CV_8UC(known.input.channels);
    cv::Mat expected, difference;
    peer.run(cv::Mat(info::kHeight, info::kWidth, type, input.data()), expected);
    cv::absdiff(cv::Mat(info::kHeight, info::kWidth, type, output.data()), expected, difference);
    cv::multiply(difference, cv::Scalar(1, 1, 1, 0), difference);  // not the x byte
    CHECK(cv::norm(expected) > 0);
    CHECK(cv::norm(difference, cv::NORM_INF) <= peer.levels, cv::norm(difference, cv::NORM_INF));
  }
}

}  // namespace
}  // namespace gstcl::test
