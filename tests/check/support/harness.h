// A GstHarness around a chain of elements, with a bus.
#pragma once

#include <gst/check/gstharness.h>

#include <string>

#include "tests/check/support/bus.h"
#include "tests/check/support/objects.h"

namespace gstcl::test {

class Harness {
 public:
  // `chain` is a launch line with one open sink pad and one open source pad. It starts playing at once.
  explicit Harness(const std::string& chain);
  Harness(const Harness&) = delete;
  ~Harness();

  [[nodiscard]] GstHarness* get() const { return harness_; }
  [[nodiscard]] GstElement* element(const std::string& name) const { return child_of(bin_.get(), name); }

  // Also sends a time segment.
  void set_input_caps(const std::string& caps);
  // What downstream accepts.
  void set_output_caps(const std::string& caps);
  [[nodiscard]] Owned<GstCaps> output_caps() const;

  GstFlowReturn push(Owned<GstBuffer> buffer);
  Owned<GstBuffer> pull();
  // Pushes a buffer that must be accepted and pulls the result.
  Owned<GstBuffer> process(Owned<GstBuffer> buffer);
  void flush();
  void end_stream();

  const Messages& messages();

 private:
  Owned<GstBus> bus_{gst_bus_new()};
  Owned<GstElement> bin_;
  GstHarness* harness_ = nullptr;
  Messages messages_;
};

}  // namespace gstcl::test
