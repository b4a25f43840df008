// One fault of each kind that Oclgrind must report.
kernel void faulty(global const uchar* src, int src_step, int src_offset, global uchar* dst, int dst_step,
                   int dst_offset, int rows, int cols) {
  const int x = get_global_id(0);
  uchar unset[4];
  if (x == 0) dst[0] = src[src_step * rows];
  if (x == 1 || x == 2) dst[1] = x;
  if (x == 3) dst[3] = unset[x];
}
