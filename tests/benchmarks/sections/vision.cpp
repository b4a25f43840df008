// The vision elements and their chains, on photographs and on scanned text, beside NPP, cuFFT and OpenCV.
#include <ctime>
#include <iostream>

#include "examples/support/timing.h"
#include "tests/benchmarks/cufft_peer.h"
#include "tests/benchmarks/sections/sections.h"
#include "tests/benchmarks/spy.h"
#include "tests/benchmarks/vision_npp.h"
#include "tests/benchmarks/vision_opencv.h"

namespace gstcl::vision {
namespace {

using Cells = std::vector<std::string>;

// The mean difference in levels, and the share of samples that are far off.
constexpr Tolerance kSameBytes{0, 0}, kRounding{1, 0};
// A distance that rounds the other way can cross the threshold after it.
constexpr Tolerance kRoundedThenThresholded{0.25, 0.001};

// A row's work and frames.
struct Trial {
  Format format() const { return frames.front().channels() == 1 ? Format::kGrey : Format::kRgbx; }
  Feed feed(Origin origin, Ending ending) const { return {elements(steps), format(), frames, origin, ending}; }
  template <class Kind>
  bool has() const {
    return std::any_of(steps.begin(), steps.end(), [](const Step& step) { return std::holds_alternative<Kind>(step); });
  }

  std::string name;
  Steps steps;
  std::vector<cv::Mat> frames;
};

std::vector<cv::Mat> inputs_for(const Work& work, Footage& footage) {
  if (work.before.empty()) return footage.frames(Format::kRgbx);
  const std::vector<cv::Mat>& grey = footage.frames(Format::kGrey);
  std::vector<cv::Mat> frames(grey.size());
  cv::parallel_for_({0, static_cast<int>(grey.size())}, [&](const cv::Range& range) {
    for (int i = range.start; i < range.end; ++i) frames[i] = reference(Steps(work.before).subspan(1), grey[i]);
  });
  return frames;
}

// A threshold magnifies a difference in rounding, so a chain's reference goes on from our own blurred frame.
std::string check(Checker& checker, const Trial& trial, const Feed& feed) {
  if (trial.steps.size() == 1) {
    const bool rounds = trial.has<Grey>() || trial.has<Blur>() || trial.has<Distance>() || trial.has<Spectrum>();
    return checker.compare(feed.last_output(), reference(trial.steps, feed.last_input()),
                           rounds ? kRounding : kSameBytes);
  }
  const Steps start = trial.steps.first(kGreyAndBlur);
  Feed blur(elements(start), Format::kRgbx, {feed.last_input()}, Origin::kMalloc, Ending::kDiscard);
  blur.run(1);
  const cv::Mat blurred = blur.last_output();
  return worse_cell(checker.compare(blurred, reference(start, feed.last_input()), kRounding),
                    checker.compare(feed.last_output(), reference(trial.steps.subspan(kGreyAndBlur), blurred),
                                    trial.has<Distance>() ? kRoundedThenThresholded : kSameBytes));
}

struct Times {
  Figure wall, processor;  // the second is that of all threads together
};

// `batch` has been warmed up.
Times time_frames(double seconds, const std::function<void(int frames)>& batch) {
  std::vector<double> processor_ms;
  const double wall_ms = ms_per_frame(seconds, [&](int frames) {
    const std::clock_t start = std::clock();
    batch(frames);
    processor_ms.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / frames);
  });
  return {wall_ms, median(processor_ms)};
}

struct Ours {
  Times times;
  Figure device, transform;
  std::string kernels, error = "FAILED";
};

// Each kernel alone, by its event.
void time_kernels(Feed& feed, int frames, Ours& ours) {
  spy::LaunchRecorder recorder;
  feed.run(frames);
  const std::vector<spy::Launch> launches = recorder.take();
  std::vector<std::pair<std::string, double>> kernels;  // in the order of first launch
  for (const spy::Launch& launch : launches) {
    const std::string name = launch.kernel.getInfo<CL_KERNEL_FUNCTION_NAME>();
    const double ms = launch.ms() / frames;
    ours.device = ours.device.value_or(0) + ms;
    if (name.starts_with("VkFFT")) ours.transform = ours.transform.value_or(0) + ms;
    auto known = std::find_if(kernels.begin(), kernels.end(), [&](const auto& kernel) { return kernel.first == name; });
    if (known == kernels.end()) known = kernels.insert(known, {name, 0});
    known->second += ms;
  }
  ours.kernels = join(static_cast<double>(launches.size()) / frames, ':');
  for (const auto& [name, ms] : kernels) ours.kernels += join(' ', name, ' ', number(1e3 * ms));
}

class Report {
 public:
  Report(Bench& bench, std::string subject, std::vector<Work> works)
      : bench_(bench), subject_(std::move(subject)), works_(std::move(works)) {}

