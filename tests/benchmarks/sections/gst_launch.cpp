// The chain through the real gst-launch-1.0, beside OpenCV's Mat path and GStreamer's own elements.
#include <algorithm>
#include <iomanip>

#include "examples/support/picture.h"
#include "examples/support/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/process.h"

namespace gstcl {
namespace {

// Runs elements on frames that multifilesrc reads from the page cache.
class Launcher {
 public:
  Launcher(const std::vector<cv::Mat>& frames, double seconds) : frames_(frames), seconds_(seconds) {
    for (size_t i = 0; i < frames.size(); ++i) write_file(files_.path(join(i)), bytes_of(frames[i]));
  }

  // The difference between two frame counts, which leaves out the start.
  double steady_ms(const std::string& elements) const {
    constexpr int kFew = 2;
    const auto time = [&](int frames) { return elapsed_ms([&] { launch(frames, elements + " ! fakesink"); }); };
    time(kFew);
    const double short_run_ms = median_of(3, [&] { return time(kFew); });
    int extra = 4;
    while (time(kFew + extra) - short_run_ms < 1e3 * seconds_ / 2) extra *= 2;
    return (median_of(3, [&] { return time(kFew + extra); }) - short_run_ms) / extra;
  }

  cv::Mat first_output(const std::string& elements) const {
    const std::string path = files_.path("output");
    launch(1, join(elements, " ! filesink location=", std::quoted(path)));
    return read_raw(path, frames_.front().size(), bytes_per_pixel(Format::kRgbx));
  }

 private:
  void launch(int frames, const std::string& elements) const {
    const Owned<gchar> caps(gst_caps_to_string(caps_of(kBayerCaps, frames_.front().size()).get()));
    run_program(shell_words(join("gst-launch-1.0 -q multifilesrc loop=true location=", std::quoted(files_.path("%d")),
                                 " stop-index=", frames_.size() - 1, " num-buffers=", frames,
                                 " caps=", std::quoted(caps.get()), " ! ", elements)));
  }

  const std::vector<cv::Mat>& frames_;
  double seconds_;
  Scratch files_;
};

// rawvideoparse copies nothing, and gives the time segment that the others insist on.
// gaussianblur's default sigma of 1.2 spreads as far as five taps of sigma 1.5.
std::optional<std::string> stock_chain(const Lens& lens) {
  for (const char* name : {"bayer2rgb", "gamma", "cameraundistort", "videoconvert", "gaussianblur"}) {
    if (!Owned<GstObject>(GST_OBJECT(gst_element_factory_find(name)))) return {};
  }
  cv::FileStorage settings(".xml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  settings << "cameraMatrix" << cv::Mat(lens.camera) << "distCoeffs" << cv::Mat(lens.distortion);
  std::string xml = settings.releaseAndGetString();
  std::replace(xml.begin(), xml.end(), '\n', ' ');
  return join("bayer2rgb ! rawvideoparse use-sink-caps=true ! gamma gamma=1.5 ! cameraundistort settings=",
              std::quoted(xml), " ! videoconvert ! gaussianblur");
}

}  // namespace

void section::gst_launch(Bench& bench) {
  Table table("Through gst-launch-1.0, ms per frame; ours and the stock chain include the source, which reads files",
              {"size and work", "ms", "source", "/bilinear", "Mat", "ahead", "stock", "ahead", "error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    Footage& footage = bench.footage(size);
    const std::vector<cv::Mat>& frames = footage.frames(Format::kBayer);
    const Launcher launcher(frames, bench.seconds);
    const double source_ms = launcher.steady_ms("identity");
    const Figure mat = bench.opencv(camera_chain(), size, OpenCvPath::kMat);
    const std::optional<std::string> stock_elements = bench.options.peers ? stock_chain(footage.lens) : std::nullopt;
    const Figure stock = stock_elements ? Figure(launcher.steady_ms(*stock_elements)) : std::nullopt;
    Figure bilinear_ms;
    for (const Work& work : {camera_chain(Step::kBilinear), camera_chain(Step::kMalvar)}) {
      const std::string elements = work.elements(footage.calibration());
      const double ms = launcher.steady_ms(elements);
      table.add({join(text_of(size), ' ', work.name), number(ms), number(source_ms),
                 bilinear_ms ? times(ms, bilinear_ms) : "", number(mat), times(mat, ms), number(stock),
                 times(stock, ms),
                 bench.checker.compare(launcher.first_output(elements), reference(work, footage.lens, frames[0]))});
      if (!bilinear_ms) bilinear_ms = ms;
    }
  }
  table.print();
}

}  // namespace gstcl
