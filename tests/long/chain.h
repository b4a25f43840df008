#pragma once

#include <optional>

#include "tests/check/support/harness.h"
#include "tests/long/steps.h"

namespace gstcl::test {

// The switches of a context.
struct Model {
  const char* schedule;
  const char* memory;
  bool fuses;
};

// Some steps in a row. They start with the first trials' settings, and take later ones while they play.
class Chain {
 public:
  // What lies around the steps is drawn from `dice`.
  Chain(Dice& dice, std::vector<const Step*> steps, const std::vector<Trial>& trials, const Model& model);

  void change_to(const std::vector<Trial>& trials);
  // Draws how the frame lies in its buffer.
  Picture process(Dice& dice, const Frame& frame);
  [[nodiscard]] GstElement* element(size_t index) const { return elements_[index]; }

 private:
  [[nodiscard]] std::string output_caps(size_t index, const Trial& trial) const;

  const std::vector<const Step*> steps_;
  std::vector<std::string> fields_;  // of each step's caps filter
  std::vector<GstElement*> elements_;
  std::string description_;
  std::optional<Harness> harness_;
};

}  // namespace gstcl::test
