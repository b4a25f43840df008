// cldft: docs/cldft.md, kernels/spectrum.cl.

#include "gst/elements/elements.h"
#include "gst/elements/fourier.h"
#include "gst/filter/operation.h"

namespace gstcl {
namespace {

constexpr size_t kExtremesBytes = 12;  // as Extremes in kernels/spectrum.cl
constexpr int kGroupsPerUnit = 16;

struct Settings {};

void run(Pass& pass, const Fourier& fourier) {
  const BlockRef extremes = pass.scratch(0, kExtremesBytes);
  const Image& bins = fourier.bins;
  const Grid over_frame = pass.blocks(std::max(fourier.frame.width, 2), fourier.frame.height, kGroupsPerUnit);
  const Grid over_bins = pass.blocks(bins.layout.width, bins.layout.height, kGroupsPerUnit);
  pass.launch("take_samples", over_frame, pass.work.input, bins, extremes);
  fourier.launch(pass);
  pass.launch("find_extremes", over_bins, bins, {}, extremes);
  pass.launch("draw_spectrum", over_bins, bins, pass.out, extremes);
}

class Dft : public OperationWith<Settings> {
  Plan plan(const Stream& stream) override {
    const auto fourier = std::make_shared<const Fourier>(stream.context, Size{stream.in.width, stream.in.height});
    const Code* code = intern({.files = {"spectrum.cl"},
                               .defines = {},
                               .kernels = {"take_samples", "find_extremes", "draw_spectrum"},
                               .gpu_lanes = 1});
    return stream.plan_each_plane([&](const PixelFormat&) -> std::vector<Stage> {
      return {{.slot = Slot::sink,
               .code = code,
               .values = {{fourier->takes_complex}},
               .run = [fourier](Pass& pass) { run(pass, *fourier); },
               .takes_source = false,
               .foreign_programs = fourier->programs}};
    });
  }
};

}  // namespace

const ElementInfo kDft = {
    .type_name = "GstCLDft",
    .long_name = "OpenCL Fourier spectrum",
    .classification = "Filter/Effect/Video",
    .description = "Shows the logarithm of the magnitude of each frame's 2-D Fourier transform",
    .input = Input::grey,
    .properties = [] { return std::vector<Property>(); },
    .create = create<Dft>,
};

}  // namespace gstcl
