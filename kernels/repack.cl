// Sink: YUV to 4:2:0 whose samples keep their values, and across a row their places. It works on pairs of pixels.
// The host defines IN_PLANES, LUMA_BYTE and OUT_PLANES.

// From 4:2:2: whether chroma is that of the upper row, or else the mean of two.
#define TAKES_UPPER_ROW values.s0

INLINE Frame in_pairs(Frame frame) {
  frame.width = (frame.width + 1) / 2;
  return frame;
}

INLINE void put_words(Frame frame, int x, int y, Words words, int bytes) {
  const PackedRun run = {{words}};
  if (y < frame.height) put_run_as(frame, x, y, run, bytes);
}

// Bytes 0 and 2 of each word.
INLINE Words even_bytes(Words words) { return words & 255 | words >> 8 & 0xff00; }

// Luma has two pixels in each word, and chroma U | V << 8.
INLINE void load_pairs(const Job* job, Place place, int top, int16 values, Words luma[ROWS], Words chroma[ROWS / 2]) {
  Words packed[ROWS];
  UNROLLED(i, ROWS) {
    const int y = min(top + i, job->in.height - 1), bytes = IN_PLANES == 1 ? 4 : 2;
    PREFETCH(row_of(job->in, y + ROWS) + place.x * bytes);
    packed[i] = get_lanes_as(job->in, &place, y, bytes).word[0];
    luma[i] = IN_PLANES == 1 ? even_bytes(packed[i] >> 8 * LUMA_BYTE) : packed[i];
  }
  UNROLLED(i, ROWS / 2) {
#if IN_PLANES == 1
    const Words upper = packed[2 * i] >> 8 * (1 - LUMA_BYTE) & 0xff00ff;
    const Words lower = packed[2 * i + 1] >> 8 * (1 - LUMA_BYTE) & 0xff00ff;
    chroma[i] = even_bytes(TAKES_UPPER_ROW ? upper : upper + lower + 0x10001 >> 1);
#else
    const int y = min(top / 2 + i, job->in_chroma[0].height - 1), bytes = IN_PLANES == 2 ? 2 : 1;
    chroma[i] = 0;
    UNROLLED(k, IN_PLANES - 1) {
      PREFETCH(row_of(job->in_chroma[k], y + ROWS / 2) + place.x * bytes);
      chroma[i] |= get_lanes_as(job->in_chroma[k], &place, y, bytes).word[0] << 8 * k;
    }
#endif
  }
}

KERNEL(repack) {
  BEGIN_JOB;
  const Frame pairs = in_pairs(job.out);
  const int luma_bytes = IN_PLANES == 1 ? 4 : 2;
  const bool moves_whole = moves_runs_of(job.in, luma_bytes) && (IN_PLANES != 2 || moves_runs_of(job.in_chroma[0], 2));
  EACH_BLOCK(column, y, pairs.width, pairs.height) {
    const int x = whole_run_at(column, pairs.width);
    Words luma[ROWS], chroma[ROWS / 2];
    // Twice, so that neither has a branch between its loads.
    if (x + LANES <= pairs.width && moves_whole) {
      load_pairs(&job, run_place(pairs, x, true), y, values, luma, chroma);
    } else {
      load_pairs(&job, run_place(pairs, x, false), y, values, luma, chroma);
    }
    // An odd width ends with half a pair, whose other half is the row's padding.
    const Words inside = 2 * (x + LANE_INDEX) + 1 < job.out.width ? (Words)0xffff : (Words)0xff;
    UNROLLED(i, ROWS) {
      PREFETCH(row_of(pairs, y + ROWS + i) + 2 * x);
      put_words(pairs, x, y + i, luma[i] & inside, 2);
    }
    UNROLLED(i, ROWS / 2) UNROLLED(k, OUT_PLANES - 1) {
      put_words(job.out_chroma[k], x, y / 2 + i, chroma[i] >> 8 * k, OUT_PLANES == 2 ? 2 : 1);
    }
  }
}
