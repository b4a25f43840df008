// Setting clremap's calibration on a running stream returns once the file is read and its map is on the device.
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "common/scratch.h"
#include "common/timing.h"
#include "examples/support/picture.h"
#include "examples/support/scene.h"
#include "examples/support/stream.h"
#include "tests/benchmarks/sections/sections.h"

namespace gstcl {
namespace {

constexpr int kRuns = 7;

std::vector<std::string> measure(const Bench& bench, cv::Size size, bool is_fisheye) {
  const cv::Matx33d camera = Lens(size, is_fisheye ? 0.4 : 0.8).camera;
  const cv::Vec4d distortion =
      is_fisheye ? cv::Vec4d(-0.02, 0.004, -0.001, 0.0002) : cv::Vec4d(-0.25, 0.07, 5e-4, -3e-4);
  const Scratch files;
  const std::string path = files.path("lens.yml");
  {
    cv::FileStorage file(path, cv::FileStorage::WRITE);
    file << "fisheye_model" << is_fisheye << "camera_matrix" << camera << "distortion_coefficients" << distortion;
  }

  const cv::Mat picture = draw_street(size, 0);
  FrameStream stream("clremap name=lens", Ending::kRead);
  stream.start(caps_of(kRgbxCaps, size).get());
  const auto run_frame = [&] { stream.run(1, [&] { return buffer_of(picture); }); };
  run_frame();
  const double ours =
      median_of(kRuns, [&] { return elapsed_ms([&] { stream.pipeline().set("lens", "calibration", path); }); });
  run_frame();

  cv::Mat x, y, expected;
  const auto make_peer_map = [&] {
    x = y = cv::Mat();  // a new map needs new memory, as ours does
    if (is_fisheye) {
      cv::fisheye::initUndistortRectifyMap(camera, distortion, cv::Matx33d::eye(), camera, size, CV_32FC1, x, y);
    } else {
      cv::initUndistortRectifyMap(camera, distortion, cv::noArray(), camera, size, CV_32FC1, x, y);
    }
  };
  const double peer_ms = median_of(bench.options.peers ? kRuns : 1, [&] { return elapsed_ms(make_peer_map); });
  const Figure peer = bench.options.peers ? Figure(peer_ms) : std::nullopt;
  cv::remap(picture, expected, x, y, cv::INTER_LINEAR);
  const double error = cv::norm(picture_of(stream.last_output().get()), expected, cv::NORM_L1) / (3.0 * size.area());
  if (error > 0.5) throw std::runtime_error(join("The lens map is wrong: ", error, " levels off on average"));
  return {is_fisheye ? "fisheye" : "radtan", number(ours), number(peer), times(peer, ours), fixed(error, 2)};
}

}  // namespace

void section::lens_map(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kUltraHd})) {
    Table table(join("From a calibration file to a map on the device, ", text_of(size), " (target: 5x ahead)"),
                {"model", "ms", "initUndistortRectifyMap", "ahead", "mean error"});
    for (const bool is_fisheye : {false, true}) table.add(measure(bench, size, is_fisheye));
    table.print();
  }
}

}  // namespace gstcl
