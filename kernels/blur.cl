// Sink: a blur of a small radius, in one pass. The host defines ONE_PASS_RADIUS.

// An output takes rows in pairs.
#define RADIUS (ONE_PASS_RADIUS + (HAS_OUTPUT ? ONE_PASS_RADIUS % 2 : 0))

typedef struct {
  Floats channel[CHANNELS];
} Sums;

// A work group goes down a strip of the frame. It hands the sums down its columns to the pass across
// through local memory.
// The CPU goes across as soon as it has two runs of sums.
#define SUM_COLUMNS (CPU_SCHEDULE ? 2 * RUN : STRIP_COLUMNS)
#define COLUMN_SETS (STRIP_COLUMNS / LANES / GROUP)
#define LEAD_ROWS ((2 * RADIUS + ROWS - 1) / ROWS * ROWS)

typedef struct {
  float sums[ROWS][CHANNELS][SUM_COLUMNS];
  uint originals[PIXEL_WORDS][2 * ROWS][STRIP_COLUMNS];  // by row, round and round; only to sharpen
#if HAS_OUTPUT
  Tile tile;
#endif
} Strip;

// From the centre out.
#define WEIGHTS_OF(a, b, c, d, e) \
  { as_float(values.a), as_float(values.b), as_float(values.c), as_float(values.d), as_float(values.e) }

// Takes the source rows from `y` on, which complete the sums for the rows from y - RADIUS on.
// `partial` carries the sums that are still open.
INLINE void sum_down(SHARED Strip* strip, int column, Pixels block[ROWS], int x, int y, Frame frame, int16 values,
                     Sums partial[2 * RADIUS]) {
  const float weights[] = WEIGHTS_OF(s9, sa, sb, sc, sd);
  if (BORDER == BORDER_CONSTANT || SHARPEN > 0) {
    if (BORDER == BORDER_CONSTANT) UNROLLED(i, ROWS) blacken_outside(&block[i], x, y + i, frame, BLACK);
    UNROLLED(i, ROWS) UNROLLED(k, PIXEL_WORDS) {
      *(SHARED Words*)&strip->originals[k][(y & ROWS) + i][column] = pack(block[i]).word[k];
    }
  }
  UNROLLED(c, CHANNELS) UNROLLED(k, ROWS + 2 * RADIUS) {
    Floats sum = k < 2 * RADIUS ? partial[k].channel[c] : 0;
    UNROLLED(i, ROWS) {
      const int distance = abs(i + RADIUS - k);
      if (distance <= RADIUS) sum = fma((Floats)weights[distance], TO_FLOATS(block[i].channel[c]), sum);
    }
    if (k < ROWS) {
      *(SHARED Floats*)&strip->sums[k][c][(uint)column % SUM_COLUMNS] = sum;
    } else {
      partial[k - ROWS].channel[c] = sum;
    }
  }
}

#if CPU_SCHEDULE
// The run that starts `start` lanes into the first of two. Loading it would straddle cache lines.
INLINE FloatRun run_between(FloatRun first, FloatRun second, int start) {
#define FROM(k)                                                                                                        \
  if (start == k)                                                                                                      \
  return SHUFFLE(Run, first, second, k, k + 1, k + 2, k + 3, k + 4, k + 5, k + 6, k + 7, k + 8, k + 9, k + 10, k + 11, \
                 k + 12, k + 13, k + 14, k + 15)
  FROM(1);
  FROM(2);
  FROM(3);
  FROM(4);
  FROM(5);
  FROM(6);
  FROM(7);
  FROM(8);
  return first;
}
#endif

INLINE PackedRun sum_across(SHARED const Strip* strip, int column, int i, int y, int16 values) {
  const float weights[] = WEIGHTS_OF(s4, s5, s6, s7, s8);
  FloatRun levels[CHANNELS];
  UNROLLED(c, CHANNELS) {
#if CPU_SCHEDULE
    SHARED const FloatRun* runs = (SHARED const FloatRun*)strip->sums[i][c];
#define SUM_AT(dx) run_between(runs[column / RUN & 1], runs[column / RUN & 1 ^ 1], RADIUS + (dx))
#else
    float sums[12];
    UNROLLED(k, (RADIUS + 3) / 2) vstore4(((SHARED const float4*)&strip->sums[i][c][column])[k], 0, sums + 4 * k);
#define SUM_AT(dx) vload4(0, sums + RADIUS + (dx))
#endif
    levels[c] = 0;
    UNROLLED(k, 2 * RADIUS + 1) levels[c] = fma((FloatRun)weights[abs(k - RADIUS)], SUM_AT(k - RADIUS), levels[c]);
  }
  if (SHARPEN > 0) {
    PackedRun originals;
    UNROLLED(k, PIXEL_WORDS)
    originals.word[k] = LOAD(uint, RUN, SHARED, &strip->originals[k][y & 2 * ROWS - 1][column + RADIUS]);
    sharpen(levels, originals, SHARPEN);
  }
  return pack_levels(levels);
}

// Finishes a run of row `i` of the strip, which is row `y` of the frame.
INLINE void finish_run(SHARED Strip* strip, Frame frame, int left, int column, int i, int y, int16 values) {
  const PackedRun run = sum_across(strip, column, i, y, values);
#if HAS_OUTPUT
  UNROLLED(k, PIXEL_WORDS) * (SHARED Run*)&strip->tile.words[k][i][column] = run.word[k];
#else
  UNROLLED(k, PIXEL_WORDS) PREFETCH(row_of(frame, y + ROWS) + (left + column) * PIXEL_BYTES + 64 * k);
  put_run(frame, left + column, y, run);
#endif
}

