// clremap alone, with frames on the device: a lens and dense maps in each interpolation.
#include <iomanip>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "examples/support/picture.h"
#include "tests/benchmarks/remap_peers.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/check/support/map_files.h"

namespace gstcl {
namespace {

constexpr Interpolation kNearest = {"nearest", cv::INTER_NEAREST, 1}, kLinear = {"linear", cv::INTER_LINEAR, 2};
constexpr Interpolation kCubic = {"cubic", cv::INTER_CUBIC, 4}, kLanczos = {"lanczos", cv::INTER_LANCZOS4, 16};

FloatMap map_of(const Lens& lens, const cv::Matx33d& rotation = cv::Matx33d::eye()) {
  FloatMap map;
  cv::initUndistortRectifyMap(lens.camera, lens.distortion, rotation, lens.camera, lens.size, CV_32FC1, map.x, map.y);
  return map;
}

// Rolled by 20 degrees, so that the corners are empty, and with each position up to a pixel off.
FloatMap rough_map_of(const Lens& lens) {
  cv::Matx33d roll;
  cv::Rodrigues(cv::Vec3d(0, 0, 0.35), roll);
  FloatMap map = map_of(lens, roll);
  cv::RNG random;
  cv::Mat noise(lens.size, CV_32FC1);
  for (cv::Mat* coordinate : {&map.x, &map.y}) {
    random.fill(noise, cv::RNG::UNIFORM, -1, 1);
    *coordinate += noise;
  }
  return map;
}

// Returns the properties that name the files.
std::string save(const FloatMap& map, const Scratch& files) {
  std::string properties;
  for (const auto& [name, numbers] : {std::pair{"map-x", map.x}, std::pair{"map-y", map.y}}) {
    const std::vector<float> items(numbers.begin<float>(), numbers.end<float>());
    write_file(files.path(name), test::npy("<f4", join(numbers.rows, ", ", numbers.cols), items));
    properties += join(' ', name, '=', std::quoted(files.path(name)));
  }
  return properties;
}

struct Row {
  std::string name, properties;
  const FloatMap& map;
  Interpolation interpolation;
};

std::vector<std::string> measure(Bench& bench, const std::vector<cv::Mat>& frames, const Row& row) {
  const auto expected = [&](const cv::Mat& input) {
    cv::Mat output;
    cv::remap(input, output, row.map.x, row.map.y, row.interpolation.opencv);
    return output;
  };
  Feed feed(join("clremap interpolation=", row.interpolation.name, row.properties, " ! ", kRgbxCaps), Format::kRgbx,
            frames, Origin::kDevice, Ending::kDiscard);
  const double ours = Bench::pipeline_ms(feed, bench.seconds);
  const std::string error = bench.checker.compare(feed.last_output(), expected(feed.last_input()));

  Figure npp, opencv;
  std::string npp_error = "-";
  if (const npp::Api* api = bench.npp_api()) {
    const NppResult result = npp_remap(*api, frames, row.map, row.interpolation, bench.seconds);
    npp = result.ms;
    npp_error = bench.checker.compare(result.output, expected(frames.front()), kSamePicture);
  }
  if (bench.options.peers && bench.on_cpu) opencv = opencv_remap_ms(frames, row.map, row.interpolation, bench.seconds);
  return {row.name, number(ours), error, number(npp), times(npp, ours), npp_error, number(opencv), times(opencv, ours)};
}

}  // namespace

void section::remap(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kUltraHd})) {
    Footage& footage = bench.footage(size);
    Table table(
        join("clremap, RGBx ", text_of(size), " (targets: a lens 2x NPP; dense maps ahead of NPP, 1.5x OpenCV)"),
        {"work", "ms", "error", "NPP", "ahead", "error", "OpenCV", "ahead"});
    const auto add = [&](const char* source, const std::string& properties, const FloatMap& map,
                         const std::vector<Interpolation>& interpolations) {
      for (const Interpolation& interpolation : interpolations) {
        const Row row = {join(source, ", ", interpolation.name), properties, map, interpolation};
        if (row.name.find(bench.options.only) != std::string::npos)
          table.add(measure(bench, footage.frames(Format::kRgbx), row));
      }
    };
    const Scratch files;
    const FloatMap smooth = map_of(footage.lens), rough = rough_map_of(footage.lens);
    add("lens", join(" calibration=", std::quoted(footage.calibration())), smooth, {kLinear, kCubic});
    add("dense", save(smooth, files), smooth, {kNearest, kLinear, kCubic, kLanczos});
    add("rough dense", save(rough, files), rough, {kNearest, kLinear, kCubic, kLanczos});
    table.print();
  }
}

}  // namespace gstcl
