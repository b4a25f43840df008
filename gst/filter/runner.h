// Turns Work into programs and launches.
#pragma once

#include <deque>
#include <list>
#include <span>

#include "gst/cl/memory.h"
#include "gst/filter/arguments.h"
#include "gst/filter/ledger.h"
#include "gst/filter/work.h"

namespace gstcl {

constexpr size_t kScratchBlocks = 4;

// Work groups across and down, and the rows of each.
struct Grid {
  // For a kernel whose counters would overflow on more rows.
  [[nodiscard]] Grid with_band_at_most(int most, int rows) const {
    const int lower = std::min(band, most / 4 * 4);
    return {across, (rows + lower - 1) / lower, lower};
  }

  int across, down, band;
};

// A kernel from one of a sink's foreign programs.
struct ForeignLaunch {
  std::string name;
  cl::Kernel kernel;
  cl::NDRange global, local;
};

// One element's kernels and launches. Thread-safe, since whoever maps a frame may run its work.
class Runner {
 public:
  explicit Runner(ContextRef context) : context_(std::move(context)) {}

  // Starts to build the program, and returns at once.
  void prepare(const Work& work);
  // Launches the work. It waits for nothing but the program and frames that are well behind.
  void run(const FrameWork& work, const Image& out, Turn turn = kOutputTurn);
  // The same for a stage's survey, which keeps `state` from frame to frame.
  void survey(const Work& work, const BlockRef& result, const BlockRef& state);

  void wait_for_launches();
  void wait_for_programs();
  // Puts new programs into the disk cache, which can take seconds.
  void save_programs();
  void update_meters() { ledger_.poll(); }

 private:
  friend class Pass;

  struct Built {
    std::array<const Code*, kSlots + 1> key;
    ProgramBuild build;
    int lanes;
    std::map<std::string, Kernel, std::less<>> kernels;
  };

  Built& find_locked(const Work& work);
  void run_passes(Turn turn, std::span<const Work> planes, const Image& out, const BlockRef& state);

  const ContextRef context_;
  Ledger ledger_;
  std::mutex mutex_;
  std::list<Built> programs_;                                                // mutex_
  std::array<std::array<BlockRef, kScratchBlocks>, Tracks::kMost> scratch_;  // mutex_
  std::deque<std::shared_ptr<const ForeignPrograms>> foreign_programs_;      // mutex_; the newest, to be saved
  std::atomic<bool> has_unsampled_launches_ = false;
};

// One run of a program, as a sink's `run` function sees it.
class Pass {
 public:
  static constexpr int kRows = 4;  // as ROWS in kernels/lanes.cl

  // Spreads `rows` over work groups that each take `group_width` of the `columns`. Taller bands save set-up and
  // overlap, so each compute unit of a GPU gets about `groups_per_unit`.
  [[nodiscard]] Grid strips(int columns, int rows, int group_width, int groups_per_unit) const;
  // For a kernel that goes through EACH_BLOCK.
  [[nodiscard]] Grid blocks(int columns, int rows, int groups_per_unit) const;

  void launch(std::string_view name, const Grid& grid, const Image& from, const Image& to,
              const BlockRef& scratch = nullptr);
  // The kernel reads `from` and writes `to`, which may be the same. `set_arguments` gets their buffers.
  void launch_foreign(const ForeignLaunch& launch, Block& from, Block& to,
                      const std::function<void(cl_mem from, cl_mem to)>& set_arguments = nullptr);
  // Replaces the sink's values for the launches that follow.
  void set_values(const cl_int16& values) { values_ = values; }
  // Launches kernels/store.cl, which writes what the source and the point operation make.
  void store(const Image& to);
  // Memory for use between the launches of this pass. `index` is below kScratchBlocks.
  BlockRef scratch(size_t index, size_t size);

  [[nodiscard]] bool is_cpu_schedule() const { return runner_.context_->cpu_schedule; }
  [[nodiscard]] const cl_int16& values() const { return values_; }
  // The columns that a work group finishes, when `overlap` more belong to its neighbours.
  // As STRIP_WIDTH in kernels/frame.cl.
  [[nodiscard]] int strip_width(int overlap) const;
  [[nodiscard]] int group_size() const { return program_.group_size; }

  const Work& work;
  const Image& out;
  const BlockRef& state;  // of a survey

 private:
  friend class Runner;
  Pass(Runner& runner, const Work& work, const Image& out, const BlockRef& state, Ledger::Sample& sample);

  void run();
  [[nodiscard]] WaitList begin_waits() const;
  // The caller holds the track's lock until the blocks know of the fence.
  Fence enqueue(std::string_view name, const cl::Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                const WaitList& waits, const std::shared_ptr<const BuildTime>& build_time);

  Runner& runner_;
  Ledger::Sample& sample_;
  Runner::Built& built_;
  const Program& program_;
  cl_int16 values_;
};

// A frame that exists only as its work, until the next element takes that over or somebody needs the bytes.
struct PendingWork final : Pending {
  PendingWork(std::shared_ptr<Runner> runner, FrameWork work, const Layout& layout)
      : runner(std::move(runner)), work(std::move(work)), layout(layout) {}

  [[nodiscard]] int track() const override { return work.front().track; }
  void evaluate(const BlockRef& target) const override { runner->run(work, {target, layout}); }

  const std::shared_ptr<Runner> runner;
  const FrameWork work;
  const Layout layout;
};

}  // namespace gstcl
