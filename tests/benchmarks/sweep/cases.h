// What the sweep times: each element's base case, and then one change at a time.
#pragma once

#include "tests/benchmarks/peers/peer.h"

namespace gstcl::sweep {

// What a frame shows, where that decides an element's time.
enum class Content { kPhotograph, kText, kPhotographMask, kTextMask };

struct Case : Task {
  std::string element() const;
  std::string name() const;
  // A launch line with the output's caps.
  std::string elements(cv::Size size, Maps& maps) const;

  Content content = Content::kPhotograph;
};

// An element's first is its base case.
std::vector<Case> all_cases();

}  // namespace gstcl::sweep
