// gstcl-opencv.h: frames as cv::UMat and back.
#include <gst/cl/gstcl-opencv.h>

#include <opencv2/imgproc.hpp>

#include "tests/check/support/cl_calls.h"
#include "tests/check/support/umat.h"

// Debian keeps this header elsewhere, and its OpenCV has OpenCL. conda-forge's has not.
#if __has_include(<opencv2/cvconfig.h>)
#include <opencv2/cvconfig.h>
#else
#define HAVE_OPENCL
#endif

namespace gstcl::test {
namespace {

#ifndef HAVE_OPENCL

TEST(an_opencv_without_opencl_is_named_as_the_cause) {
  Harness harness("clupload");
  check_throws([&] { opencv::use_context_of(harness.get()->element); }, {"built without OpenCL"});
  check_throws([&] { opencv::give_context_to(harness.get()->element); }, {"built without OpenCL"});
}

#else

using opencv::to_buffer, opencv::to_umat;

// Holds back OpenCV's queue while it lives, with a copy inside `scratch`.
class Gate {
 public:
  explicit Gate(const cv::UMat& scratch)
      : event_(clCreateUserEvent(static_cast<cl_context>(cv::ocl::Context::getDefault().ptr()), nullptr)) {
    auto* memory = static_cast<cl_mem>(scratch.handle(cv::ACCESS_RW));
    CHECK_EQ(clEnqueueCopyBuffer(opencv::detail::queue(), memory, memory, 0, 1, 1, 1, &event_, nullptr), CL_SUCCESS);
  }
  Gate(const Gate&) = delete;
  ~Gate() {
    clSetUserEventStatus(event_, CL_COMPLETE);
    clReleaseEvent(event_);
  }

