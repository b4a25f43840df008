// cldft: docs/cldft.md, kernels/spectrum.cl.

#include "gst/elements/elements.h"
#include "gst/elements/fourier.h"
#include "gst/filter/operation.h"

namespace gstcl {
namespace {

constexpr size_t kExtremesBytes = 16;  // as Extremes in kernels/spectrum.cl
constexpr int kGroupsPerUnit = 16;

enum class Precision { automatic, floats, doubles };

struct Settings {
  Precision precision = Precision::automatic;
};

std::vector<Property> properties() {
  using namespace property;
  return {choice("precision", "Of the transform", &Settings::precision,
                 enum_type("GstCLDftPrecision", {{"auto", "Double where the device has it"},
                                                 {"single", "32 bits: enough for a camera's pictures"},
                                                 {"double", "64 bits: for drawn patterns too"}}))};
}

// With floats, the small bins of a drawn pattern are mostly rounding error.
bool takes_doubles(Precision precision, const Context& context) {
  const DeviceInfo& device = context.device->info;
  const bool has_doubles = device.handle.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_fp64") != std::string::npos;
  if (precision == Precision::automatic) return has_doubles;
  if (precision == Precision::doubles && !has_doubles)
    throw Error(GST_LIBRARY_ERROR_SETTINGS, join("precision=double needs cl_khr_fp64, which ", device.name, " lacks"));
  return precision == Precision::doubles;
}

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
    const bool is_double = takes_doubles(settings().precision, *stream.context);
    // One for each track, so that neither waits for the other's buffer. They share their programs.
    const auto fouriers = std::make_shared<std::deque<Fourier>>();
    for (int track = 0; track < stream.context->tracks.count(); ++track)
      fouriers->emplace_back(stream.context, Size{stream.in.width, stream.in.height},
                             is_double ? sizeof(cl_double) : sizeof(cl_float));
    const Code* code = intern({.files = {"spectrum.cl"},
                               .defines = {{"IS_DOUBLE", is_double}},
                               .kernels = {"take_samples", "find_extremes", "draw_spectrum"},
                               .gpu_lanes = 1});
    return stream.plan_each_plane([&](const PixelFormat&) -> std::vector<Stage> {
      return {{.slot = Slot::sink,
               .code = code,
               .values = {{fouriers->front().takes_complex}},
               .run = [fouriers](Pass& pass) { run(pass, fouriers->at(pass.work.track)); },
               .takes_source = false,
               .foreign_programs = fouriers->front().programs}};
    });
  }
};

const ElementInfo kDft = {
    .type_name = "GstCLDft",
    .long_name = "OpenCL Fourier spectrum",
    .classification = "Filter/Effect/Video",
    .description = "Shows the logarithm of the magnitude of each frame's 2-D Fourier transform",
    .input = Input::grey,
    .properties = properties,
    .create = create<Dft>,
};

const Registration kRegistration("cldft", [] { return register_filter(kDft); });

}  // namespace
}  // namespace gstcl
