// Run by tests/long/random.
// Each round draws a chain, and each case a frame and settings. Every step runs alone and is checked against its
// reference. The whole chain must then give the same bytes, unfused, and fused on a schedule and memory model of its
// own.
#include <csignal>
#include <cstring>
#include <deque>
#include <iostream>

#include "tests/check/support/exact_tone.h"
#include "tests/check/support/filtering.h"
#include "tests/long/chain.h"
#include "tests/long/program.h"

namespace gstcl::test {
namespace {

// With PoCL the cases then take about twice as long as compiling for them.
constexpr int kCasesPerRound = 2000;
constexpr int kMeanCasesPerStart = 30;

constexpr const char* kInputOnlyFormats[] = {"YUY2", "UYVY", "GRAY16_BE"};
constexpr const char* kSensorGreys[] = {"GRAY10", "GRAY12", "GRAY10m", "GRAY12m", "GRAY10sp", "GRAY12sp", "GRAY12p"};

using StepMaker = Step (*)(Dice&, const std::string&);
constexpr StepMaker kForAnyFormat[] = {tone_step,       tone_step, remap_step,   remap_step,
                                       blur_step,       blur_step, framing_step, framing_and_recolour_step,
                                       user_kernel_step};
constexpr StepMaker kForEightBits[] = {morphology_step, laplacian_step};
constexpr StepMaker kForGrey[] = {threshold_step, threshold_step, distance_step, canny_step};

// For the signal handler too.
char reproduction[100];

void report_crash(int signal) {
  std::ignore = write(STDERR_FILENO, reproduction, std::strlen(reproduction));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// Few levels, and so many ties and zeros.
void blots(Plane& plane, int full_scale, unsigned seed) {
  noise(plane, 2 + seed % 200, seed);
  for (double& sample : plane.samples) sample = sample == 0 ? 0 : sample == 1 ? full_scale / 2 : full_scale;
}

class Round {
 public:
  explicit Round(uint64_t seed) : dice_(seed) {
    const int source = dice_.between(0, 19);
    if (source < 7) {
      is_mosaic_ = true;
      format_ = dice_.pick(kBayerOrders);
      if (!dice_.one_in(4)) format_ += dice_.pick(kBayerLayouts);
      steps_.push_back(demosaic_step(dice_, format_));
    } else if (source < 10) {
      is_mosaic_ = source == 7;
      format_ = is_mosaic_ ? dice_.pick(kSensorGreys) : dice_.pick(kInputOnlyFormats);
      steps_.push_back(recolour_step(format_, draw_format(dice_)));
    } else if (source == 10) {
      // It compiles for each size, and is exact only where there is noise.
      only_size_ = Size{dice_.between(8, 70), dice_.between(8, 40)};
      steps_.push_back(dft_step());
      format_ = "GRAY8";
    } else {
      format_ = draw_format(dice_);
    }
    for (const size_t length = dice_.between(2, 4); steps_.size() < length;) add_step();
    for (const char*& schedule : schedules_) schedule = dice_.pick({"cpu", "gpu"});
  }

  [[nodiscard]] std::string description() const {
    std::string text = format_;
    for (const Step& step : steps_)
      text += join(" ! ", step.element.substr(0, step.element.find(' ')), ' ', step.output_format);
    return join(text, " (", schedules_[0], ", ", schedules_[1], ')');
  }

  void check_case() {
    const bool starts = chains_.empty() || dice_.one_in(kMeanCasesPerStart);
    if (starts) chains_.clear();
    std::deque<Frame> frames = {draw_frame()};
    std::deque<Case> labels;
    labels.emplace_back(std::visit([](const auto& frame) { return frame.caps(); }, frames[0]));
    std::vector<Trial> trials;
    std::vector<const Step*> all;
    // Makes or changes the chain for `steps`, and sends the frame through.
    const auto run = [&](size_t index, const std::vector<const Step*>& steps, const std::vector<Trial>& settings,
                         bool fuses, const Frame& frame) {
      if (starts) {
        chains_.emplace_back(dice_, steps, settings,
                             Model{schedules_[fuses], dice_.pick({"unified", "discrete"}), fuses});
      } else {
        chains_[index].change_to(settings);
      }
      return chains_[index].process(dice_, frame);
    };
    for (size_t i = 0; i < steps_.size(); ++i) {
      all.push_back(&steps_[i]);
      const Trial& trial = trials.emplace_back(steps_[i].draw(dice_, frames[i]));
      labels.emplace_back("step ", i, ": ", trial.properties, ' ', trial.fields);
      frames.emplace_back(run(i, {all[i]}, {trial}, false, frames[i]));
      trial.check(std::get<Picture>(frames.back()), chains_[i].element(0));
    }
    for (const bool fuses : {false, true}) {
      const Case label(fuses ? "fused" : "unfused");
      check_same(run(steps_.size() + fuses, all, trials, fuses, frames[0]), std::get<Picture>(frames.back()));
    }
  }

 private:
  void add_step() {
    const std::string format = steps_.empty() ? format_ : steps_.back().output_format;
    const int kind = dice_.between(0, 19);
    if (kind < 11) return steps_.push_back(dice_.pick(kForAnyFormat)(dice_, format));
    if (kind < 13) return steps_.push_back(recolour_step(format, draw_format(dice_)));
    const bool needs_grey = kind >= 16;
    const bool has_eight_bits = std::ranges::count(kFormats, format) > 0;
    const std::string needed = needs_grey ? "GRAY8" : has_eight_bits ? format : dice_.pick(kFormats);
    if (needed != format) steps_.push_back(recolour_step(format, needed));
    steps_.push_back((needs_grey ? dice_.pick(kForGrey) : dice_.pick(kForEightBits))(dice_, needed));
  }

  Frame draw_frame() {
    // Frames of one size follow each other too, and meet what the last one left in the pools.
    if (size_.width == 0 || dice_.one_in(3)) {
      size_ = only_size_.value_or(draw_size(dice_, is_mosaic_ ? 2 : 1));
      fields_ = draw_fields(dice_, format_);
    }
    const Pattern pattern =
        only_size_ ? dice_.pick(kPatterns) : dice_.pick<Pattern>({noise, noise, scene, scene, blots});
    const unsigned seed = dice_.between(0, 1 << 24);
    if (is_mosaic_) return Mosaic(format_, size_, pattern, seed);
    Picture picture(format_, size_, pattern, seed);
    if (!only_size_ && dice_.one_in(5)) {
      const double gain = dice_.real(0, 0.2);
      picture = transformed(picture, gain, dice_.between(0, 255));
    }
    return fields_.empty() ? picture : stating(picture, fields_.substr(1));
  }

  Dice dice_;
  std::string format_;
  bool is_mosaic_ = false;
  std::optional<Size> only_size_;
  Size size_ = {};
  std::string fields_;
  std::vector<Step> steps_;
  std::array<const char*, 2> schedules_ = {};  // unfused and fused
  std::deque<Chain> chains_;                   // each step alone, then all unfused and all fused
};

// Stops at the first case that fails.
bool check_round(layer::Guards& guards, int seed, int cases) {
  guards.begin(seed);
  Round round(seed);
  std::cout << "seed " << seed << ": " << round.description() << std::endl;
  try {
    for (int done = 1; done <= cases; ++done) {
      g_snprintf(reproduction, sizeof reproduction, "FAILED: tests/long/random %d %d %d\n", done, seed, done);
      round.check_case();
      CHECK(guards.are_intact());
    }
    CHECK(guards.buffer_bytes() > 0, "the ICD loader ignores OPENCL_LAYERS");
    return true;
  } catch (const std::exception& failure) {
    std::cout << failure.what() << '\n' << reproduction << std::flush;
    return false;
  }
}

bool check_rounds(const std::vector<int>& numbers) {
  const int cases = numbers[0], per_round = numbers[2];
  // PoCL takes longer to save a program than to build it.
  const ScopedEnv no_saving("GST_CL_CACHE_MAX_BYTES", "0");
  layer::Guards& guards = add_guards();
  const Harness keeps_the_programs("clupload");
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGTRAP}) std::signal(signal, report_crash);
  int rounds = 0, failed = 0;
  for (; rounds * per_round < cases; ++rounds)
    failed += !check_round(guards, numbers[1] + rounds, std::min(per_round, cases - rounds * per_round));
  std::cout << cases << " cases in " << rounds << " rounds, of which " << failed << " failed\n";
  return failed == 0;
}

}  // namespace
}  // namespace gstcl::test

int main(int argc, char** argv) {
  using namespace gstcl::test;
  return run_program({argv + 1, argv + argc}, "random [CASES [SEED [CASES_PER_ROUND]]]", {100'000, 1, kCasesPerRound},
                     check_rounds);
}
