#pragma once

#include "gst/cl/block.h"

namespace gstcl {

// Where rows lie in a block.
struct Rows {
  size_t offset, stride;
};

// On the device, and with no wait.
void copy_rows(Block& from, Rows source, Block& to, Rows target, size_t row_bytes, size_t rows, int track);

}  // namespace gstcl
