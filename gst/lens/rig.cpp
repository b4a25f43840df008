#include "gst/lens/rig.h"

#include <algorithm>
#include <cmath>
#include <opencv2/calib3d.hpp>

#include "gst/base/fault.h"
#include "gst/lens/framing.h"

namespace gstcl::lens {
namespace {

Size size_of(const Lens& lens) { return {lens.width, lens.height}; }

bool is_unequal_pair(const Rig& rig) {
  return rig.partner && rig.lens.width != 0 && rig.partner->width != 0 && size_of(rig.lens) != size_of(*rig.partner);
}

// Gives the same matrices whichever of the two comes first, so the two elements of a pair agree.
void rectify(Lens& lens, Lens& partner, const Pose& to_partner, Size size) {
  // Distortion only helps to centre the view, and OpenCV would misread a fisheye's.
  const auto radtan = [](const Lens& of) { return of.model == Model::radtan ? of.distortion : Distortion{}; };
  cv::Matx33d turn, partner_turn;
  cv::Matx34d projection, partner_projection;
  cv::Matx44d disparity_to_depth;
  cv::stereoRectify(cv::Matx33d(lens.camera_matrix.data()), radtan(lens), cv::Matx33d(partner.camera_matrix.data()),
                    radtan(partner), {size.width, size.height}, cv::Matx33d(to_partner.rotation.data()),
                    cv::Vec3d(to_partner.translation.data()), turn, partner_turn, projection, partner_projection,
                    disparity_to_depth);
  std::ranges::copy(turn.val, lens.rectification.begin());
  std::ranges::copy(partner_turn.val, partner.rectification.begin());
  std::ranges::copy(projection.get_minor<3, 3>(0, 0).val, lens.projection.begin());
}

Lens stereo_view(const Rig& rig, Lens partner, Size input, const std::vector<double>& roi, double alpha) {
  Lens lens = rig.lens;
  const bool is_unequal = is_unequal_pair(rig);
  if (is_unequal && !roi.empty())
    fail(lens.origin, ": roi cannot hold for both a ", size_of(lens), " and a ", size_of(partner), " camera");
  const Size output = output_size(rig, input);
  if (rig.to_partner) rectify(lens, partner, *rig.to_partner, lens.width == 0 || is_unequal ? output : size_of(lens));
  lens = fit_to_stream(lens, input.width, input.height, roi);
  if (!is_unequal) partner = fit_to_stream(partner, input.width, input.height, roi);
  if (alpha >= 0) lens.projection = framing({lens, partner}, output, alpha);
  return lens;
}

Lens single_view(const Rig& rig, Size input, const std::vector<double>& roi, double alpha) {
  Lens lens = fit_to_stream(rig.lens, input.width, input.height, roi);
  if (alpha < 0) return lens;
  if (rig.is_stereo) fail(lens.origin, ": rectify with alpha needs both cameras: set extrinsics to the other's file");
  lens.rectification = kIdentity;
  lens.projection = framing({lens}, input, alpha);
  return lens;
}

}  // namespace

Size output_size(const Rig& rig, Size input) {
  if (!rig.partner || !is_unequal_pair(rig)) return input;
  return {std::max(rig.lens.width, rig.partner->width), std::max(rig.lens.height, rig.partner->height)};
}

Lens view_through(const Rig& rig, Size input, const std::vector<double>& roi, double alpha) {
  Lens lens = rig.partner ? stereo_view(rig, *rig.partner, input, roi, alpha) : single_view(rig, input, roi, alpha);
  const auto is_finite = [](double number) { return std::isfinite(number); };
  if (!std::ranges::all_of(product(lens.projection, lens.rectification), is_finite))
    fail(lens.origin, ": its numbers give no finite view of a ", input, " frame");
  return lens;
}

}  // namespace gstcl::lens
