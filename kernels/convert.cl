// Sink: hands the pixels, as they come, to an output.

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
