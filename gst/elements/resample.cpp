#include "gst/elements/resample.h"

#include <algorithm>
#include <bit>

#include "gst/base/arithmetic.h"
#include "gst/filter/pass.h"

namespace gstcl {
namespace {

// The sums of a strip should leave room for its pixels in the first-level cache.
constexpr int kCpuStripSums = 1024;
// Enough upright rows for a turn to write whole cache lines.
constexpr int kCpuTurnBand = 64;
// As in kernels/resample_gpu.cl and pick.cl.
constexpr int kLocalColumns = 124, kSquaresAcross = 8;
constexpr int kWidestGpuStrip = 256;
// Where STRIP and SPAN of kernels/resample.cl lie among the values.
constexpr int kStripValue = 12, kSpanValue = 13;

Sampling sampling_of(const PixelFormat& plane, size_t axis) {
  return plane.is_chroma() ? Sampling{2, plane.chroma_origin().at(axis)} : Sampling{1, 0};
}

// The most outputs, in multiples of `step` and at most `limit`, that read no more than `columns`. It may be 0.
int widest_strip(const AxisTable& across, int columns, int step, int limit) {
  int strip = 0;
  for (int more = static_cast<int>(std::bit_floor<unsigned>(limit)); more >= step; more /= 2) {
    if (strip + more <= limit && across.span_of(strip + more) <= columns) strip += more;
  }
  return strip;
}

void pick(Pass& pass, Size upright) {
  pass.launch("pick", pass.blocks(upright.width, upright.height, 32), pass.work.input, pass.out);
}

void pick_and_transpose(Pass& pass, Size upright) {
  const Size tile = pass.is_cpu_schedule()
                        ? Size{upright.width, kCpuTurnBand}
                        : Size{kGpuRun * kSquaresAcross, kGpuRun * pass.group_size() / kSquaresAcross};
  const Grid grid = {divide_up(upright.width, tile.width), divide_up(upright.height, tile.height), tile.height};
  pass.launch("pick", grid, pass.work.input, pass.out);
}

void resample_on_cpu(Pass& pass, Size upright, int channels) {
  const Grid grid = pass.blocks(upright.width, upright.height, 0);
  const BlockRef sums = pass.scratch(0, sizeof(cl_float4) * channels * pass.values().s[kSpanValue] * grid.down);
  pass.launch("resample", grid, pass.work.input, pass.out, sums);
}

void resample_on_gpu(Pass& pass, Size upright, int channels) {
  const int local_rows = channels < 3 ? 32 / channels : 8;  // as LOCAL_ROWS in kernels/resample_gpu.cl
  const Grid grid = pass.strips(upright.width, upright.height, pass.values().s[kStripValue], 8);
  pass.launch("resample", grid.with_band_at_most(local_rows, upright.height), pass.work.input, pass.out);
}

Stage plane_stage(const ContextRef& context, const Resampling& resampling, const PixelFormat& in,
                  const PixelFormat& out, Size out_size) {
  const auto& [geometry, scaling, border_colour] = resampling;
  const bool turns = geometry.is_transposed;
  const AxisTable across(geometry.across, scaling, sampling_of(in, 0), sampling_of(out, turns ? 1 : 0),
                         turns ? out_size.height : out_size.width);
  const AxisTable down(geometry.down, scaling, sampling_of(in, 1), sampling_of(out, turns ? 0 : 1),
                       turns ? out_size.width : out_size.height);
  std::vector<int32_t> words = across.words;
  words.insert(words.end(), down.words.begin(), down.words.end());

  const Size upright = {across.outputs, down.outputs};
  const bool has_borders = across.picture.length < upright.width || down.picture.length < upright.height;
  const auto [border_low, border_high] = out.pixel(border_colour);
  Stage stage = {
      .slot = Slot::sink,
      .code = nullptr,
      .values = {{across.taps, down.taps, across.pitch, down.pitch, across.longest_step(), has_borders, border_low,
                  border_high, across.picture.start, down.picture.start, across.picture.end(), down.picture.end()}},
      .table = Block::holding(context, words),
      .takes_source = false};

  const Defines defines = {{"TRANSPOSES", turns}};
  const int channels = out.channels();
  if (across.taps == 1 && down.taps == 1) {
    stage.code = intern({{"runs.cl", "placing.cl", "pick.cl"}, defines, {"pick"}});
    stage.run = [=](Pass& pass) { turns ? pick_and_transpose(pass, upright) : pick(pass, upright); };
  } else if (context->cpu_schedule) {
    const int strip = std::max(widest_strip(across, kCpuStripSums / channels, kCpuRun, across.pitch), kCpuRun);
    stage.values.s[kStripValue] = strip;
    // A strip's reads start and end with whole runs.
    stage.values.s[kSpanValue] = round_up(across.span_of(strip), kCpuRun) + kCpuRun;
    stage.code = intern({{"runs.cl", "placing.cl", "resample.cl", "resample_cpu.cl"}, defines, {"resample"}});
    stage.run = [=](Pass& pass) { resample_on_cpu(pass, upright, channels); };
  } else {
    // A strip's reads start with a whole run.
    const int strip = std::max(widest_strip(across, kLocalColumns - kGpuRun, 1, kWidestGpuStrip), 1);
    stage.values.s[kStripValue] = strip < 2 * kGpuRun ? strip : strip / kGpuRun * kGpuRun;
    stage.code = intern({{"runs.cl", "placing.cl", "resample.cl", "resample_gpu.cl"}, defines, {"resample"}});
    stage.run = [=](Pass& pass) { resample_on_gpu(pass, upright, channels); };
  }
  return stage;
}

}  // namespace

Step resample_step(const ContextRef& context, const Resampling& resampling, const GstVideoInfo& in,
                   const GstVideoInfo& out) {
  Step step{.parts = {}, .result = out};
  const std::vector<PixelFormat> from = planes_of(in), to = planes_of(out);
  for (size_t i = 0; i < to.size(); ++i) {
    step.parts.emplace_back(to[i].code(),
                            std::vector{plane_stage(context, resampling, from[i], to[i], {out.width, out.height})});
  }
  return step;
}

}  // namespace gstcl
