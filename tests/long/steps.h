// The links of a random chain. What a program is compiled for is drawn once, with the Step; the rest with each Trial.
#pragma once

#include <functional>
#include <variant>

#include "tests/check/support/files.h"
#include "tests/check/support/mosaic.h"
#include "tests/long/draws.h"

namespace gstcl::test {

using Frame = std::variant<Picture, Mosaic>;

// One element's settings for one frame.
struct Trial {
  // As in a launch line. Every trial of a step names the same ones.
  std::string properties;
  // Throws unless the output is what the reference makes of the frame.
  std::function<void(const Picture& output, GstElement* element)> check;
  // What the output's caps must state beyond the format, each after a comma.
  std::string fields = {};
  // For what no property can say.
  std::function<void(GstElement* element)> prepare = [](GstElement*) {};
};

struct Step {
  std::string element;
  std::string output_format;
  // The frame must outlive the trial.
  std::function<Trial(Dice&, const Frame&)> draw;
};

// Each takes the format of its input.
Step demosaic_step(Dice& dice, const std::string& format);
Step tone_step(Dice& dice, const std::string& format);
Step remap_step(Dice& dice, const std::string& format);
Step blur_step(Dice& dice, const std::string& format);

Step recolour_step(const std::string& format, const std::string& output_format);
Step framing_step(Dice& dice, const std::string& format);
Step framing_and_recolour_step(Dice& dice, const std::string& format);

Step user_kernel_step(Dice& dice, const std::string& format);
Step morphology_step(Dice& dice, const std::string& format);
Step laplacian_step(Dice& dice, const std::string& format);
Step threshold_step(Dice& dice, const std::string& format);
Step distance_step(Dice& dice, const std::string& format);
Step canny_step(Dice& dice, const std::string& format);
Step dft_step();

}  // namespace gstcl::test
