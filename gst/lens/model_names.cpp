#include "gst/lens/model_names.h"

#include <map>

#include "gst/base/fault.h"
#include "gst/lens/yaml.h"

namespace gstcl::lens {
namespace {

// By plain name. Some say nothing about the distortion.
using Names = std::map<std::string_view, std::optional<Model>>;

std::optional<Model> model_of(const Entry& entry, const Names& names) {
  if (!entry) return std::nullopt;
  const auto found = names.find(plain_name(entry.value.Scalar()));
  if (found == names.end()) {
    throw UnknownModel(entry.key + " \"" + excerpt(entry.value.Scalar()) +
                       "\" is unknown; the models are plumb_bob, rational_polynomial, radtan, equidistant and fisheye");
  }
  return found->second;
}

}  // namespace

std::optional<Model> named_model(const YAML::Node& camera) {
  using enum Model;
  const Names models = {{"plumbbob", radtan},      {"rationalpolynomial", radtan},
                        {"radtan", radtan},        {"radialtangential", radtan},
                        {"brownconrady", radtan},  {"pinholeradtan", radtan},
                        {"equidistant", fisheye},  {"equi", fisheye},
                        {"fisheye", fisheye},      {"kannalabrandt", fisheye},
                        {"pinholeequi", fisheye},  {"none", radtan},
                        {"pinhole", std::nullopt}, {"", std::nullopt}};
  const Names flags = {{"0", radtan}, {"false", radtan}, {"1", fisheye}, {"true", fisheye}};

  // OpenCV's omnidirectional calibration names no model, and its other keys would pass for radtan.
  if (find(camera, {"xi"})) throw UnknownModel("xi belongs to the omnidirectional model, which is unknown");

  std::optional<Model> model;
  std::string naming;
  for (const auto& [key, names] :
       {std::pair("camera_model", &models), {"distortion_model", &models}, {"fisheye_model", &flags}}) {
    const Entry entry = find(camera, {key});
    const std::optional<Model> named = model_of(entry, *names);
    if (!named) continue;
    const std::string said = entry.key + " \"" + excerpt(entry.value.Scalar()) + '"';
    if (model && model != named) fail(said, " contradicts ", naming);
    model = named;
    naming = said;
  }
  return model;
}

}  // namespace gstcl::lens
