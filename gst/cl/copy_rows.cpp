#include "gst/cl/copy_rows.h"

namespace gstcl {

void copy_rows(Block& from, Rows source, Block& to, Rows target, size_t row_bytes, size_t rows, int track) {
  const ContextRef& context = to.context();
  WaitList waits{context->tracks[track]};
  cl::Buffer in(from.before_read(waits), true);
  const cl::Buffer out(to.before_write(waits), true);
  // PoCL 3.1 crashes on a rectangle from a sub-buffer. Intel's runtime refuses a parent that its maker has released.
  if (from.is_borrowed() && context->device->info.is_pocl()) {
    cl_mem whole = nullptr;
    in.getInfo(CL_MEM_ASSOCIATED_MEMOBJECT, &whole);
    source.offset += in.getInfo<CL_MEM_OFFSET>();
    if (whole) in = cl::Buffer(whole, true);
  }
  // Drivers differ on a rectangle whose last row lacks its padding, or that starts past the end of a row.
  const auto origin = [](Rows in) { return std::array<size_t, 3>{in.offset % in.stride, in.offset / in.stride, 0}; };
  const size_t last = rows - 1;
  const auto copy = [&](const cl::CommandQueue& queue, auto* events, cl::Event* event) {
    if (last > 0) {
      queue.enqueueCopyBufferRect(in, out, origin(source), origin(target), {row_bytes, last, 1}, source.stride, 0,
                                  target.stride, 0, events);
    }
    queue.enqueueCopyBuffer(in, out, source.offset + last * source.stride, target.offset + last * target.stride,
                            row_bytes, events, event);
  };
  const auto in_order = context->tracks.lock();
  const Fence done{{context, &waits.queue}, context->tracks.enqueue(track, waits, false, copy)};
  from.after_read(done);
  to.after_write(done);
}

}  // namespace gstcl