  void print(bool from_host_too) {
    for (const cv::Size size : bench_.options.sizes_or({kFullHd, kUltraHd})) {
      const std::string title = join(subject_, ", ", text_of(size), ", ms per frame");
      Table resident(title + ", frames resident", bench_.on_cpu ? kCpuHeader : kGpuHeader);
      Table from_host(title + ", host to host",
                      {"work", "our pool", "malloc", "UMat", "ahead", "from malloc", "error", "UMat error"});
      for_each_trial(size, [&](const Trial& trial) {
        bench_.on_cpu ? add_cpu_row(resident, trial) : add_gpu_rows(resident, trial);
        if (from_host_too) add_host_row(from_host, trial);
      });
      resident.print();
      if (from_host_too) from_host.print();
    }
    if (!complete_) throw std::runtime_error(subject_ + ": a row failed");
  }

 private:
  inline static const Cells kCpuHeader = {"work",         "wall",  "Mat",   "ahead",       "CPU time",
                                          "Mat CPU time", "ahead", "error", "launches: us"};
  inline static const Cells kGpuHeader = {"work",       "device", "wall",      "NPP",         "ahead",
                                          "wall ahead", "error",  "NPP error", "launches: us"};

  void for_each_trial(cv::Size size, const std::function<void(const Trial&)>& visit) {
    for (const Work& work : works_) {
      for (const bool is_text : {false, true}) {
        const std::string name = work.name + (is_text ? ", text" : ", photos");
        if (name.find(bench_.options.only) == std::string::npos) continue;
        visit({name, work.steps, inputs_for(work, is_text ? bench_.pages(size) : bench_.footage(size))});
      }
    }
  }

  // A fault costs only the cells that `measure` would have filled.
  void attempt(const std::string& name, const std::function<void()>& measure) {
    try {
      measure();
    } catch (const std::exception& fault) {
      std::cerr << "Error: " << name << ": " << fault.what() << '\n';
      complete_ = false;
    }
  }

  Ours resident(const Trial& trial) {
    Ours ours;
    attempt(trial.name, [&] {
      Feed feed = trial.feed(Origin::kDevice, Ending::kDiscard);
      feed.warm_up();
      ours.times = time_frames(bench_.seconds, [&](int frames) { feed.run(frames); });
      time_kernels(feed, bench_.on_cpu ? 4 : 24, ours);
      ours.error = check(bench_.checker, trial, feed);
    });
    return ours;
  }

  std::string check_npp(const Trial& trial, const cv::Mat& first_output) {
    const cv::Mat& input = trial.frames.front();
    if (!trial.has<Canny>()) return bench_.checker.compare(first_output, reference(trial.steps, input), kSamePicture);
    // Without complete hysteresis, it need only find every strong edge and nothing below the weak ones.
    const cv::Mat blurred = reference(trial.steps.first(trial.steps.size() - 1), input);
    cv::Mat strong, weak;
    cv::Canny(blurred, strong, Canny::kHigh, Canny::kHigh);
    cv::Canny(blurred, weak, Canny::kLow, Canny::kLow);
    return bench_.checker.compare(first_output, strong | (weak & first_output), kSamePicture);
  }

