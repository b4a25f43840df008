#include "gst/elements/resample.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "gst/base/arithmetic.h"
#include "gst/filter/pass.h"

namespace gstcl {
namespace {

constexpr int kWidestRun = 16;
constexpr double kNegligible = 1e-9;

// Where COLUMNS lies among the values.
constexpr int kColumnsValue = 5;

double radius_of(Scaling scaling) { return scaling == Scaling::lanczos ? 3 : scaling == Scaling::cubic ? 2 : 1; }

double weight_at(Scaling scaling, double distance) {
  const double d = std::abs(distance);
  if (scaling == Scaling::linear) return 1 - d;
  if (scaling == Scaling::cubic) return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
  const double angle = std::numbers::pi * d;
  return d < kNegligible ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

struct Taps {
  int first;
  std::vector<double> weights;
};

// The filter around `centre`, `stretch` times as wide as usual. The ends of `window` stand for what lies beyond.
Taps taps_around(Scaling scaling, double centre, double stretch, Span window) {
  const auto inside = [&](int i) { return std::clamp(i, window.start, window.start + window.length - 1); };
  if (scaling == Scaling::nearest) return {inside(static_cast<int>(std::floor(centre + 0.5 + kNegligible))), {1}};
  const double reach = radius_of(scaling) * stretch - kNegligible;
  const auto low = static_cast<int>(std::ceil(centre - reach)), high = static_cast<int>(std::floor(centre + reach));
  Taps taps{inside(low), std::vector<double>(inside(high) - inside(low) + 1)};
  for (int i = low; i <= high; ++i) taps.weights[inside(i) - taps.first] += weight_at(scaling, (i - centre) / stretch);
  const double total = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0);
  for (double& share : taps.weights) share /= total;
  return taps;
}

// Along one axis, sample i of a plane lies at pixel origin + i * step of its frame.
struct Sampling {
  Sampling(const PixelFormat& plane, size_t axis)
      : step(plane.is_chroma() ? 2 : 1), origin(plane.is_chroma() ? plane.chroma_origin().at(axis) : 0) {}

  [[nodiscard]] Span covering(Span pixels) const {
    return {pixels.start / step, divide_up(pixels.start + pixels.length, step) - pixels.start / step};
  }

  int step;
  double origin;
};

// One axis of one plane, laid out as the kernels read it.
struct AxisTable {
  AxisTable(const Axis& axis, Scaling scaling, Sampling in, Sampling out, int out_pixels)
      : window(in.covering(axis.from)),
        picture(out.covering(axis.to)),
        pitch(round_up(divide_up(out_pixels, out.step), kWidestRun)) {
    const double ratio = static_cast<double>(axis.from.length) / axis.to.length;
    std::vector<Taps> outputs;
    for (int i = picture.start; i < picture.start + picture.length; ++i) {
      const double along = (out.origin + i * out.step + 0.5 - axis.to.start) * ratio;
      const double pixel = axis.from.start + (axis.is_reversed ? axis.from.length - along : along) - 0.5;
      const double centre = (pixel - in.origin) / in.step;
      const bool is_copy = ratio == 1 && centre == std::floor(centre);
      outputs.push_back(taps_around(is_copy ? Scaling::nearest : scaling, centre, std::max(ratio, 1.0), window));
      taps = std::max(taps, static_cast<int>(outputs.back().weights.size()));
    }
    words.assign(pitch, window.start);
    words.resize(static_cast<size_t>(taps + 1) * pitch);
    for (int i = 0; i < picture.length; ++i) {
      const size_t column = picture.start + i;
      words[column] = std::min(outputs[i].first, window.start + window.length - taps);
      size_t row = 1 + outputs[i].first - words[column];
      for (const double weight : outputs[i].weights) words[row++ * pitch + column] = float_bits(weight);
    }
  }

  Span window, picture;
  int pitch, taps = 1;
  std::vector<cl_int> words;
};

void resample(Pass& pass, const Image& to, int channels) {
  const int columns = pass.values().s[kColumnsValue], width = to.layout.width, height = to.layout.height;
  const size_t sums_bytes = sizeof(cl_float4) * channels * columns;
  const Grid grid = pass.blocks(width, height, 32);
  if (pass.is_cpu_schedule()) {
    pass.launch("resample", grid, pass.work.input, to, pass.scratch(1, sums_bytes * grid.down));
    return;
  }
  const BlockRef sums = pass.scratch(1, sums_bytes * divide_up(height, Pass::kRows));
  pass.launch("resample_down", pass.blocks(columns, height, 32), pass.work.input, {nullptr, to.layout}, sums);
  pass.launch("resample_across", grid, pass.work.input, to, sums);
}

void resample_and_transpose(Pass& pass, int channels, int pixel_bytes) {
  const Layout& frame = pass.out.layout;
  const size_t stride = round_up<size_t>(static_cast<size_t>(frame.height) * pixel_bytes, 16);
  const Image upright = {pass.scratch(0, stride * frame.width), {{0, stride, frame.height, frame.width}}};
  resample(pass, upright, channels);
  pass.launch("transpose", pass.blocks(frame.width, frame.height, 32), upright, pass.out);
}

Stage plane_stage(const ContextRef& context, const Geometry& geometry, const PixelFormat& in, const PixelFormat& out,
                  Size out_size) {
  const bool turns = geometry.is_transposed;
  AxisTable across(geometry.across, geometry.scaling, {in, 0}, {out, turns ? 1U : 0U},
                   turns ? out_size.height : out_size.width);
  const AxisTable down(geometry.down, geometry.scaling, {in, 1}, {out, turns ? 0U : 1U},
                       turns ? out_size.width : out_size.height);
  const int first_column = across.window.start / kWidestRun * kWidestRun;
  const int columns = round_up(across.window.start + across.window.length, kWidestRun) - first_column;
  for (int i = 0; i < across.pitch; ++i) across.words[i] -= first_column;
  across.words.insert(across.words.end(), down.words.begin(), down.words.end());

  const auto [border_low, border_high] = out.pixel(geometry.border_colour);
  const Span picture_x = across.picture, picture_y = down.picture;
  return {.slot = Slot::sink,
          .code = intern({{"resample.cl"},
                          {},
                          context->cpu_schedule ? std::vector<std::string>{"resample"}
                                                : std::vector<std::string>{"resample_down", "resample_across"}}),
          .values = {{across.taps, down.taps, across.pitch, down.pitch, first_column, columns, border_low, border_high,
                      picture_x.start, picture_y.start, picture_x.start + picture_x.length,
                      picture_y.start + picture_y.length}},
          .table = Block::holding(context, across.words),
          .run =
              [turns, channels = out.channels(), bytes = out.bytes()](Pass& pass) {
                turns ? resample_and_transpose(pass, channels, bytes) : resample(pass, pass.out, channels);
              },
          .takes_source = false};
}

}  // namespace

Step resample_step(const ContextRef& context, const Geometry& geometry, const GstVideoInfo& in,
                   const GstVideoInfo& out) {
  Step step{.parts = {}, .result = out};
  const std::vector<PixelFormat> from = planes_of(in), to = planes_of(out);
  for (size_t i = 0; i < to.size(); ++i) {
    step.parts.emplace_back(to[i].code(),
                            std::vector{plane_stage(context, geometry, from[i], to[i], {out.width, out.height})});
  }
  return step;
}

}  // namespace gstcl
