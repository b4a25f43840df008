#include "tests/check/support/pipeline.h"

#include "tests/check/support/check.h"

namespace gstcl::test {

Pipeline::Pipeline(const std::string& launch_line) {
  GError* error = nullptr;
  GstElement* parsed = gst_parse_launch_full(launch_line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  const Owned<GError> fault(error);
  CHECK(!fault, fault->message, " in ", launch_line);
  pipeline_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
  bus_.reset(gst_element_get_bus(parsed));
  // Else the messages posted while it stops would be lost.
  gst_pipeline_set_auto_flush_bus(GST_PIPELINE(parsed), FALSE);
}

Pipeline::~Pipeline() {
  gst_element_set_state(get(), GST_STATE_NULL);
  gst_bus_set_flushing(bus_.get(), TRUE);  // messages hold references to their sources
}

void Pipeline::probe(const std::string& name, std::function<void(GstBuffer*&)> look) {
  using Look = decltype(look);
  const auto call = [](GstPad*, GstPadProbeInfo* info, gpointer function) {
    GstBuffer* buffer = gst_pad_probe_info_get_buffer(info);
    (*static_cast<Look*>(function))(buffer);
    GST_PAD_PROBE_INFO_DATA(info) = buffer;
    return GST_PAD_PROBE_OK;
  };
  gst_pad_add_probe(pad_of(element(name), "sink"), GST_PAD_PROBE_TYPE_BUFFER, call, new Look(std::move(look)),
                    [](gpointer function) { delete static_cast<Look*>(function); });
}

Buffers& Pipeline::collect(const std::string& name) {
  Buffers& buffers = collected_.emplace_back();
  probe(name, [&buffers](GstBuffer* buffer) { buffers.emplace_back(gst_buffer_ref(buffer)); });
  return buffers;
}

bool Pipeline::set_state(GstState state) {
  const size_t errors_before = messages().errors.size();
  GstStateChangeReturn result = gst_element_set_state(get(), state);
  // An error in a streaming thread leaves the change pending for ever.
  while (result == GST_STATE_CHANGE_ASYNC && messages().errors.size() == errors_before) {
    result = gst_element_get_state(get(), nullptr, nullptr, 20 * GST_MSECOND);
  }
  return result != GST_STATE_CHANGE_FAILURE && messages().errors.size() == errors_before;
}

const Messages& Pipeline::play() {
  messages_.drain(bus_.get());
  messages_.eos = false;
  if (gst_element_set_state(get(), GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE) {
    messages_.wait_for(bus_.get(), GST_MESSAGE_EOS);
  }
  return messages();
}

const Messages& Pipeline::run() {
  play();
  set_state(GST_STATE_NULL);
  return messages();
}

const Messages& Pipeline::messages() {
  messages_.drain(bus_.get());
  return messages_;
}

}  // namespace gstcl::test
