// A GStreamer pipeline whose errors become exceptions.
#pragma once

#include <gst/gst.h>

#include <string>

#include "gst/base/owned.h"

namespace gstcl {

// Throws `error`'s message, if there is one, and frees it.
void throw_if(GError* error);

class Pipeline {
 public:
  explicit Pipeline(const std::string& description);
  Pipeline(Pipeline&&) = default;
  ~Pipeline();

  GstElement* get() const { return pipeline_.get(); }
  Owned<GstElement> element(const char* name) const;

  // `value` never meets the launch syntax, so it may be any path.
  void set(const char* element_name, const char* property, const std::string& value) const;
  void set_state(GstState state) const;
  void wait_for(GstMessageType type) const;
  // Throws the error on the bus, or else `symptom`.
  [[noreturn]] void fail(const std::string& symptom) const;

  // The first frame to reach the element named "sink".
  Owned<GstSample> first_sample() const;

  // What the OpenCL elements run on, from READY on.
  std::string device_name() const;

 private:
  void watch_bus(GstClockTime timeout, GstMessageType until) const;

  Owned<GstElement> pipeline_;
};

}  // namespace gstcl
