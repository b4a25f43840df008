// Raw frames in files, and so in the page cache, with gst-launch-1.0 to read them.
#pragma once

#include <opencv2/core.hpp>
#include <vector>

#include "common/scratch.h"

namespace gstcl {

// The milliseconds by gst-launch's own clock, which runs from the first result to the last.
double launch_ms(const std::string& line);

class FrameFiles {
 public:
  // Each of `frames` is one whole frame's bytes.
  FrameFiles(const std::string& format, cv::Size size, const std::vector<cv::Mat>& frames);

  std::string path(int turn) const { return files_.path(std::to_string(turn % count)); }
  std::string caps_text() const { return Owned<gchar>(gst_caps_to_string(caps.get())).get(); }

  // Runs that many frames through `elements`, which end in a sink. Returns launch_ms().
  double launch(const std::string& elements, int frames) const;
  // Per frame, as the difference between two runs, which leaves out the filling of the pools.
  double steady_ms(const std::string& elements, int frames_to_warm_up, int frames) const;

  const Owned<GstCaps> caps;
  const int count;
  const size_t frame_bytes;

 private:
  Scratch files_;
};

}  // namespace gstcl
