// The chains of docs/vision.md: what they make, and what a frame costs.
#include "examples/vision/chains.h"
#include "examples/vision/page.h"
#include "tests/benchmarks/vision_opencv.h"
#include "tests/check/support/cl_calls.h"
#include "tests/check/support/opencv.h"

namespace gstcl::test {
namespace {

const std::string kToGrey = "clconvert ! " + only_format("GRAY8");

cv::Mat mat_of(const Picture& picture) {
  std::vector<cv::Mat> channels(picture.planes.size());
  for (size_t i = 0; i < channels.size(); ++i) channels[i] = mat_of(picture.planes[i]);
  cv::Mat mat;
  cv::merge(channels, mat);
  return mat;
}

Picture picture_of(const cv::Mat& mat) {
  Picture picture(mat.channels() == 1 ? "GRAY8" : "RGBx", {mat.cols, mat.rows});
  for (int channel = 0; Plane & plane : picture.planes) {
    plane.fill([&](int x, int y) { return mat.ptr(y, x)[channel]; });
    ++channel;
  }
  return picture;
}

// The first is large enough for its heading to outlast the document chain.
std::vector<Picture> frames() {
  return {picture_of(draw_page({1601, 163}, 0)),
          Picture("RGBx", {641, 203}, scene),
          Picture("RGBx", kSmall, noise),
          Picture("RGBx", kSmall, white),
          Picture("RGBx", kSmall),
          Picture("RGBx", {1, 1}, noise)};
}

// What `count` more frames cost a chain that is under way.
Calls steady_calls(const std::string& chain, const Picture& frame, int count) {
  Harness harness(chain);
  for (int i = 0; i < 4; ++i) filter(harness, frame);
  const Calls before = calls_so_far();
  for (int i = 0; i < count; ++i) filter(harness, frame);
  return calls_so_far() - before;
}

void check_transfers(const std::string& chain, const Picture& frame) {
  constexpr int kFrames = 10;
  const ScopedEnv discrete("GST_CL_MEMORY", "discrete");
  const Calls calls = steady_calls(chain, frame, kFrames);
  CHECK_EQ(calls[Call::write], kFrames);
  CHECK_EQ(calls[Call::read], kFrames);
  for (const Call never : {Call::copy, Call::map, Call::finish, Call::build})
    CHECK(calls[never] == 0, "call ", static_cast<int>(never), " was made ", calls[never], " times");
}

// A threshold magnifies a difference in rounding, so OpenCV goes on from our own blurred frame.
void check_chain(const std::string& chain, vision::Steps steps) {
  cv::setNumThreads(1);  // ThreadSanitizer cannot see how OpenCV joins its threads
  const vision::Steps start = steps.first(vision::kGreyAndBlur), rest = steps.subspan(vision::kGreyAndBlur);
  // They also keep the programs from one run to the next.
  Harness blur(vision::elements(start)), whole(chain);
  const std::vector<Picture> inputs = frames();
  std::vector<Picture> results;
  for (const Picture& input : inputs) {
    const Case label(input.size());
    const Picture blurred = filter(blur, input);
    // A level for the grey, and one for the blur.
    check_close(blurred, picture_of(vision::reference(start, mat_of(input))), 2);
    results.push_back(filter(whole, input));
    check_same(results.back(), picture_of(vision::reference(rest, mat_of(blurred))));
  }
  cv::Scalar mean, deviation;
  cv::meanStdDev(mat_of(results.front()), mean, deviation);
  CHECK(deviation[0] > 2, "the page came out blank");

  check_transfers(chain, inputs[1]);

  const ScopedEnv fusion("GST_CL_FUSION", "0");
  const std::vector<Picture> unfused = filter_each(chain, inputs);
  for (size_t i = 0; i < inputs.size(); ++i) check_same(unfused[i], results[i]);
}

TEST(edges) { check_chain(kEdgesChain, vision::chains().at(0).steps); }
TEST(edges_by_laplacian) { check_chain(kLaplacianChain, vision::chains().at(1).steps); }
TEST(document) { check_chain(kDocumentChain, vision::chains().at(2).steps); }

TEST(grey_joins_the_blur_after_it_or_the_filter_before_it) {
  constexpr int kFrames = 5;
  const Picture frame("RGBx", kSmall, noise);
  CHECK_EQ(steady_calls(kToGrey + " ! clgaussian", frame, kFrames)[Call::launch], kFrames);
  CHECK_EQ(steady_calls(kBlur + " ! " + kToGrey, frame, kFrames)[Call::launch], kFrames);
}

TEST(every_vision_element_reads_through_the_grey) {
  const Picture frame("RGB", {641, 203}, scene), grey = filter(kToGrey, frame);
  for (const char* element :
       {"clcanny", "cldft", "cldistance", "cllaplacian", "clmorphology", "clthreshold method=fixed level=40"}) {
    const Case label(element);
    check_same(filter(join(kToGrey, " ! ", element), frame), filter(element, grey));
  }
}

TEST(grey_is_the_same_whichever_it_joins) {
  const std::string stretched = "clconvert black-level=20 white-level=230 ! " + only_format("GRAY8");
  for (const char* format : {"BGR", "RGBx", "ABGR"}) {
    const Picture frame(format, {1101, 37}, noise);
    for (const std::string& grey : {kToGrey, stretched}) {
      const Case label(format, ": ", grey);
      check_same(filter(grey, frame), filter("clupload ! " + grey, frame));
    }
  }
}

}  // namespace
}  // namespace gstcl::test
