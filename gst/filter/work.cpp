#include "gst/filter/work.h"

#include <algorithm>

namespace gstcl {

bool Work::can_take(const Stage& next) const {
  const auto is_taken = [](const std::optional<Stage>& stage) { return stage.has_value(); };
  if (std::any_of(stages.begin() + static_cast<ptrdiff_t>(next.slot), stages.end(), is_taken)) return false;
  const std::optional<Stage>& source = (*this)[Slot::source];
  if (!source) return true;
  if (next.survey && !source->is_cheap) return false;
  return next.slot != Slot::sink || !source->needs_whole_blocks;
}

Work Work::with(Stage next) const {
  Work longer = *this;
  longer.add(std::move(next));
  return longer;
}

}  // namespace gstcl
