// The maps that clremap and its peers are timed with, each made when it is first wanted.
#pragma once

#include <map>

#include "common/scratch.h"
#include "examples/support/scene.h"
#include "tests/benchmarks/work/operation.h"

namespace gstcl {

struct FloatMap {
  cv::Mat x, y;
};

class Maps {
 public:
  explicit Maps(cv::Size size) : lens_(size, 0.8) {}

  // For a plane of `size`: the frame's, or that of its chroma.
  const FloatMap& of(Remap::Map map, cv::Size size);
  // Remap::Map::kMatrix, from output to input.
  cv::Matx33d matrix() const;
  // What gives `map` to clremap.
  const std::string& properties(Remap::Map map);

 private:
  FloatMap make(Remap::Map map) const;

  Lens lens_;
  Scratch files_;
  std::map<std::pair<Remap::Map, int>, FloatMap> maps_;  // by width
  std::map<Remap::Map, std::string> properties_;
};

}  // namespace gstcl
