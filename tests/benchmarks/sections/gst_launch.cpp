// The chain through the real gst-launch-1.0, beside OpenCV's Mat path and GStreamer's own elements.
#include <algorithm>
#include <fstream>
#include <iomanip>

#include "common/timing.h"
#include "examples/support/picture.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/support/frame_files.h"
#include "tests/benchmarks/support/process.h"

namespace gstcl {
namespace {

constexpr int kFew = 4;

double steady_ms(const FrameFiles& files, const std::string& elements, double seconds) {
  const std::string line = elements + " ! fakesink";
  const int frames = std::max(kFew, static_cast<int>(1e3 * seconds * kFew / files.launch(line, kFew + 1)));
  return median_of(3, [&] { return files.steady_ms(line, kFew, frames); });
}

// From one file through clbayerparse, which reads into the device's memory and so saves the copy after multifilesrc.
double dump_ms(const std::vector<cv::Mat>& frames, const std::string& elements) {
  const Scratch files;
  const auto line_for = [&](size_t count) {
    const std::string path = files.path(join(count));
    std::ofstream dump(path, std::ios::binary);
    for (size_t i = 0; i < count; ++i) dump << bytes_of(frames[i % frames.size()]);
    return join("filesrc location=", std::quoted(path), " ! clbayerparse format=", format_name(Format::kBayer),
                " width=", frames[0].cols, " height=", frames[0].rows, " ! ", elements, " ! fakesink");
  };
  const size_t more = 3 * frames.size();
  const std::string shorter = line_for(kFew), longer = line_for(kFew + more);
  return median_of(3, [&] { return (launch_ms(longer) - launch_ms(shorter)) / more; });
}

cv::Mat first_output(const FrameFiles& files, const std::string& elements, cv::Size size) {
  const Scratch results;
  files.launch(join(elements, " ! filesink location=", std::quoted(results.path("output"))), 1);
  return read_raw(results.path("output"), size, bytes_per_pixel(Format::kRgbx));
}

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
  Table table(
      "Through gst-launch-1.0, ms per frame; ours and the stock chain include the source, which reads files",
      {"size and work", "ms", "source", "/bilinear", "Mat", "ahead", "dump", "ahead", "stock", "ahead", "error"});
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) {
    Footage& footage = bench.footage(size);
    const std::vector<cv::Mat>& frames = footage.frames(Format::kBayer);
    const FrameFiles files(format_name(Format::kBayer), size, frames);
    const double source_ms = steady_ms(files, "identity", bench.seconds);
    const Figure mat = bench.opencv(camera_chain(), size, OpenCvPath::kMat);
    const std::optional<std::string> stock_elements = bench.options.peers ? stock_chain(footage.lens) : std::nullopt;
    const Figure stock = stock_elements ? Figure(steady_ms(files, *stock_elements, bench.seconds)) : std::nullopt;
    Figure bilinear_ms;
    for (const Work& work : {camera_chain(Step::kBilinear), camera_chain(Step::kMalvar)}) {
      const std::string elements = work.elements(footage.calibration());
      const double ms = steady_ms(files, elements, bench.seconds), from_dump = dump_ms(frames, elements);
      table.add({join(text_of(size), ' ', work.name), number(ms), number(source_ms),
                 bilinear_ms ? times(ms, bilinear_ms) : "", number(mat), times(mat, ms), number(from_dump),
                 times(mat, from_dump), number(stock), times(stock, ms),
                 bench.checker.compare(first_output(files, elements, size), reference(work, footage.lens, frames[0]))});
      if (!bilinear_ms) bilinear_ms = ms;
    }
  }
  table.print();
}

}  // namespace gstcl
