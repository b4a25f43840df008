// Chooses how much of an undistorted picture the output shows.
#pragma once

#include <vector>

#include "gst/lens/lens.h"

namespace gstcl::lens {

// One projection for all `lenses`, which have sizes and keep their rectification. At `alpha` 0 every output pixel
// sees every input; at 1 the output holds all that they image, up to 80 degrees from the axis.
cv::Matx33d framing(const std::vector<Lens>& lenses, Size output, double alpha);

}  // namespace gstcl::lens
