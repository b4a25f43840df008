// clgaussian: docs/clgaussian.md, kernels/blur.cl and wide_blur.cl.

#include <bit>
#include <numeric>

#include "gst/base/arithmetic.h"
#include "gst/elements/elements.h"
#include "gst/filter/operation.h"

namespace gstcl {
namespace {

constexpr int kMaxSigma = 100;
constexpr int kMaxOnePassRadius = 4;

struct Settings {
  double sigma = 1.2, sigma_y = 0;
  int ksize = 0;
  Border border = Border::reflect_101;
  double sharpen = 0;
};

std::vector<Property> properties() {
  using namespace property;
  return {
      number("sigma", "Standard deviation in pixels (0: from ksize)", &Settings::sigma, 0, kMaxSigma),
      number("sigma-y", "The same down the frame (0: as sigma)", &Settings::sigma_y, 0, kMaxSigma),
      number("ksize", "Odd width of the kernel (0: from sigma; 1: pass through)", &Settings::ksize, 0,
             6 * kMaxSigma + 1),
      choice("border", "What lies outside the frame", &Settings::border, border_type()),
      number("sharpen", "Above 0, the strength of an unsharp mask", &Settings::sharpen, 0, 10),
  };
}

// From the centre out, summing to 1 over both sides.
std::vector<double> exact_weights(double sigma, int ksize) {
  if (sigma == 0) {
    // cv::getGaussianKernel has tables for the small sizes.
    if (ksize <= 1) return {1};
    if (ksize == 3) return {2 / 4.0, 1 / 4.0};
    if (ksize == 5) return {6 / 16.0, 4 / 16.0, 1 / 16.0};
    if (ksize == 7) return {18 / 64.0, 14 / 64.0, 7 / 64.0, 2 / 64.0};
    if (ksize == 9) return {60 / 256.0, 51 / 256.0, 30 / 256.0, 13 / 256.0, 4 / 256.0};
    sigma = 0.15 * ksize + 0.35;
  }
  std::vector<double> weights = {1};
  const int radius = ksize ? ksize / 2 : static_cast<int>(std::ceil(3 * sigma));
  for (int i = 1; i <= radius; ++i) weights.push_back(std::exp(-0.5 * (i / sigma) * (i / sigma)));
  const double total = 2 * std::accumulate(weights.begin(), weights.end(), 0.0) - 1;
  for (double& weight : weights) weight /= total;
  return weights;
}

// As the bits of floats, without a tail too small to matter.
std::vector<cl_int> kernel_weights(double sigma, int ksize) {
  std::vector<cl_int> bits;
  for (const double weight : exact_weights(sigma, ksize)) {
    if (weight > 1e-7) bits.push_back(float_bits(weight));
  }
  return bits;
}

// As the macros of the two kernel files read them.
enum Value { kBorder, kSharpen, kRadius, kWeightsAcross = 4, kWeightsDown = kWeightsAcross + 5, kBlack = 14 };

void run_one_pass(Pass& pass) {
  const Layout& frame = pass.out.layout;
  // As RADIUS in kernels/blur.cl.
  const int radius = round_up(pass.values().s[kRadius], pass.work[Slot::output] ? 2 : 1);
  const Grid grid = pass.strips(frame.width, frame.height + radius, pass.strip_width(2 * radius), 10);
  pass.launch("blur", grid, pass.work.input, pass.out);
}

void run_two_passes(Pass& pass, int channels, int pixel_bytes) {
  const Layout& frame = pass.out.layout;
  const auto width = static_cast<size_t>(frame.width);
  Image plain = pass.work.input;
  if (pass.work[Slot::source] || pass.work[Slot::point]) {
    const size_t stride = round_up<size_t>(width * pixel_bytes, 16);
    plain = {pass.scratch(0, stride * frame.height), {{0, stride, frame.width, frame.height}}};
    pass.store(plain);
  }
  // As SUM_PITCH in kernels/wide_blur.cl, for a radius rounded up so that a sweep of sigma seldom allocates.
  const int radius = pass.values().s[kRadius];
  const size_t pitch = round_up<size_t>(width + 2 * std::bit_ceil<size_t>(std::max(radius, 32)), 16) + 16;
  const BlockRef sums = pass.scratch(1, pitch * channels * frame.height * sizeof(cl_uint));
  pass.launch("blur_down", pass.blocks(frame.width + 2 * radius, frame.height, 32), plain, {}, sums);
  const int run_width = pass.is_cpu_schedule() ? frame.width : 4 * pass.group_size();
  pass.launch("blur_across", pass.strips(frame.width, frame.height, run_width, 32), plain, pass.out, sums);
}

class Gaussian : public OperationWith<Settings> {
  void start() override { checked_settings(); }

