#include "tests/benchmarks/bench.h"

#include <iostream>

#include "common/timing.h"
#include "examples/vision/page.h"

namespace gstcl {
namespace {

constexpr cl_uint kNvidia = 0x10de;

Pipeline paused_filter() {
  Pipeline pipeline("clgaussian ! fakesink");
  pipeline.set_state(GST_STATE_PAUSED);
  return pipeline;
}

}  // namespace

Bench::Bench(Options chosen)
    : options(std::move(chosen)),
      idle_pipeline(paused_filter()),
      device_name(idle_pipeline.device_name()),
      device(device_named(device_name)),
      on_cpu((device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0),
      seconds(options.seconds > 0 ? options.seconds : (on_cpu ? 1 : 0.1)),
      ceilings(device),
      photographs_(load_photographs(options.photos)) {
  std::cout << "Device: " << device_name << ", driver " << device.getInfo<CL_DRIVER_VERSION>()
            << "\nHost: " << g_get_num_processors() << " cores, " << Owned<gchar>(gst_version_string()).get()
            << ", OpenCV " << cv::getVersionString() << " with " << cv::getNumThreads() << " threads\nFrames: from "
            << photographs_.size() << (options.photos.empty() ? " drawn scenes" : " photographs") << ".\n"
            << Checker::legend() << std::endl;
  if (!options.peers || device.getInfo<CL_DEVICE_VENDOR_ID>() != kNvidia) return;
  try {
    cuda_.emplace(options.cuda_libraries);
  } catch (const std::runtime_error& fault) {
    std::cout << "No NPP: " << fault.what() << std::endl;
  }
}

Footage& Bench::footage(cv::Size size) { return footage_.try_emplace(text_of(size), photographs_, size).first->second; }

Footage& Bench::pages(cv::Size size) {
  const std::string key = text_of(size);
  if (!pages_.contains(key)) pages_.try_emplace(key, std::vector{draw_page(size, 0), draw_page(size, 1)}, size);
  return pages_.at(key);
}

Feed Bench::feed(const Work& work, cv::Size size, Origin origin, Ending ending) {
  return {work.elements(footage(size).calibration()), work.input, footage(size).frames(work.input), origin, ending};
}

double Bench::pipeline_ms(Feed& feed, double seconds) {
  feed.warm_up();
  return ms_per_frame(seconds, [&](int frames) { feed.run(frames); });
}

std::string Bench::check(const Work& work, const Feed& feed) {
  const cv::Mat& input = feed.last_input();
  return checker.compare(feed.last_output(), reference(work, footage(input.size()).lens, input));
}

double Bench::share_of_copy_rate(double bytes, double ms) {
  return gigabytes_per_second(bytes, ms) / ceilings.copy_rate(seconds);
}

Figure Bench::opencv(const Work& work, cv::Size size, OpenCvPath path) {
  if (!options.peers) return {};
  try {
    if (path != OpenCvPath::kMat) make_opencv_use(device);
    return opencv_ms(work, footage(size), path, seconds);
  } catch (const std::exception& fault) {
    std::cout << "OpenCV failed: " << fault.what() << std::endl;
    return {};
  }
}

Bench::CheckedFigure Bench::npp(decltype(npp_resident) measure, const Work& work, cv::Size size, double duration) {
  if (!cuda_) return {};
  Footage& input = footage(size);
  try {
    const NppResult result = measure(*cuda_, work, input, duration);
    return {result.ms,
            checker.compare(result.output, reference(work, input.lens, input.frames(work.input)[0]), kSamePicture)};
  } catch (const std::exception& fault) {
    std::cout << "NPP failed: " << fault.what() << std::endl;
    return {};
  }
}

}  // namespace gstcl
