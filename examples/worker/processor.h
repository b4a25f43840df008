// A pipeline that stays up, with its context and its programs, and takes one frame at a time.
#pragma once

#include <gst/cl/gstcl.h>

#include <memory>
#include <string>

#include "protocol.h"

namespace worker {

class Processor {
 public:
  // `line` is a launch line with neither source nor sink, which gives one frame for each.
  explicit Processor(std::string line);

  [[nodiscard]] const char* device_name() const { return gst_cl_context_get_device_name(context_.get()); }

  // Replaces the frame in `memory` with the result. Trusts neither argument, and stays usable after it has thrown.
  Reply process(const std::string& caps_text, int memory);

 private:
  struct Unref {
    void operator()(gpointer object) const { g_object_unref(object); }
  };
  struct Stop {
    void operator()(GstElement* pipeline) const {
      gst_element_set_state(pipeline, GST_STATE_NULL);
      gst_object_unref(pipeline);
    }
  };

  void start();
  GstBuffer* read_frame(int memory, size_t bytes);
  GstSample* run(GstCaps* caps, GstBuffer* frame);
  // Also empties the bus. Empty if there was none.
  std::string take_error();

  const std::string line_;
  std::unique_ptr<GstCLContext, Unref> context_;
  std::unique_ptr<GstElement, Unref> source_, sink_;
  std::unique_ptr<GstElement, Stop> pipeline_;  // empty after a failure
};

}  // namespace worker
