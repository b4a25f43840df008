#include "gst/filter/runner.h"

#include <algorithm>

#include "gst/base/arithmetic.h"

namespace gstcl {
namespace {

constexpr int kCpuLanes = 16;
// Several, so that a core that is called away holds up little.
constexpr int kCpuGroupsPerUnit = 8;

// In the order of KERNEL in kernels/frame.cl.
struct Arguments {
  cl_mem in, out, scratch;
  cl_int8 layouts;
  cl_int band;
  std::array<cl_mem, 3> tables;
  std::array<cl_int16, 3> values;

  void set_on(cl::Kernel& kernel) const {
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a cl_mem is passed as the handle
    const auto set = [&](const auto&... each) { (kernel.setArg(index++, sizeof each, &each), ...); };
    set(in, out, scratch, layouts, band, tables[0], values[0], tables[1], values[1], tables[2], values[2]);
  }
};

cl_int8 layouts_of(const Layout& in, const Layout& out) {
  const auto word = [](size_t value) { return static_cast<cl_int>(value); };
  return {{word(in.offset), word(in.stride), in.width, in.height, word(out.offset), word(out.stride), out.width,
           out.height}};
}

const Code* code_in(const Work& work, Slot slot) { return work[slot] ? work[slot]->code : nullptr; }

}  // namespace

void Runner::prepare(const Work& work) {
  const std::lock_guard lock(mutex_);
  find_locked(work);
}

void Runner::run(const Work& work, const Image& out) { run_pass(Purpose::frame, work, out, nullptr); }

void Runner::survey(const Work& work, const BlockRef& result, const BlockRef& state) {
  run_pass(Purpose::survey, work, {result, {}}, state);
}

void Runner::run_pass(Purpose purpose, const Work& work, const Image& out, const BlockRef& state) {
  const Layout& in = work.input.layout;
  Ledger::Sample sample{purpose, ledger_.begin_pass(purpose, static_cast<size_t>(in.width) * in.height)};
  const std::lock_guard lock(mutex_);
  Pass pass(*this, work, out, state, sample);
  if (sample.weight) context_->tracks.begin_solo(work.track);
  if (const std::optional<Stage>& sink = work[Slot::sink]) {
    sink->run(pass);
  } else {
    pass.store(out);
  }
  has_unsampled_launches_ = sample.weight == 0;
  if (sample.weight == 0) return;
  context_->tracks.end_solo(work.track, sample.launches.back());
  for (size_t slot = 0; slot < work.stages.size(); ++slot) {
    if (const std::optional<Stage>& stage = work.stages[slot]) sample.meters[slot] = stage->meter;
  }
  ledger_.add(std::move(sample));
}

void Runner::wait_for_launches() {
  ledger_.wait_for_all_but(0);
  if (has_unsampled_launches_.exchange(false)) context_->tracks.drain();
}

void Runner::wait_for_programs() {
  const std::lock_guard lock(mutex_);
  for (const Built& built : programs_) built.build.saved.wait();
}

Runner::Built& Runner::find_locked(const Work& work) {
  const std::array key = {work.format, code_in(work, Slot::source), code_in(work, Slot::point),
                          code_in(work, Slot::sink)};
  for (Built& built : programs_) {
    if (built.key == key) return built;
  }

  static const Code* const plain = intern({{"plain.cl"}, {}});
  static const Code* const fetch = intern({{"fetch.cl"}, {}});
  static const Code* const store = intern({{"store.cl"}, {}, {"store"}});
  const auto [format, source, point, sink] = key;
  std::vector<const Code*> parts = {format, source ? source : plain, point, fetch, sink ? sink : store};
  std::erase(parts, nullptr);

  const bool on_cpu = context_->cpu_schedule;
  int lanes = kCpuLanes;
  if (!on_cpu) {
    for (const Code* part : parts) lanes = std::min(lanes, part->gpu_lanes);
  }
  const Code schedule{{}, {{"CPU_SCHEDULE", on_cpu}, {"LANES", lanes}}};
  parts.insert(parts.begin(), &schedule);
  const ProgramSource program{program_text(parts), on_cpu ? 1 : parts.back()->gpu_group_size, parts.back()->kernels,
                              [](cl::Kernel& kernel) { Arguments{}.set_on(kernel); }};
  return programs_.emplace_back(Built{key, context_->device->programs.request(program), lanes, {}});
}

Pass::Pass(Runner& runner, const Work& work, const Image& out, const BlockRef& state, Ledger::Sample& sample)
    : work(work),
      out(out),
      state(state),
      runner_(runner),
      sample_(sample),
      built_(runner.find_locked(work)),
      program_(*built_.build.program.get()) {}

Grid Pass::strips(int columns, int rows, int group_width, int groups_per_unit) const {
  const int across = divide_up(columns, group_width);
  const int groups =
      runner_.context_->device->info.compute_units * (is_cpu_schedule() ? kCpuGroupsPerUnit : groups_per_unit);
  const int band = round_up(divide_up(rows, std::max(groups / across, 1)), kRows);
  return {across, divide_up(rows, band), band};
}

Grid Pass::blocks(int columns, int rows, int groups_per_unit) const {
  return strips(columns, rows, is_cpu_schedule() ? columns : group_size() * built_.lanes, groups_per_unit);
}

void Pass::launch(std::string_view name, const Grid& grid, const Image& from, const Image& to,
                  const BlockRef& scratch) {
  auto found = built_.kernels.find(name);
  if (found == built_.kernels.end()) {
    found = built_.kernels.emplace(name, program_.create_kernel(std::string(name))).first;
  }
  cl::Kernel& kernel = found->second;
  const cl::CommandQueue& queue = runner_.context_->tracks[work.track];

  WaitList waits{queue};
  runner_.context_->tracks.add_waits(work.track, waits.events);
  Arguments arguments{};
  arguments.in = from.block->before_read(waits);
  arguments.out = to.block ? to.block->before_write(waits) : nullptr;
  arguments.scratch = scratch ? scratch->before_write(waits) : nullptr;
  arguments.layouts = layouts_of(from.layout, to.layout);
  arguments.band = grid.band;
  for (size_t slot = 0; slot < work.stages.size(); ++slot) {
    const std::optional<Stage>& stage = work.stages[slot];
    if (!stage) continue;
    arguments.tables[slot] = stage->table ? stage->table->before_read(waits) : nullptr;
    arguments.values[slot] = stage->values;
  }
  arguments.set_on(kernel);

  Fence done{{runner_.context_, &queue}, {}};
  const auto group = static_cast<size_t>(group_size());
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, {grid.across * group, static_cast<size_t>(grid.down)}, {group, 1},
                             &waits.events, sample_.weight || waits.wants_event ? &done.event : nullptr);
  if (sample_.weight) sample_.launches.push_back(done.event);

  from.block->after_read(done);
  if (to.block) to.block->after_write(done);
  if (scratch) scratch->after_write(done);
  for (const std::optional<Stage>& stage : work.stages) {
    if (stage && stage->table) stage->table->after_read(done);
  }
}

void Pass::store(const Image& to) { launch("store", blocks(to.layout.width, to.layout.height, 32), work.input, to); }

BlockRef Pass::scratch(size_t index, size_t size) {
  BlockRef& block = runner_.scratch_[work.track].at(index);
  if (!block || block->size() < size) block = std::make_shared<Block>(runner_.context_, size);
  return block;
}

}  // namespace gstcl
