// clbayer2rgb: docs/clbayer2rgb.md, kernels/bayer.cl.

#include "gst/base/arithmetic.h"
#include "gst/elements/elements.h"
#include "gst/filter/caps.h"
#include "gst/filter/operation.h"

namespace gstcl {
namespace {

enum class Method { bilinear, malvar };

struct Settings {
  Method method = Method::malvar;
  int stride = 0;
};

std::vector<Property> properties() {
  using namespace property;
  return {
      choice("method", "How the missing colours are found", &Settings::method,
             enum_type("GstCLBayerMethod", {{"bilinear", "Bilinear, 3x3"}, {"malvar", "Malvar-He-Cutler, 5x5"}})),
      number("stride", "Bytes per input row (0: from the buffer)", &Settings::stride, 0, G_MAXINT),
  };
}

class BayerToRgb : public OperationWith<Settings> {
  Plan plan(const Stream& stream) override {
    const raw::Format& bayer = stream.sensor.value();
    Defines defines = stream.planes[0].colour_order_defines();
    defines.insert(defines.end(), {{"SAMPLE_BYTES", bayer.stored_bits / 8},
                                   {"RED_X", bayer.red_x},
                                   {"RED_Y", bayer.red_y},
                                   {"MALVAR", settings().method == Method::malvar}});
    const int white = (1 << bayer.depth) - 1;
    return {{{Part(stream.planes[0].code(), {Stage{.slot = Slot::source,
                                                   .code = intern({{"bayer.cl"}, defines}),
                                                   .values = {{white, fixed_point(255.0 / white, 20)}},
                                                   .needs_whole_blocks = true,
                                                   .is_cheap = true}})}}};
  }

  [[nodiscard]] std::vector<FormatNames> preferred_formats(GstCaps*) const override { return {rgb_formats()}; }
  [[nodiscard]] size_t input_stride() const override { return settings().stride; }
};

}  // namespace

const ElementInfo kBayerToRgb = {
    .type_name = "GstCLBayerToRgb",
    .long_name = "OpenCL Bayer to RGB",
    .classification = "Filter/Converter/Video",
    .description = "Demosaics raw sensor frames",
    .input = Input::bayer,
    .properties = properties,
    .create = create<BayerToRgb>,
};

}  // namespace gstcl
