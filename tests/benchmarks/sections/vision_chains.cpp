// The vision chains, on photographs and on scanned text, beside NPP and OpenCV.
#include "common/timing.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl::vision {
namespace {

// The mean difference in levels, and the share of samples that are far off.
constexpr Tolerance kSameBytes{0, 0}, kRounding{1, 0};
// A distance that rounds the other way can cross the threshold after it.
constexpr Tolerance kRoundedThenThresholded{0.25, 0.001};

// A row's work and frames.
struct Trial {
  const std::vector<cv::Mat>& frames() const { return footage.frames(Format::kRgbx); }
  Feed feed(Origin origin, Ending ending) const { return {elements(steps), Format::kRgbx, frames(), origin, ending}; }

  std::string name;
  Steps steps;
  Footage& footage;
};

// A threshold magnifies a difference in rounding, so the reference goes on from our own blurred frame.
std::string check(Checker& checker, const Trial& trial, const Feed& feed) {
  const Steps start = trial.steps.first(kGreyAndBlur), rest = trial.steps.subspan(kGreyAndBlur);
  Feed blur(elements(start), Format::kRgbx, {feed.last_input()}, Origin::kMalloc, Ending::kDiscard);
  blur.run(1);
  const cv::Mat blurred = blur.last_output();
  const bool rounds =
      std::any_of(rest.begin(), rest.end(), [](const Step& step) { return std::holds_alternative<Distance>(step); });
  return worse_cell(
      checker.compare(blurred, reference(start, feed.last_input()), kRounding),
      checker.compare(feed.last_output(), reference(rest, blurred), rounds ? kRoundedThenThresholded : kSameBytes));
}

Bench::CheckedFigure on_npp(Bench& bench, const Trial& trial) {
  const NppResult result = npp_vision(*bench.cuda(), trial.steps, trial.footage, bench.seconds);
  const cv::Mat& input = trial.frames().front();
  const auto* canny = std::get_if<Canny>(&trial.steps.back());
  const cv::Mat expected =
      canny ? edge_bounds(*canny, reference(trial.steps.first(kGreyAndBlur), input)).nearest_to(result.output)
            : reference(trial.steps, input);
  return {result.ms, bench.checker.compare(result.output, expected, kSamePicture)};
}

Bench::CheckedFigure on_mat(const Bench& bench, const Trial& trial) {
  OpenCvChain<cv::Mat> chain(trial.steps);
  const std::vector<cv::Mat>& frames = trial.frames();
  size_t turn = 0;
  return {ms_per_frame(bench.seconds, [&](int count) {
    for (int i = 0; i < count; ++i) chain.process(frames[turn++ % frames.size()]);
  })};
}

Bench::CheckedFigure on_umat_from_host(Bench& bench, const Trial& trial, double seconds) {
  make_opencv_use(bench.device);
  OpenCvChain<cv::UMat> chain(trial.steps);
  const std::vector<cv::Mat>& frames = trial.frames();
  cv::UMat uploaded;
  cv::Mat output;
  const auto process = [&](size_t turn) {
    frames[turn % frames.size()].copyTo(uploaded);
    chain.process(uploaded).copyTo(output);
  };
  size_t turn = 0;
  const double ms = ms_per_frame(seconds, [&](int count) {
    for (int i = 0; i < count; ++i) process(turn++);
  });
  process(0);
  return {ms, bench.checker.compare(output, reference(trial.steps, frames.front()), kSamePicture)};
}

std::vector<std::string> resident_row(Bench& bench, const Trial& trial) {
  Feed feed = trial.feed(Origin::kDevice, Ending::kDiscard);
  const double ms = Bench::pipeline_ms(feed, bench.seconds);
  Bench::CheckedFigure peer;
  if (bench.cuda()) peer = on_npp(bench, trial);
  if (bench.on_cpu && bench.options.peers) peer = on_mat(bench, trial);
  return {trial.name, number(ms), number(peer.ms), times(peer.ms, ms), check(bench.checker, trial, feed), peer.error};
}

std::vector<std::string> host_row(Bench& bench, const Trial& trial) {
  // Filling and draining the three stages costs a frame or so per batch, so batches are long.
  const double seconds = 3 * bench.seconds;
  std::string error;
  const auto time = [&](Origin origin) {
    Feed feed = trial.feed(origin, Ending::kRead);
    const double ms = Bench::pipeline_ms(feed, seconds);
    error = worse_cell(error, check(bench.checker, trial, feed));
    return ms;
  };
  const double pool = time(Origin::kPool), malloc = time(Origin::kMalloc);
  const Bench::CheckedFigure umat =
      bench.options.peers ? on_umat_from_host(bench, trial, seconds) : Bench::CheckedFigure();
  return {trial.name,           number(pool),           number(malloc), number(umat.ms),
          times(umat.ms, pool), times(umat.ms, malloc), error,          umat.error};
}

void print_tables(Bench& bench, cv::Size size) {
  const std::string title = join("Vision chains, ", text_of(size), ", ms per frame");
  Table resident(title + ", frames resident",
                 {"work", "ms", bench.on_cpu ? "Mat" : "NPP", "ahead", "error", "NPP error"});
  Table from_host(title + ", host to host",
                  {"work", "our pool", "malloc", "UMat", "ahead", "from malloc", "error", "UMat error"});
  for (const Work& work : chains()) {
    for (const bool is_text : {false, true}) {
      const std::string name = work.name + (is_text ? ", text" : ", photos");
      if (!bench.options.selects(name)) continue;
      const Trial trial{name, work.steps, is_text ? bench.pages(size) : bench.footage(size)};
      resident.add(resident_row(bench, trial));
      if (!bench.on_cpu) from_host.add(host_row(bench, trial));
    }
  }
  resident.print();
  if (!bench.on_cpu) from_host.print();
}

}  // namespace
}  // namespace gstcl::vision

namespace gstcl {

void section::vision_chains(Bench& bench) {
  for (const cv::Size size : bench.options.sizes_or({kFullHd, kUltraHd})) vision::print_tables(bench, size);
}

}  // namespace gstcl