  void add_cpu_row(Table& table, const Trial& trial) {
    const Ours ours = resident(trial);
    Times peer;
    if (bench_.options.peers) {
      OpenCvChain<cv::Mat> chain(trial.steps);
      size_t turn = 0;
      peer = time_frames(bench_.seconds, [&](int frames) {
        for (int i = 0; i < frames; ++i) chain.process(trial.frames[turn++ % trial.frames.size()]);
      });
    }
    table.add({trial.name, number(ours.times.wall), number(peer.wall), times(peer.wall, ours.times.wall),
               number(ours.times.processor), number(peer.processor), times(peer.processor, ours.times.processor),
               ours.error, ours.kernels});
  }

  void add_gpu_rows(Table& table, const Trial& trial) {
    const Ours ours = resident(trial);
    const bool is_dft = trial.has<Spectrum>();
    Bench::CheckedFigure peer;
    if (const npp::Api* api = bench_.npp_api()) {
      attempt(trial.name + ", NPP", [&] {
        const std::string& directory = bench_.options.cuda_libraries;
        const NppResult result = is_dft ? cufft_resident(*api, directory, trial.frames, bench_.seconds)
                                        : npp_resident(*api, directory, trial.steps, trial.frames, bench_.seconds);
        peer = {result.ms, check_npp(trial, result.output)};
      });
    }
    const auto add = [&](const std::string& name, Figure device, Figure wall, const Bench::CheckedFigure& npp) {
      table.add({name, number(device), number(wall), number(npp.ms), times(npp.ms, device), times(npp.ms, wall),
                 ours.error, npp.error, wall ? ours.kernels : ""});
    };
    add(trial.name, ours.device, ours.times.wall, is_dft ? Bench::CheckedFigure() : peer);
    if (is_dft) add("  its transform, beside cuFFT", ours.transform, {}, peer);
  }

  Bench::CheckedFigure umat_from_host(const Trial& trial, double seconds) {
    make_opencv_use(bench_.device);
    OpenCvChain<cv::UMat> chain(trial.steps);
    cv::UMat uploaded;
    cv::Mat output;
    const auto process = [&](size_t turn) {
      trial.frames[turn % trial.frames.size()].copyTo(uploaded);
      chain.process(uploaded).copyTo(output);
    };
    size_t turn = 0;
    const double ms = ms_per_frame(seconds, [&](int frames) {
      for (int i = 0; i < frames; ++i) process(turn++);
    });
    process(0);
    return {ms, bench_.checker.compare(output, reference(trial.steps, trial.frames.front()), kSamePicture)};
  }

  void add_host_row(Table& table, const Trial& trial) {
    // Filling and draining the three stages costs a frame or so per batch, so batches are long.
    const double seconds = 3 * bench_.seconds;
    std::map<Origin, Figure> ours;
    Bench::CheckedFigure umat;
    std::string error;
    attempt(trial.name, [&] {
      for (const Origin origin : {Origin::kPool, Origin::kMalloc}) {
        Feed feed = trial.feed(origin, Ending::kRead);
        ours[origin] = Bench::pipeline_ms(feed, seconds);
        error = worse_cell(error, check(bench_.checker, trial, feed));
      }
    });
    if (bench_.options.peers) attempt(trial.name + ", UMat", [&] { umat = umat_from_host(trial, seconds); });
    const Figure pool = ours[Origin::kPool], malloc = ours[Origin::kMalloc];
    table.add({trial.name, number(pool), number(malloc), number(umat.ms), times(umat.ms, pool), times(umat.ms, malloc),
               error, umat.error});
  }

  Bench& bench_;
  std::string subject_;
  std::vector<Work> works_;
  bool complete_ = true;
};

}  // namespace
}  // namespace gstcl::vision

namespace gstcl {

void section::vision(Bench& bench) {
  gstcl::vision::Report(bench, "Vision elements", gstcl::vision::single_elements()).print(false);
}

void section::vision_chains(Bench& bench) {
  gstcl::vision::Report(bench, "Vision chains", gstcl::vision::chains()).print(!bench.on_cpu);
}

}  // namespace gstcl
