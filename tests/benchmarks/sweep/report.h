// The sweep's results as text.
#pragma once

#include "tests/benchmarks/sweep/cell.h"

namespace gstcl::sweep {

inline constexpr const char* kCsvHeader =
    "case,size,ahead,compared,us,peer us,device us,peer device us,error,peer,peer differs";
std::string csv_line(const Cell& cell);

// Of how far ahead the cells are that have a peer and pass `counts`.
Figure geometric_mean(const std::vector<Cell>& cells, const std::function<bool(const Cell&)>& counts);
// In the order of the cells.
std::vector<Shape> shapes_of(const std::vector<Cell>& cells);

// The means, the cells behind their peers, and the odd or padded cells that are slower than their round neighbours.
void print_summary(const std::vector<Cell>& cells);
void print_cells(const std::string& title, const std::vector<Cell>& cells);

}  // namespace gstcl::sweep
