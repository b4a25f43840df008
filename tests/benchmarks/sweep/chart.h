// The sweep's results as a heat map.
#pragma once

#include "tests/benchmarks/sweep/cell.h"

namespace gstcl::sweep {

// An SVG file's text: a row for each case and a column for each shape.
std::string draw_chart(const std::string& title, const std::vector<Cell>& cells);

}  // namespace gstcl::sweep
