// Point operation: white above a level and black elsewhere, or the reverse. Its findings are the level, and what a
// pixel at or below it becomes.

// Of each byte in the words. A byte is above the level if adding 255 - level carries.
INLINE Words thresholded(Words bytes, global const uint* findings) {
  const uint addend = ~findings[0] % 256 * 0x01010101u;
  const Words low_sums = (bytes & 0x7f7f7f7fu) + (addend & 0x7f7f7f7fu);
  const Words carries = (bytes & addend | (bytes | addend) & low_sums) & 0x80808080u;
  return (carries << 1) - (carries >> 7) ^ findings[1] * 0x01010101u;
}

#define POINT_WORDS 1

INLINE void prepare_point(const Job* job) {}

INLINE void apply_point(const Job* job, Pixels* pixels) {
  pixels->channel[0] = thresholded(pixels->channel[0], job->point_findings) & 255;
}

// With nothing fused to it, it takes four pixels as one word.
#if LANES > 1
KERNEL(threshold) {
  Frame from = IN_FRAME, to = OUT_FRAME;
  from.width = to.width = (to.width + 3) / 4;
  EACH_BLOCK(x, y, to.width, to.height) {
    const Place place = place_at(x, y, from, BORDER_REPLICATE);
    Packed rows[ROWS];
    UNROLLED(i, ROWS) rows[i] = get_lanes_as(from, &place, min(y + i, to.height - 1), 4);
    UNROLLED(i, ROWS) {
      PREFETCH(row_of(from, y + ROWS + i) + 4 * x);
      PREFETCH(row_of(to, y + ROWS + i) + 4 * x);
      rows[i].word[0] = thresholded(rows[i].word[0], point_findings);
      if (y + i < to.height) put_run_as(to, x, y + i, as_run(rows[i]), 4);
    }
  }
}
#endif
