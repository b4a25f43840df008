// clautogamma: docs/clautogamma.md, kernels/histogram.cl, curve.cl and tone.cl.

#include <cstring>

#include "gst/base/arithmetic.h"
#include "gst/base/owned.h"
#include "gst/base/workers.h"
#include "gst/elements/elements.h"
#include "gst/filter/operation.h"

namespace gstcl {
namespace {

enum class Mode { stretch, gamma, both, fixed, srgb };

struct Settings {
  Mode mode = Mode::both;
  double gamma = 2.2;
  double percentile = 5, margin = 30, max_gain = 4;
  double target = 0.5, max_gamma = 2.5;
  bool linked = true;
  double smoothing = 0;
  int sample_step = 1;
  bool post_messages = false;
};

std::vector<Property> properties() {
  using namespace property;
  return {
      choice("mode", "How the curve is found", &Settings::mode,
             enum_type("GstCLAutoGammaMode", {{"stretch", "Stretch the range between the percentiles"},
                                              {"gamma", "Bring the mean to the target"},
                                              {"both", "Stretch, then gamma"},
                                              {"fixed", "The gamma property, whatever the scene"},
                                              {"srgb", "The sRGB curve, whatever the scene"}})),
      number("gamma", "Gamma for mode=fixed", &Settings::gamma, 0.01, 100),
      number("percentile", "Percent of the samples left out at each end", &Settings::percentile, 0, 50),
      number("margin", "Most levels by which the range widens on each side", &Settings::margin, 0, 255),
      number("max-gain", "Most gain that the stretch applies", &Settings::max_gain, 1, 255),
      number("target", "Mean brightness to reach", &Settings::target, 0.01, 0.99),
      number("max-gamma", "Limit on the exponent and on its inverse", &Settings::max_gamma, 1, 10),
      flag("linked", "One curve for all colours, which keeps greys grey", &Settings::linked),
      number("smoothing", "Weight of the past in the curve", &Settings::smoothing, 0, 1),
      number("sample-step", "Take statistics from every n-th row and column", &Settings::sample_step, 1, raw::kMaxSide),
      flag("post-messages", "Post lo, hi and e for each frame", &Settings::post_messages),
  };
}

// As Curves in kernels/curve.cl.
struct ToneCurves {
  std::array<uint8_t, 768> levels;
  std::array<int, 3> low, high;
  int exponent;
};

// Totals in kernels/histogram.cl.
constexpr size_t kTotalsWords = 2 * 768 + 1;
constexpr size_t kSmoothingValue = 9;

ToneCurves fixed_curves(const Settings& settings) {
  const bool is_srgb = settings.mode == Mode::srgb;
  const double exponent = 1 / (is_srgb ? 2.4 : settings.gamma);
  ToneCurves curves{{}, {0, 0, 0}, {255, 255, 255}, fixed_point(exponent, 16)};
  for (size_t i = 0; i < curves.levels.size(); ++i) {
    const double linear = static_cast<double>(i % 256) / 255, power = std::pow(linear, exponent);
    const double srgb = linear <= 0.0031308 ? 12.92 * linear : 1.055 * power - 0.055;
    curves.levels[i] = std::lround(255 * (is_srgb ? srgb : power));
  }
  return curves;
}

Stage histogram_stage(const Stream& stream, const Settings& settings) {
  const int step = settings.sample_step;
  const int samples = divide_up(stream.in.width, step) * divide_up(stream.in.height, step);
  const double pooled = static_cast<double>(samples) * (settings.linked ? stream.planes[0].colours() : 1);
  const auto rank = static_cast<cl_int>(std::max(1.0, std::ceil(pooled * settings.percentile / 100)));
  const double max_gamma = settings.mode == Mode::stretch ? 1 : settings.max_gamma;
  return {
      .slot = Slot::sink,
      .code = intern(
          {{"fixed_math.cl", "curve.cl", "histogram.cl"}, stream.planes[0].colour_order_defines(), {"histogram"}, 256}),
      .values = {{step, samples, rank, settings.linked,
                  fixed_point(settings.mode == Mode::gamma ? 0 : settings.margin, 16),
                  fixed_point(settings.max_gain, 16), fixed_point(std::log2(settings.target), 24),
                  fixed_point(1 / max_gamma, 16), fixed_point(max_gamma, 16), fixed_point(settings.smoothing, 16)}},
      .run = [](Pass& pass) {
        const Image& in = pass.work.input;
        pass.launch("histogram", pass.blocks(in.layout.width, in.layout.height, 4), in, pass.out, pass.state);
      }};
}

void add_levels(GstStructure* fields, const char* name, const std::array<int, 3>& by_colour,
                const PixelFormat& format) {
  GValue array = G_VALUE_INIT;
  g_value_init(&array, GST_TYPE_ARRAY);
  for (int component = 0; component < format.colours(); ++component) {
    GValue level = G_VALUE_INIT;
    g_value_set_int(g_value_init(&level, G_TYPE_INT), by_colour[format.channel_of(component) - format.first_colour()]);
    gst_value_array_append_and_take_value(&array, &level);
  }
  gst_structure_take_value(fields, name, &array);
}

void post_curves(GstElement* element, Block& block, const PixelFormat& format, GstClockTime timestamp) {
  ToneCurves curves;
  std::memcpy(&curves, block.read_on_host(), sizeof curves);
  GstStructure* fields = gst_structure_new(
      "clautogamma", "timestamp", G_TYPE_UINT64, timestamp,                                              //
      "lo", G_TYPE_INT, *std::min_element(curves.low.begin(), curves.low.begin() + format.colours()),    //
      "hi", G_TYPE_INT, *std::max_element(curves.high.begin(), curves.high.begin() + format.colours()),  //
      "e", G_TYPE_DOUBLE, std::ldexp(curves.exponent, -16), nullptr);
  add_levels(fields, "channel-lo", curves.low, format);
  add_levels(fields, "channel-hi", curves.high, format);
  gst_element_post_message(element, gst_message_new_element(GST_OBJECT(element), fields));
}

class AutoGamma : public OperationWith<Settings> {
  Plan plan(const Stream& stream) override {
    return stream.plan_each_plane([&](const PixelFormat& format) {
      return format.is_chroma() ? std::vector<Stage>() : std::vector{tone_stage(stream)};
    });
  }

