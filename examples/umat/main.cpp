// OpenCV, then GStreamer, then OpenCV again, while the frames stay on the device.
#include <gst/app/app.h>
#include <gst/cl/gstcl-opencv.h>

#include <iostream>
#include <opencv2/imgproc.hpp>

namespace {

constexpr const char* kPipeline =
    "appsrc name=source ! clgaussian ksize=5 sigma=1.5 ! appsink name=sink sync=false enable-last-sample=false";
constexpr const char* kCaps = "video/x-raw,format=GRAY8,width=641,height=481,framerate=30/1";

void throw_error_of(GstElement* pipeline) {
  g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR);
  g_autoptr(GError) error = nullptr;
  if (message) gst_message_parse_error(message, &error, nullptr);
  if (error) throw std::runtime_error(error->message);
}

void run(GstElement* pipeline) {
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstCaps) caps = gst_caps_from_string(kCaps);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  throw_error_of(pipeline);
  const auto context = gstcl::opencv::use_context_of(pipeline);  // before the first UMat is made

  for (int frame = 0; frame < 5; ++frame) {
    cv::Mat photograph(481, 641, CV_8UC3);
    cv::randu(photograph, 0, 256);

    cv::UMat colour, grey, negative;
    photograph.copyTo(colour);
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    gst_app_src_push_sample(GST_APP_SRC(source), gstcl::opencv::to_sample(context.get(), std::move(grey), caps).get());
    g_autoptr(GstSample) sample = gst_app_sink_pull_sample(GST_APP_SINK(sink));
    throw_error_of(pipeline);
    cv::bitwise_not(gstcl::opencv::to_umat(sample), negative);

    // The same on the host.
    cv::Mat expected;
    cv::cvtColor(photograph, expected, cv::COLOR_BGR2GRAY);
    cv::GaussianBlur(expected, expected, {5, 5}, 1.5);
    const double difference = cv::norm(negative.getMat(cv::ACCESS_READ), cv::Mat(~expected), cv::NORM_INF);
    std::cout << "Frame " << frame << " on " << gst_cl_context_get_device_name(context.get()) << " is within "
              << difference << " levels of cv::Mat's result\n";
    if (difference > 2) throw std::runtime_error("That is more than rounding explains");
  }
}

}  // namespace

int main(int argc, char** argv) {
  gst_init(&argc, &argv);
  g_autoptr(GError) error = nullptr;
  g_autoptr(GstElement) pipeline = gst_parse_launch(kPipeline, &error);
  int status = EXIT_SUCCESS;
  try {
    if (error) throw std::runtime_error(error->message);
    run(pipeline);
  } catch (const std::exception& fault) {
    std::cerr << fault.what() << '\n';
    status = EXIT_FAILURE;
  }
  if (pipeline) gst_element_set_state(pipeline, GST_STATE_NULL);
  return status;
}
