#pragma once

#include <gst/gst.h>

#include <mutex>
#include <optional>

#include "gst/cl/context.h"

namespace gstcl {

// One element's part in agreeing on a Context through GstContext. Thread-safe; holds no lock while it queries or posts.
class ContextSharing {
 public:
  explicit ContextSharing(GstElement* element) : element_(element) {}

  // Asks downstream, upstream and the application for a context, else creates and announces one.
  // With a `wanted_device`, only a context on that device will do.
  ContextRef acquire(const std::string& wanted_device);
  void release();

  // For GstElement::set_context. A context in use stays until release().
  void offer(GstContext* context);
  bool answer(GstQuery* query);

 private:
  ContextRef adopt_offer(const std::optional<DeviceInfo>& required);

  GstElement* const element_;
  std::mutex mutex_;
  ContextRef offered_, in_use_;  // mutex_
};

}  // namespace gstcl
