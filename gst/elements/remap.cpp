// clremap: docs/clremap.md, kernels/remap.cl.

#include "gst/elements/elements.h"
#include "gst/filter/operation.h"
#include "gst/lens/calibration.h"
#include "gst/lens/map.h"

namespace gstcl {
namespace {

struct Settings {
  std::string calibration;
  std::vector<double> camera_matrix, distortion;
  lens::Model model = lens::Model::radtan;
  std::vector<double> roi;
  std::vector<double> projection;
  guint border_color = 0xff000000;
};

std::vector<Property> properties() {
  using namespace property;
  return {
      text("calibration", "A calibration file: ROS camera_info YAML", &Settings::calibration),
      numbers("camera-matrix", "The camera matrix: nine numbers, row by row", &Settings::camera_matrix),
      numbers("distortion", "The distortion coefficients, in OpenCV's order", &Settings::distortion),
      choice("model", "The lens model of distortion", &Settings::model,
             enum_type("GstCLLensModel", {{"radtan", "Radial and tangential"}, {"fisheye", "Equidistant fisheye"}})),
      numbers("roi", "<x,y,width,height>: the part of the calibrated image that the stream shows", &Settings::roi),
      numbers("projection", "The output's camera matrix", &Settings::projection, kReadOnly),
      colour("border-color", "What lies outside the input, as 0xAARRGGBB", &Settings::border_color),
  };
}

// The lens library's faults are all in what the user gave.
template <class Body>
auto as_settings_error(const Body& body) {
  try {
    return body();
  } catch (const std::runtime_error& fault) {
    throw Error(GST_RESOURCE_ERROR_SETTINGS, fault.what());
  }
}

struct Source {
  std::optional<lens::Lens> lens;
  bool is_inline = false;
  std::vector<double> roi;
};

Source read_source(const Settings& settings, bool is_inline) {
  Source source{std::nullopt, is_inline, settings.roi};
  as_settings_error([&] {
    if (!is_inline && !settings.calibration.empty()) source.lens = lens::read_calibration(settings.calibration);
    if (is_inline && !(settings.camera_matrix.empty() && settings.distortion.empty())) {
      source.lens = lens::inline_lens(settings.camera_matrix, settings.distortion, settings.model);
    }
  });
  return source;
}

Source only_source(const Settings& settings) {
  const bool is_inline = !settings.camera_matrix.empty() || !settings.distortion.empty();
  if (is_inline && !settings.calibration.empty()) {
    throw Error(GST_RESOURCE_ERROR_SETTINGS, join("Two sources of a map: set calibration (", settings.calibration,
                                                  ") or camera-matrix and distortion, not both"));
  }
  return read_source(settings, is_inline);
}

// A source made into a map on the device.
struct Mapping {
  Source source;
  ContextRef context;
  int width, height;
  std::optional<Stage> stage = std::nullopt;
  std::vector<double> projection = {};
};

Mapping make_mapping(Source source, const ContextRef& context, int width, int height) {
  Mapping mapping{std::move(source), context, width, height};
  if (!mapping.source.lens) return mapping;
  const lens::Lens fitted =
      as_settings_error([&] { return lens::fit_to_stream(*mapping.source.lens, width, height, mapping.source.roi); });
  const lens::Map map = as_settings_error([&] { return lens::make_map(fitted, width, height); });
  // One pixel to a work item, so that neighbouring items read neighbouring addresses.
  mapping.stage = Stage{.slot = Slot::source,
                        .code = intern({.files = {"remap.cl"}, .defines = {}, .gpu_lanes = 1}),
                        .values = {{0, map.row_shift, map.pitch}},
                        .table = Block::holding(context, map.positions)};
  mapping.projection.assign(fitted.projection.begin(), fitted.projection.end());
  return mapping;
}

class Remap : public OperationWith<Settings> {
  void start() override { only_source(settings()); }

  void stop() override {
    const std::lock_guard change(change_mutex_);
    publish(nullptr);
    half_of_pair_.clear();
  }

  std::optional<Stage> plan(const Stream& stream) override {
    const auto fits = [&](const Mapping* mapping) {
      return mapping && mapping->width == stream.in.width && mapping->height == stream.in.height;
    };
    std::shared_ptr<const Mapping> mapping = current();
    if (!fits(mapping.get())) {
      const std::lock_guard change(change_mutex_);
      mapping = current();
      mapping = std::make_shared<const Mapping>(make_mapping(mapping ? mapping->source : only_source(settings()),
                                                             stream.context, stream.in.width, stream.in.height));
      publish(mapping);
    }
    std::optional<Stage> stage = mapping->stage;
    if (stage) stage->values.s[0] = static_cast<cl_int>(stream.format.pixel(settings().border_color));
    return stage;
  }

  void changed(const PropertyNames& names) override {
    if (names.size() == names.count("border-color")) return;
    const std::lock_guard change(change_mutex_);
    const std::shared_ptr<const Mapping> old = current();
    if (!old) return;
    for (const char* name : {"camera-matrix", "distortion"}) {
      if (names.contains(name)) half_of_pair_.insert(name);
    }
    const bool has_pair = half_of_pair_.size() == 2;
    if (has_pair) half_of_pair_.clear();
    const bool has_model = names.contains("model") && old->source.is_inline && half_of_pair_.empty();
    const Settings now = settings();
    const bool has_file = names.contains("calibration") && !(now.calibration.empty() && old->source.is_inline);

    Source source = old->source;
    if (has_pair || has_model || has_file) {
      source = read_source(now, has_pair || !has_file);
    } else if (names.contains("roi")) {
      source.roi = now.roi;
    } else {
      return;
    }
    publish(std::make_shared<const Mapping>(make_mapping(source, old->context, old->width, old->height)));
    // The source that lost is unset, or the next start would find two.
    edit([&](Settings& settings) {
      if (has_pair) settings.calibration.clear();
      if (has_file && !has_pair) settings.camera_matrix = settings.distortion = {};
    });
  }

  std::shared_ptr<const Mapping> current() {
    const std::lock_guard lock(mapping_mutex_);
    return mapping_;
  }

  void publish(std::shared_ptr<const Mapping> mapping) {
    if (mapping) edit([&](Settings& settings) { settings.projection = mapping->projection; });
    const std::lock_guard lock(mapping_mutex_);
    mapping_.swap(mapping);
  }

  std::mutex change_mutex_;     // held while a map is made, so the stream takes it only for new caps
  PropertyNames half_of_pair_;  // change_mutex_
  std::mutex mapping_mutex_;
  std::shared_ptr<const Mapping> mapping_;  // mapping_mutex_; null until there are caps
};

}  // namespace

const ElementInfo kRemap = {
    .type_name = "GstCLRemap",
    .long_name = "OpenCL remap",
    .classification = "Filter/Effect/Video",
    .description = "Undistorts and rectifies from a lens calibration",
    .input = Input::video,
    .properties = properties,
    .create = create<Remap>,
};

}  // namespace gstcl
