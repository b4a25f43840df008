#include "tests/check/support/harness.h"

#include "tests/check/support/check.h"

namespace gstcl::test {

Harness::Harness(const std::string& chain) {
  GError* error = nullptr;
  GstElement* parsed =
      gst_parse_bin_from_description_full(chain.c_str(), TRUE, nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  const Owned<GError> fault(error);
  CHECK(!fault, fault->message, " in ", chain);
  bin_.reset(GST_ELEMENT(gst_object_ref_sink(parsed)));
  gst_element_set_bus(parsed, bus_.get());
  // GstHarness would abort without the element's own explanation.
  if (gst_element_set_state(parsed, GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE) {
    gst_element_set_state(parsed, GST_STATE_NULL);
    messages().check_clean();
  }
  harness_ = gst_harness_new_with_element(parsed, "sink", "src");
  gst_harness_set_live(harness_, FALSE);
}

Harness::~Harness() {
  gst_harness_teardown(harness_);
  gst_element_set_state(bin_.get(), GST_STATE_NULL);
  gst_bus_set_flushing(bus_.get(), TRUE);  // messages hold references to their sources
}

void Harness::set_input_caps(const std::string& caps) { gst_harness_set_src_caps_str(harness_, caps.c_str()); }

void Harness::set_output_caps(const std::string& caps) { gst_harness_set_sink_caps_str(harness_, caps.c_str()); }

Owned<GstCaps> Harness::output_caps() const {
  Owned<GstCaps> caps(gst_pad_get_current_caps(harness_->sinkpad));
  CHECK(caps);
  return caps;
}

GstFlowReturn Harness::push(Owned<GstBuffer> buffer) { return gst_harness_push(harness_, buffer.release()); }

Owned<GstBuffer> Harness::pull() {
  Owned<GstBuffer> buffer(gst_harness_pull(harness_));
  CHECK(buffer, "nothing came out");
  return buffer;
}

Owned<GstBuffer> Harness::process(Owned<GstBuffer> buffer) {
  const GstFlowReturn flow = push(std::move(buffer));
  CHECK(messages().errors.empty(), messages_.errors[0]);
  CHECK(flow == GST_FLOW_OK, gst_flow_get_name(flow));
  return pull();
}

void Harness::flush() {
  GstSegment segment;
  gst_segment_init(&segment, GST_FORMAT_TIME);
  CHECK(gst_harness_push_event(harness_, gst_event_new_flush_start()));
  CHECK(gst_harness_push_event(harness_, gst_event_new_flush_stop(TRUE)));
  CHECK(gst_harness_push_event(harness_, gst_event_new_segment(&segment)));
}

void Harness::end_stream() { CHECK(gst_harness_push_event(harness_, gst_event_new_eos())); }

const Messages& Harness::messages() {
  messages_.drain(bus_.get());
  return messages_;
}

}  // namespace gstcl::test