  Plan plan(const Stream& stream) override {
    const Settings now = checked_settings();
    if (now.ksize == 1 || (now.ksize == 0 && now.sigma == 0 && now.sigma_y == 0)) return {};
    return stream.plan_each_plane(
        [&](const PixelFormat& format) { return std::vector{stage_for(stream, format, now)}; });
  }

  Stage stage_for(const Stream& stream, const PixelFormat& format, const Settings& now) {
    std::vector<cl_int> across = kernel_weights(now.sigma, now.ksize);
    std::vector<cl_int> down = kernel_weights(now.sigma_y > 0 ? now.sigma_y : now.sigma, now.ksize);
    int radius = static_cast<int>(std::max({across.size(), down.size(), size_t{2}})) - 1;

    // The program stays as the stream began. It takes smaller radii in one pass too, and larger ones in two.
    if (!program_radius_) program_radius_ = radius <= kMaxOnePassRadius ? radius : 0;
    const bool is_one_pass = radius <= *program_radius_;
    if (is_one_pass) radius = *program_radius_;
    across.resize(radius + Pass::kRows);
    down.resize(radius + Pass::kRows);

    Stage stage{.slot = Slot::sink,
                .code = intern({{"store.cl", "blur.cl", "wide_blur.cl"},
                                {{"ONE_PASS_RADIUS", *program_radius_}},
                                *program_radius_ ? std::vector<std::string>{"blur"}
                                                 : std::vector<std::string>{"blur_down", "blur_across"},
                                128,
                                1}),
                .values = {{static_cast<int>(now.border), float_bits(now.sharpen), radius}}};
    std::ranges::copy(format.pixel(0xff000000), stage.values.s + kBlack);
    if (is_one_pass) {
      std::copy_n(across.begin(), radius + 1, stage.values.s + kWeightsAcross);
      std::copy_n(down.begin(), radius + 1, stage.values.s + kWeightsDown);
      stage.run = run_one_pass;
      stage.takes_output = true;
    } else {
      down.insert(down.end(), across.begin(), across.end());
      stage.table = Block::holding(stream.context, down);
      stage.run = [channels = format.channels(), bytes = format.bytes()](Pass& pass) {
        run_two_passes(pass, channels, bytes);
      };
    }
    return stage;
  }

  void stop() override { program_radius_.reset(); }

  Settings checked_settings() const {
    const Settings now = settings();
    if (now.ksize % 2 == 0 && now.ksize > 0) {
      throw Error(GST_LIBRARY_ERROR_SETTINGS,
                  join("ksize=", now.ksize, " is even: it must be odd, or 0 to follow sigma"));
    }
    return now;
  }

  std::optional<int> program_radius_;
};

}  // namespace

const ElementInfo kGaussian = {
    .type_name = "GstCLGaussian",
    .long_name = "OpenCL Gaussian blur",
    .classification = "Filter/Effect/Video",
    .description = "Blurs or sharpens with a Gaussian kernel",
    .input = Input::video,
    .properties = properties,
    .create = create<Gaussian>,
};

}  // namespace gstcl
