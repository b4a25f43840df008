// Sink: hands the pixels, as they come, to an output. The host gives each work group a band of a strip.

#if CPU_SCHEDULE || LANES == RUN && OUT_PLANES == 1
INLINE void convert_block(const Job* job, int x, int y, PairSums* carried) {
  Pixels block[ROWS];
  fetch(job, place_at(x, y, job->out, BORDER_REPLICATE), block);
  PackedRun runs[ROWS];
  UNROLLED(i, ROWS) runs[i] = as_run(pack(block[i]));
  put_block(job, x, y, runs, carried);
}

KERNEL(convert) {
  BEGIN_JOB;
  // A CPU streams whole rows faster than strips, so its groups share out the rows of their band instead.
  const int share = CPU_SCHEDULE ? (band / ROWS + get_num_groups(0) - 1) / get_num_groups(0) * ROWS : band;
  const int top = get_group_id(1) * band + (CPU_SCHEDULE ? get_group_id(0) * share : 0);
  const int bottom = min(min(top + share, ((int)get_group_id(1) + 1) * band), job.out.height);
  PairSums carried = {{0}};
  _Pragma("unroll 1") for (int y = top; y < bottom; y += ROWS) {
    EACH_COLUMN(x, job.out.width) convert_block(&job, x, y, &carried);
  }
}
#else
KERNEL(convert) {
  SHARED Tile tile ALIGNED;
  BEGIN_JOB;
  const int left = get_group_id(0) * STRIP_WIDTH(0), right = min(left + STRIP_WIDTH(0), job.out.width);
  const int top = get_group_id(1) * band;
  for (int y = top; y < min(top + band, job.out.height); y += ROWS) {
    IN_GROUP(set, STRIP_COLUMNS / LANES) {
      const int x = left - RUN + set * LANES;
      if (x < (OUT_PLANES > 1 ? 0 : left) || x / RUN * RUN >= right) continue;
      Pixels block[ROWS];
      fetch(&job, place_at(x, y, job.out, BORDER_REPLICATE), block);
      UNROLLED(i, ROWS) UNROLLED(k, PIXEL_WORDS) {
        *(SHARED Words*)&tile.words[k][i][set * LANES] = pack(block[i]).word[k];
      }
    }
    GROUP_BARRIER();
    put_tile(&job, &tile, left, right, y);
    GROUP_BARRIER();
  }
}
#endif