  Stage tone_stage(const Stream& stream) {
    const Settings now = settings();
    posted_format_ = now.post_messages ? std::optional(stream.planes[0]) : std::nullopt;
    Stage stage{.slot = Slot::point, .code = intern({{"tone.cl"}, stream.planes[0].colour_defines()})};
    stage.varies_by_frame = true;
    if (now.mode == Mode::fixed || now.mode == Mode::srgb) {
      stage.findings = Block::holding(stream.context, std::vector{fixed_curves(now)});
      has_past_ = false;
      return stage;
    }
    stage.survey = std::make_shared<const Stage>(histogram_stage(stream, now));
    if (!curves_) {
      for (BlockRef& totals : totals_) totals = Block::holding(stream.context, std::vector<uint32_t>(kTotalsWords));
      curves_ = std::make_shared<BlockPool>(stream.context, sizeof(ToneCurves));
    }
    return stage;
  }

  void fit_to_frame(Stage& stage, const Work& input, Runner& runner, GstBuffer* frame) override {
    if (stage.survey) {
      Stage histogram = *stage.survey;
      histogram.meter = stage.meter;
      if (!std::exchange(has_past_, true)) histogram.values.s[kSmoothingValue] = 0;
      // Frames on different tracks depend on each other only through the past.
      if (histogram.values.s[kSmoothingValue] == 0) latest_totals_ = input.track;
      stage.findings = curves_->acquire_for_track(input.track);
      runner.survey(input.with(std::make_shared<const Stage>(histogram)), stage.findings, totals_[latest_totals_]);
    }
    if (!posted_format_) return;
    stage.findings->start_download();
    last_message_ = poster_.run([element = element, block = stage.findings, format = *posted_format_,
                                 timestamp = GST_BUFFER_PTS(frame)]() mutable {
      // A device that fails is reported by the stream.
      post_curves(element, *std::exchange(block, nullptr), format, timestamp);
    });
  }

  void forget_past() override { has_past_ = false; }

  void drain() override {
    if (last_message_.valid()) last_message_.wait();
  }

  void stop() override {
    drain();
    totals_ = {};
    curves_.reset();
  }

  std::array<BlockRef, Tracks::kMost> totals_;
  int latest_totals_ = 0;
  std::shared_ptr<BlockPool> curves_;
  bool has_past_ = false;
  std::optional<PixelFormat> posted_format_;  // while messages are wanted
  // The stream does not wait for the device, so another thread does.
  Workers poster_{1};
  std::future<void> last_message_;
};

}  // namespace

const ElementInfo kAutoGamma = {
    .type_name = "GstCLAutoGamma",
    .long_name = "OpenCL automatic gamma",
    .classification = "Filter/Effect/Video",
    .description = "Stretches contrast and corrects brightness from each frame's histogram",
    .input = Input::video,
    .properties = properties,
    .create = create<AutoGamma>,
};

}  // namespace gstcl
