// Point operation: white above a level and black elsewhere, or the reverse. Its findings are the level, and what a
// pixel at or below it becomes.

// Of each byte in the words. A byte is above the level if adding 255 - level carries.
INLINE Words thresholded(Words bytes, uint2 findings) {
  const uint addend = ~findings.x % 256 * 0x01010101u;
  const Words low_sums = (bytes & 0x7f7f7f7fu) + (addend & 0x7f7f7f7fu);
  const Words carries = (bytes & addend | (bytes | addend) & low_sums) & 0x80808080u;
  return (carries << 1) - (carries >> 7) ^ findings.y * 0x01010101u;
}

#define POINT_WORDS 1

INLINE void prepare_point(const Job* job) {}

INLINE void apply_point(const Job* job, Pixels* pixels) {
  pixels->channel[0] = thresholded(pixels->channel[0], *(global const uint2*)job->point_findings) & 255;
}

// With nothing fused to it, it takes four pixels as one word.
#if LANES > 1
// A CPU is fastest straight along a row, and a GPU with the loads of several rows in flight.
#define ROWS_AT_ONCE (CPU_SCHEDULE ? 1 : ROWS)

KERNEL(threshold) {
  if (band == 0) return;
  const uint2 findings = *(global const uint2*)point_findings;
  Frame from = IN_FRAME, to = OUT_FRAME;
  from.width = to.width = (to.width + 3) / 4;
  const int whole_runs_end = moves_runs_of(from, 4) && moves_runs_of(to, 4) ? to.width / RUN * RUN : 0;
  _Pragma("unroll 1") for (int y = get_group_id(1) * band, end = min(y + band, to.height); y < end; y += ROWS_AT_ONCE) {
    EACH_COLUMN(x, to.width) {
      Packed rows[ROWS_AT_ONCE];
      if (x < whole_runs_end && y + ROWS_AT_ONCE <= end) {
        UNROLLED(i, ROWS_AT_ONCE) rows[i].word[0] = load_run_as(row_of(from, y + i) + 4 * x, 4).word[0];
        UNROLLED(i, ROWS_AT_ONCE) {
          const PackedRun run = {{thresholded(rows[i].word[0], findings)}};
          store_run_as(row_of(to, y + i) + 4 * x, run, 4);
        }
        continue;
      }
      const Place place = place_at(x, y, from, BORDER_REPLICATE);
      UNROLLED(i, ROWS_AT_ONCE) rows[i] = get_lanes_as(from, &place, min(y + i, end - 1), 4);
      UNROLLED(i, ROWS_AT_ONCE) {
        const PackedRun run = {{thresholded(rows[i].word[0], findings)}};
        if (y + i < end) put_run_as(to, x, y + i, run, 4);
      }
    }
  }
}
#endif