#if CPU_SCHEDULE && CHANNELS == 1 && !HAS_OUTPUT
// One channel has too little arithmetic to hide the tests for edges, or the wait for each fma() of a sum across.
// This does the runs after the first that meet no edge, and returns the column after them.
INLINE int blur_interior(const Job* job, Strip* strip, int left, int right, int y, int16 values,
                         Sums partial[][2 * RADIUS]) {
  const Frame frame = job->out;
  int column = RUN;
  if (SHARPEN > 0 || y < RADIUS || y + ROWS > frame.height) return column;
  values.s01 = (int2)(BORDER_REPLICATE, 0);  // so that sum_down() needs no test
  const float weights[] = WEIGHTS_OF(s4, s5, s6, s7, s8);
  FloatRun before[ROWS];
  UNROLLED(i, ROWS) before[i] = ((FloatRun*)strip->sums[i][0])[0];
  for (const int end = min(right, frame.width + RADIUS - RUN) - left; column <= end; column += RUN) {
    const int x = left - RADIUS + column;
    const Place place = {x, y, true, true, x + LANE_INDEX, frame.height, BORDER};
    Pixels block[ROWS];
    fetch(job, place, block);
    sum_down(strip, column, block, x, y, frame, values, partial[column / LANES]);
    FloatRun after[ROWS], levels[ROWS];
    UNROLLED(i, ROWS) after[i] = ((FloatRun*)strip->sums[i][0])[(uint)column % SUM_COLUMNS / RUN], levels[i] = 0;
    UNROLLED(k, 2 * RADIUS + 1) UNROLLED(i, ROWS) {
      levels[i] = fma((FloatRun)weights[abs(k - RADIUS)], run_between(before[i], after[i], k), levels[i]);
    }
    UNROLLED(i, ROWS) {
      global uchar* at = row_of(frame, y - RADIUS + i) + (left + column - RUN) * PIXEL_BYTES;
      PREFETCH(at + ROWS * frame.stride);
      store_run_as(at, pack_levels(&levels[i]), PIXEL_BYTES);
      before[i] = after[i];
    }
  }
  return column;
}
#endif

KERNEL(blur) {
  SHARED Strip strip ALIGNED;
  BEGIN_JOB;
  const Frame frame = job.out;
  const int own_left = get_group_id(0) * STRIP_WIDTH(2 * RADIUS), left = own_left - (HAS_OUTPUT ? RUN : 0);
  const int right = min(own_left + STRIP_WIDTH(2 * RADIUS), frame.width);
  const int first = get_group_id(1) * band, last = min(first + band, frame.height + RADIUS);
  Sums partial[COLUMN_SETS][2 * RADIUS];
  ROLLED(set, COLUMN_SETS) UNROLLED(k, 2 * RADIUS) UNROLLED(c, CHANNELS) partial[set][k].channel[c] = 0;
  Pixels block[ROWS];

#if CPU_SCHEDULE
  for (int y = first - LEAD_ROWS; y < last; y += ROWS) {
    for (int column = 0; column < right - left + RUN; column += RUN) {
#if CHANNELS == 1 && !HAS_OUTPUT
      if (column == RUN && y >= first) column = blur_interior(&job, &strip, left, right, y, values, partial);
      if (column >= right - left + RUN) break;
#endif
      const int x = left - RADIUS + column;
      if (x < right + RADIUS) {
        fetch(&job, place_at(x, y, frame, BORDER), block);
        sum_down(&strip, column, block, x, y, frame, values, partial[column / LANES]);
      }
      if (column == 0 || y < first) continue;
      UNROLLED(i, ROWS) {
        const int row = y - RADIUS + i;
        if ((uint)row < (uint)frame.height) finish_run(&strip, frame, left, column - RUN, i, row, values);
      }
    }
#if HAS_OUTPUT
    if (y >= first) put_tile(&job, &strip.tile, own_left, right, y - RADIUS);
#endif
  }
#else
  // The frame is read one block ahead and the source's tables two, or each would wait for memory in turn.
  Place place = place_at(left - RADIUS + ITEM, first - LEAD_ROWS - ROWS, frame, BORDER);
  Place ahead = moved_to_row(place, place.y + ROWS);
  Located located = locate(&job, &ahead);
  Loaded loaded;
  const int i = (uint)ITEM / (GROUP / ROWS), column = (uint)ITEM % (GROUP / ROWS) * RUN;
  _Pragma("unroll 1") for (int y = place.y; y < last; y += ROWS) {
    if (y >= first - LEAD_ROWS) {
      finish_block(&job, &loaded, block);
      sum_down(&strip, ITEM, block, place.x, y, frame, values, partial[0]);
    }
    if (y + ROWS < last) {
      ahead = moved_to_row(place, y + ROWS);
      loaded = load(&job, &ahead, located);
      ahead = moved_to_row(place, y + 2 * ROWS);
      located = locate(&job, &ahead);
    }
    GROUP_BARRIER();
    const int row = y - RADIUS + i;
    if (y >= first && left + column < right && (uint)row < (uint)frame.height) {
      finish_run(&strip, frame, left, column, i, row, values);
    }
    GROUP_BARRIER();
#if HAS_OUTPUT
    if (y >= first) put_tile(&job, &strip.tile, own_left, right, y - RADIUS);
#endif
  }
#endif
}
