// A lens, perhaps one of a stereo pair, and the view through it that the output shows.
#pragma once

#include <opencv2/core/affine.hpp>
#include <optional>
#include <vector>

#include "gst/lens/lens.h"

namespace gstcl::lens {

struct Rig {
  Lens lens;
  bool is_stereo = false;  // whether rows must line up with the other camera's
  std::optional<Lens> partner = std::nullopt;
  std::optional<cv::Affine3d> to_partner = std::nullopt;  // only where the lenses do not hold their rectification yet
};

// The input's, except that both cameras of an unequal pair give the larger size.
Size output_size(const Rig& rig, Size input);

// The lens in the stream's pixels, with the output's rectification and projection. `roi` is as for fit_to_stream().
// A negative `alpha` keeps the file's view; 0 to 1 goes from only valid pixels to all pixels.
Lens view_through(const Rig& rig, Size input, const std::vector<double>& roi, double alpha);

}  // namespace gstcl::lens
