#pragma once

#include <gst/gst.h>

#include <memory>
#include <string>
#include <vector>

namespace gstcl {

// What one element has done with OpenCL, or made the OpenCL elements do.
struct Account {
  std::string name;
  bool is_filter = false;
  std::string device = {};
  uint64_t frames = 0, uploads = 0, downloads = 0;
  GstClockTime device_time = 0, compile_time = 0, load_time = 0, start_time = 0;  // the first is per frame
  // In the same pipeline.
  std::vector<const Account*> fused_with = {}, feeds = {};
};

// The table that the tracer prints, and below it the downloads in mid-chain. Empty if no element is one of ours.
std::string report(const std::string& pipeline, const std::vector<const Account*>& accounts);

}  // namespace gstcl
