#include "examples/support/pipeline.h"

#include "gst/base/error.h"

namespace gstcl {

void throw_if(GError* error) {
  if (const Owned<GError> owned{error}) throw std::runtime_error(owned->message);
}

Pipeline::Pipeline(const std::string& description) {
  GError* error = nullptr;
  GstElement* parsed = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  throw_if(error);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
}

Pipeline::~Pipeline() {
  if (pipeline_) gst_element_set_state(get(), GST_STATE_NULL);
}

Owned<GstElement> Pipeline::element(const char* name) const {
  return Owned<GstElement>(gst_bin_get_by_name(GST_BIN(get()), name));
}

void Pipeline::set(const char* element_name, const char* property, const std::string& value) const {
  const Owned<GstElement> target = element(element_name);
  GParamSpec* spec = g_object_class_find_property(G_OBJECT_GET_CLASS(target.get()), property);
  if (spec->value_type == G_TYPE_STRING) return g_object_set(target.get(), property, value.c_str(), nullptr);
  GValue parsed = G_VALUE_INIT;
  g_value_init(&parsed, spec->value_type);
  if (!gst_value_deserialize(&parsed, value.c_str()) || g_param_value_validate(spec, &parsed)) {
    throw std::runtime_error(join("The ", property, " cannot be ", value));
  }
  g_object_set_property(G_OBJECT(target.get()), property, &parsed);
  g_value_unset(&parsed);
}

void Pipeline::set_state(GstState state) const {
  if (gst_element_set_state(get(), state) == GST_STATE_CHANGE_FAILURE) fail("The pipeline did not start");
}

void Pipeline::watch_bus(GstClockTime timeout, GstMessageType until) const {
  const Owned<GstBus> bus(gst_element_get_bus(get()));
  const Owned<GstMessage> message(
      gst_bus_timed_pop_filtered(bus.get(), timeout, static_cast<GstMessageType>(until | GST_MESSAGE_ERROR)));
  if (!message || GST_MESSAGE_TYPE(message.get()) != GST_MESSAGE_ERROR) return;
  GError* error = nullptr;
  gst_message_parse_error(message.get(), &error, nullptr);
  throw_if(error);
}

void Pipeline::wait_for(GstMessageType type) const { watch_bus(GST_CLOCK_TIME_NONE, type); }

void Pipeline::fail(const std::string& symptom) const {
  watch_bus(0, GST_MESSAGE_ERROR);
  throw std::runtime_error(symptom);
}

Owned<GstSample> Pipeline::first_sample() const {
  set_state(GST_STATE_PAUSED);
  wait_for(GST_MESSAGE_ASYNC_DONE);
  GstSample* sample = nullptr;
  g_object_get(element("sink").get(), "last-sample", &sample, nullptr);
  if (!sample) fail("The stream holds no frame");
  return Owned<GstSample>(sample);
}

std::string Pipeline::device_name() const {
  for (const GList* child = GST_BIN_CHILDREN(get()); child; child = child->next) {
    if (!g_object_class_find_property(G_OBJECT_GET_CLASS(child->data), "stats")) continue;
    GstStructure* stats = nullptr;
    g_object_get(child->data, "stats", &stats, nullptr);
    const Owned<GstStructure> owned(stats);
    if (const char* device = gst_structure_get_string(stats, "device")) return device;
  }
  fail("No element has a device");
}

}  // namespace gstcl