 private:
  cl_event event_;
};

Owned<GstCaps> caps_for(const std::string& format, Size size) { return parse_caps(Picture(format, size).caps()); }

int transfers(const Calls& calls) { return calls[Call::write] + calls[Call::read] + calls[Call::map]; }

TEST(a_frame_inside_a_sub_buffer_becomes_a_umat) {
  constexpr int kOrigin = 4096, kOffset = 64;
  const SharedChain shared("clupload");
  const cv::Mat bytes = random_mat({kOrigin + kOffset + 64 * 32, 1}, CV_8UC1);
  const cv::UMat whole = uploaded(bytes);
  const cl_buffer_region region{kOrigin, bytes.total() - kOrigin};
  cl_mem part = clCreateSubBuffer(static_cast<cl_mem>(whole.handle(cv::ACCESS_READ)), 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &region, nullptr);
  const Owned<GstBuffer> frame(gst_cl_context_wrap_memory(shared.context.get(), part, kOffset, region.size - kOffset,
                                                          opencv::detail::queue(), nullptr, nullptr, nullptr));
  clReleaseMemObject(part);
  check_pixels(to_umat(frame.get(), caps_for("GRAY8", {64, 32}).get()),
               bytes.colRange(kOrigin + kOffset, bytes.cols).reshape(1, 32));
}

TEST(every_plane_of_every_layout_becomes_a_umat) {
  const SharedChain shared("clupload");
  for (const char* format : {"GRAY8", "GRAY16_LE", "BGR", "BGRx", "ARGB", "RGBA64_LE", "NV12", "I420", "YUY2"}) {
    for (const Size size : {Size{1, 1}, kSmall, Size{64, 32}}) {
      const Picture picture(format, size, noise);
      const Owned<GstCaps> caps = parse_caps(picture.caps());
      Owned<GstBuffer> layouts[] = {pack(picture), pack(picture, {0, 0}), pack(picture, {0, 16}), pack(picture, {5, 3}),
                                    buffer_of(bytes_of(pack(picture, {0, 0}).get()))};
      for (int layout = 0; layout < 5; ++layout) {
        const Owned<GstBuffer> buffer = shared.on_device(layouts[layout].get());
        g_autoptr(GstCLMapping) mapping = gst_cl_buffer_map(buffer.get(), nullptr, GST_MAP_READ, nullptr);
        cl_mem memory = gst_cl_mapping_get_memory(mapping);
        for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(&picture.info); ++plane) {
          const Case label(format, ' ', size, ", layout ", layout, ", plane ", plane);
          const cv::UMat pixels = to_umat(buffer.get(), caps.get(), plane);
          const cv::UMat region = to_umat(buffer.get(), caps.get(), plane, opencv::Edges::shared);
          const bool is_aligned = layout == 0 || (layout != 3 && (plane == 0 || size.width % 2 == 0));
          if (is_aligned) CHECK(region.u->handle == memory && (plane > 0 || pixels.u->handle == memory));
          const cv::Mat expected = plane_of(layouts[0].get(), caps.get(), plane);
          for (const cv::UMat& found : {pixels, region, region.clone()}) check_pixels(found, expected);
          cv::Size whole;
          cv::Point corner;
          pixels.locateROI(whole, corner);
          CHECK(whole == pixels.size() && corner == cv::Point(), "filters would read ", whole, " from ", corner);
        }
      }
    }
  }
}

TEST(raw_frames_go_both_ways) {
  const SharedChain shared("clupload");
  for (const char* format : {"rggb", "bggr12le"}) {
    const Mosaic mosaic(format, kSmall, noise);
    const Owned<GstCaps> caps = parse_caps(mosaic.caps());
    Bytes bytes = mosaic.bytes();
    const cv::Mat expected(kSmall.height, kSmall.width, mosaic.depth() > 8 ? CV_16UC1 : CV_8UC1, bytes.data());
    for (const size_t stride : {mosaic.row_bytes(), GST_ROUND_UP_4(mosaic.row_bytes())}) {
      cv::UMat pixels = to_umat(shared.on_device(padded(mosaic, stride).get()).get(), caps.get());
      check_pixels(pixels, expected);
      check_pixels(to_umat(opencv::to_sample(shared.context.get(), std::move(pixels), caps.get()).get()), expected);
    }
    check_throws([&] { to_umat(shared.on_device(padded(mosaic, 256).get()).get(), caps.get()); }, {"8960 bytes"});
  }
}

TEST(filters_do_not_see_padding_or_other_planes) {
  const SharedChain shared("clupload");
  for (const Size size : {kSmall, Size{64, 32}}) {
    const Picture picture("I420", size, noise);
    const Owned<GstBuffer> buffer = shared.on_device(pack(picture, {0, 16}).get());
    for (int plane = 0; plane < 3; ++plane) {
      const Case label(size, ", plane ", plane);
      const Owned<GstCaps> caps = parse_caps(picture.caps());
      const cv::UMat pixels = to_umat(buffer.get(), caps.get(), plane);
      cv::UMat blurred, expected;
      cv::blur(pixels, blurred, {3, 3});
      cv::blur(pixels.clone(), expected, {3, 3});
      check_pixels(blurred, expected);
      cv::blur(to_umat(buffer.get(), caps.get(), plane, opencv::Edges::shared), blurred, {3, 3}, {-1, -1},
               cv::BORDER_DEFAULT | cv::BORDER_ISOLATED);
      check_pixels(blurred, expected);
    }
  }
}

TEST(umats_and_their_regions_go_through_an_element_and_never_through_the_host) {
  SharedChain shared(kBlur);
  struct Format {
    const char* name;
    int type, rows;
    Size size;
  };
  for (const auto& [name, type, rows, size] :
       {Format{"GRAY8", CV_8UC1, 35, kSmall}, Format{"RGB", CV_8UC3, 35, kSmall}, Format{"NV12", CV_8UC1, 51, {66, 34}},
        Format{"I420", CV_8UC1, 51, {66, 34}}}) {
    const Picture blank(name, size);
    const Owned<GstCaps> caps = parse_caps(blank.caps());
    const cv::Mat whole = random_mat({size.width + 7, rows + 4}, type);
    const cv::Rect region(3, 1, size.width, rows);
    const cv::Mat tight = whole(region).clone();
    shared.harness.set_input_caps(blank.caps());
    std::vector<cv::UMat> inputs = {uploaded(tight)};
    if (blank.format() != "I420") inputs.push_back(uploaded(whole)(region));
    const Case label(name);
    const Calls before = calls_so_far();
    Buffers outputs;
    for (cv::UMat& input : inputs) outputs.push_back(shared.process(std::move(input), caps.get()));
    CHECK_EQ(transfers(calls_so_far() - before), 0);
    const Picture expected = filter(shared.harness, blank.caps(), buffer_of({tight.datastart, tight.dataend}));
    for (const Owned<GstBuffer>& output : outputs) check_same(unpack(output.get(), caps.get()), expected);
  }
}

TEST(the_newest_bytes_are_sent_wherever_they_are) {
  const SharedChain shared("clupload");
  const Owned<GstCaps> caps = caps_for("GRAY8", kSmall);
  const cv::Mat newest = random_mat(kSmall, CV_8UC1);
  const auto sent = [&](cv::UMat& pixels) { return to_buffer(shared.context.get(), std::move(pixels), caps.get()); };

  for (const bool keeps_host_copy : {false, true}) {
    cv::UMat pixels = uploaded(random_mat(kSmall, CV_8UC1));
    if (keeps_host_copy) pixels.u->flags |= cv::UMatData::COPY_ON_MAP;  // as on a discrete device
    cv::Mat view = pixels.getMat(cv::ACCESS_RW);
    check_throws([&] { sent(pixels); }, {"getMat()"});
    view.release();
    newest.copyTo(pixels);
    check_pixels(plane_of(sent(pixels).get(), caps.get()), newest);
    CHECK(pixels.empty());
  }

  cv::Mat owner = newest.clone();
  cv::UMat borrowed = owner.getUMat(cv::ACCESS_READ);
  const auto buffer = sent(borrowed);
  owner = 0;
  check_pixels(plane_of(buffer.get(), caps.get()), newest);

  cv::ocl::setUseOpenCL(false);
  cv::UMat on_host = uploaded(newest);
  cv::ocl::setUseOpenCL(true);
  check_pixels(plane_of(sent(on_host).get(), caps.get()), newest);
}

TEST(neither_side_recycles_a_frame_that_the_other_still_has) {
  SharedChain shared(kBlur);
  const Owned<GstCaps> caps = caps_for("GRAY8", kSmall);
  const cv::Rect region(5, 3, 40, 20);
  shared.harness.set_input_caps(Picture("GRAY8", kSmall).caps());
  cv::BufferPoolController* pool = cv::ocl::getOpenCLAllocator()->getBufferPoolController();
  pool->setMaxReservedSize(size_t{1} << 20);

  const cv::Mat first = random_mat(kSmall, CV_8UC1);
  const auto queued = to_buffer(shared.context.get(), uploaded(first), caps.get());
  Owned<GstBuffer> output = shared.process(uploaded(first), caps.get());
  const cv::Mat expected = plane_of(output.get(), caps.get())(region);
  const cv::UMat kept = to_umat(output.get(), caps.get())(region);
  output.reset();
  for (int frame = 0; frame < 10; ++frame) {
    bytes_of(shared.process(uploaded(random_mat(kSmall, CV_8UC1)), caps.get()).get());
  }
  check_pixels(kept, expected);
  check_pixels(plane_of(queued.get(), caps.get()), first);
  pool->setMaxReservedSize(0);
}

TEST(frames_come_back_though_the_loop_allocates_nothing) {
  const SharedChain shared("clupload");
  const Picture picture("RGBx", kSmall, noise);
  const Owned<GstCaps> caps = parse_caps(picture.caps());
  cv::UMat grey(kSmall.height, kSmall.width, CV_8UC1);
  cv::cvtColor(uploaded(random_mat(kSmall, CV_8UC4)), grey, cv::COLOR_RGBA2GRAY);
  Buffers frames;
  for (int frame = 0; frame < 20; ++frame) {
    frames.push_back(shared.on_device(pack(picture).get()));
    {
      const Gate gate(grey);  // so that the kernel is the frame's last user
      cv::cvtColor(to_umat(frames.back().get(), caps.get()), grey, cv::COLOR_RGBA2GRAY);
    }
    cv::ocl::finish();
  }
  CHECK(gst_buffer_is_writable(frames.front().get()));
}

// With the gate shut, any wait on the host would never end.
TEST(the_queues_wait_for_each_other_and_the_host_waits_for_neither) {
  SharedChain shared(kBlur);
  const Owned<GstCaps> caps = caps_for("GRAY8", {64, 32});
  shared.harness.set_input_caps(Picture("GRAY8", {64, 32}).caps());
  const cv::UMat input = uploaded(random_mat({64, 32}, CV_8UC1));
  const auto round_trip = [&](const cv::UMat& pixels) {
    return to_umat(shared.process(pixels.clone(), caps.get()).get(), caps.get()).clone();
  };
  round_trip(uploaded(random_mat({64, 32}, CV_8UC1)));
  cv::ocl::finish();
  cv::UMat result(1, 2, CV_8UC1);
  {
    const Gate gate(result);
    result = round_trip(input);
    g_usleep(50'000);  // for a launch that does not wait to show it
  }
  check_pixels(result, round_trip(input));
}

TEST(nothing_is_transferred_from_appsrc_through_the_camera_chain_to_opencv) {
  constexpr int kFrames = 8;
  const SharedChain device("clupload");
  // OpenCV's own context, as in an application that came first.
  const cv::ocl::Context own = cv::ocl::Context::fromDevice(cv::ocl::Device::getDefault());
  cv::ocl::OpenCLExecutionContext::create(own, own.device(0)).bind();
  const Mosaic mosaic("rggb", kSmall, scene);
  const Owned<GstCaps> caps = parse_caps(mosaic.caps());
  Bytes bytes = mosaic.bytes();
  const cv::UMat raw = uploaded(cv::Mat(kSmall.height, kSmall.width, CV_8UC1, bytes.data()));

  Pipeline pipeline("appsrc name=source format=time ! " + camera_chain() + " ! appsink name=sink sync=false");
  const auto context = opencv::give_context_to(pipeline.get());
  gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
  const auto run_frame = [&](cv::UMat& grey) {
    GstFlowReturn flow = GST_FLOW_ERROR;
    GstSample* sample = nullptr;
    g_signal_emit_by_name(pipeline.element("source"), "push-sample",
                          opencv::to_sample(context.get(), cv::UMat(raw), caps.get()).get(), &flow);
    g_signal_emit_by_name(pipeline.element("sink"), "pull-sample", &sample);
    Owned<GstSample> owned(sample);
    pipeline.messages().check_clean();
    cv::cvtColor(to_umat(sample), grey, cv::COLOR_RGBA2GRAY);
    return owned;
  };
  cv::UMat grey;
  run_frame(grey);  // which uploads the lens's map

  const Calls before = calls_so_far();
  Owned<GstSample> last;
  for (int frame = 0; frame < kFrames; ++frame) last = run_frame(grey);
  const Calls during = calls_so_far() - before;
  CHECK_EQ(transfers(during), 0);
  CHECK(during[Call::launch] >= 3 * kFrames, during[Call::launch]);
  cv::Mat result, expected;
  grey.copyTo(result);
  CHECK(transfers(calls_so_far() - before) == 1, "OpenCV's calls are not being counted");

  check_same(unpack(gst_sample_get_buffer(last.get()), gst_sample_get_caps(last.get())),
             filter(camera_chain(), mosaic));
  cv::cvtColor(plane_of(gst_sample_get_buffer(last.get()), gst_sample_get_caps(last.get())), expected,
               cv::COLOR_RGBA2GRAY);
  CHECK(cv::norm(result, expected, cv::NORM_INF) <= 1);
}

TEST(mistakes_are_named) {
  const SharedChain shared("clupload");
  GstCLContext* context = shared.context.get();
  const Picture picture("GRAY8", kSmall, noise);
  const Owned<GstCaps> grey = parse_caps(picture.caps());
  const Owned<GstBuffer> frame = shared.on_device(pack(picture).get());
  const auto blank = [](int width, int height) { return cv::UMat(height, width, CV_8UC1); };

  check_throws([&] { to_umat(nullptr); }, {"no sample"});
  check_throws([&] { to_umat(pack(picture).get(), grey.get()); }, {"ordinary memory", "clupload"});
  check_throws([&] { to_umat(frame.get(), grey.get(), 1); }, {"GRAY8 has no plane 1"});
  check_throws([&] { to_umat(frame.get(), caps_for("RGBx", kSmall).get()); }, {"2380 bytes", "67x35 RGBx"});
  check_throws([&] { to_umat(frame.get(), parse_caps("video/x-raw").get()); }, {"format, width and height"});
  check_throws([&] { to_umat(frame.get(), caps_for("GRAY16_BE", {2, 2}).get()); }, {"no type", "GRAY16_BE"});
  check_throws([&] { to_umat(frame.get(), parse_caps(Mosaic("rggb10m", {4, 2}, noise).caps()).get()); }, {"rggb10m"});
  check_throws([&] { to_buffer(context, blank(66, 35), grey.get()); }, {"66x35 CV_8UC1", "67x35"});
  check_throws([&] { to_buffer(context, {}, grey.get()); }, {"0x0"});
  check_throws([&] { to_buffer(context, blank(67, 52), caps_for("NV12", kSmall).get()); }, {"even", "67x35"});
  check_throws([&] { to_buffer(context, blank(8, 6).colRange(0, 4), caps_for("I420", {4, 4}).get()); }, {"continuous"});
  check_throws([&] { opencv::use_context_of(Pipeline("fakesrc ! fakesink").get()); }, {"no OpenCL element"});

  const cv::ocl::Context other = cv::ocl::Context::fromDevice(cv::ocl::Device::getDefault());
  cv::ocl::OpenCLExecutionContext::create(other, other.device(0)).bind();
  cv::UMat stranger = blank(kSmall.width, kSmall.height);
  check_throws([&] { to_umat(frame.get(), grey.get()); }, {"pipeline's OpenCL context", "use_context_of"});
  opencv::use_context(context);
  check_throws([&] { to_buffer(context, std::move(stranger), grey.get()); }, {"another OpenCL context"});
  cv::ocl::setUseOpenCL(false);
  check_throws([&] { opencv::give_context_to(Pipeline("fakesrc ! fakesink").get()); }, {"OPENCV_OPENCL_DEVICE"});
}

#endif

}  // namespace
}  // namespace gstcl::test
