// A frame's work as data, so that the next element can add to it before it runs.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "gst/base/geometry.h"
#include "gst/cl/block.h"
#include "gst/filter/code.h"

namespace gstcl {

class Meter;
class Pass;

struct Layout {
  size_t offset = 0, stride = 0;
  int width = 0, height = 0;

  bool operator==(const Layout&) const = default;
};

struct Image {
  BlockRef block;
  Layout layout;
};

// A kernel is a source of pixels, then an operation on each pixel, then a sink.
enum class Slot { source, point, sink };

// What one element does to one frame. Its tables are never written again while anything refers to them.
struct Stage {
  Slot slot;
  const Code* code;
  cl_int16 values = {};
  BlockRef table = nullptr;

  // For a source: whether it makes only whole blocks, which a sink with borders cannot use.
  bool needs_whole_blocks = false;
  // For a source: whether running it twice is faster than storing its result.
  bool is_cheap = false;
  // For a sink: launches its kernels.
  std::function<void(Pass&)> run = nullptr;
  // A sink that must see the stage's input first, such as a histogram.
  std::shared_ptr<const Stage> survey = nullptr;

  std::shared_ptr<Meter> meter = nullptr;
};

// Stages that run as one program.
struct Work {
  [[nodiscard]] const std::optional<Stage>& operator[](Slot slot) const { return stages[static_cast<size_t>(slot)]; }
  [[nodiscard]] bool can_take(const Stage& next) const;
  void add(Stage next) { stages[static_cast<size_t>(next.slot)] = std::move(next); }
  [[nodiscard]] Work with(Stage next) const;

  Image input;
  const Code* format = nullptr;
  int track = 0;
  std::array<std::optional<Stage>, 3> stages = {};
};

}  // namespace gstcl
