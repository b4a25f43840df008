// A whole pipeline from a launch line.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "tests/check/support/bus.h"
#include "tests/check/support/objects.h"

namespace gstcl::test {

using Buffers = std::vector<Owned<GstBuffer>>;

class Pipeline {
 public:
  explicit Pipeline(const std::string& launch_line);
  Pipeline(const Pipeline&) = delete;
  ~Pipeline();

  [[nodiscard]] GstElement* get() const { return pipeline_.get(); }
  [[nodiscard]] GstElement* element(const std::string& name) const { return child_of(get(), name); }

  // Calls `look` in the streaming thread with each buffer that reaches the named element. It may replace the buffer.
  void probe(const std::string& name, std::function<void(GstBuffer*&)> look);
  // Keeps, unread, every buffer that reaches the named element. Look at them while nothing streams.
  Buffers& collect(const std::string& name);

  // Waits for the change to complete. False if it failed.
  bool set_state(GstState state);
  // Plays until EOS or an error and stays in that state.
  const Messages& play();
  // Plays until EOS or an error, then stops, so that no message can follow.
  const Messages& run();
  const Messages& messages();

 private:
  Owned<GstElement> pipeline_;
  Owned<GstBus> bus_;
  Messages messages_;
  std::deque<Buffers> collected_;
};

}  // namespace gstcl::test
