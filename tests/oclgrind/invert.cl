kernel void invert(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step,
                   int dst_offset, int rows, int cols) {
  const int x = get_global_id(0), y = get_global_id(1);
  dst[dst_offset + y * dst_step + x] = ~src[src_offset + y * src_step + x];
}
