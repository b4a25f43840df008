// Running pipelines in this process, on the device that GST_CL_DEVICE names. Faults are exceptions.
#pragma once

#include "tools/known_results.h"

namespace gstcl::info {

// Returns the device's time per frame in milliseconds, if every frame is right.
double run_trial(const KnownResult& known);

// Plays a whole launch line until each OpenCL element has made a frame.
void run_first_frame(const std::string& line);

}  // namespace gstcl::info
