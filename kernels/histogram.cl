// Sink: counts the levels of each colour. The work group that finishes last makes the curves, which saves a launch.

// In `scratch`. All but `past` is zero between frames.
typedef struct {
  uint counts[3 * 256];
  int past[3 * 256];
  uint finished_groups;
} Totals;

#if CPU_SCHEDULE
// Neighbours often have the same level, and a counter cannot be raised again until its last store is done.
#define COPIES 4
#define COUNT(counter) ++*(counter)
#else
#define COPIES 1
#define COUNT atomic_inc
#endif

INLINE void count_block(local uint counts[COPIES][BINS], const Pixels block[ROWS], int x, int y, Frame frame,
                        int step) {
  Lanes levels[ROWS][COLOURS];
  UNROLLED(i, ROWS) UNROLLED(c, COLOURS) levels[i][c].all = block[i].channel[FIRST_COLOUR + c];
#define COUNT_PIXEL(i, k) UNROLLED(c, COLOURS) COUNT(&counts[i % COPIES][256 * c + levels[i][c].lane[k]])
  if (step == 1 && x + LANES <= frame.width && y + ROWS <= frame.height) {
    EACH_LANE(k) UNROLLED(i, ROWS) COUNT_PIXEL(i, k);
    return;
  }
  uint sampled_lanes = 0;
  for (int k = (step - x % step) % step; k < min(LANES, frame.width - x); k += step) sampled_lanes |= 1 << k;
  UNROLLED(i, ROWS) {
    if (y + i < frame.height && (y + i) % step == 0) EACH_LANE(k) if (sampled_lanes >> k & 1) COUNT_PIXEL(i, k);
  }
}

KERNEL(histogram) {
  local uint counts[COPIES][BINS];
  local int is_last;
  local CurveMemory memory ALIGNED;
  BEGIN_JOB;
  global Totals* totals = (global Totals*)scratch;

  IN_GROUP(bin, BINS) UNROLLED(copy, COPIES) counts[copy][bin] = 0;
  GROUP_BARRIER();
  EACH_BLOCK(x, y, job.in.width, job.in.height) {
    Pixels block[ROWS];
    fetch(&job, place_at(x, y, job.in, BORDER_REPLICATE), block);
    count_block(counts, block, x, y, job.in, SAMPLE_STEP);
  }
  GROUP_BARRIER();

  // OpenCL 1.1 orders nothing between work groups but atomics. An addition whose result has come back is done,
  // so the results are kept.
  IN_GROUP(level, 256) {
    uint results = 0;
    UNROLLED(c, COLOURS) {
      uint sum = 0;
      UNROLLED(copy, COPIES) sum += counts[copy][256 * c + level];
      results ^= atomic_add(&totals->counts[256 * c + level], sum);
    }
    ((volatile local uint*)memory.counts)[level] = results;
  }
  GROUP_BARRIER();
  if (ITEM == 0) {
    is_last = atomic_inc(&totals->finished_groups) + 1 == get_num_groups(0) * get_num_groups(1);
    if (is_last) atomic_xchg(&totals->finished_groups, 0);
  }
  GROUP_BARRIER();
  if (!is_last) return;

  IN_GROUP(level, 256) {
    uint taken[COLOURS];
    UNROLLED(c, COLOURS) taken[c] = atomic_xchg(&totals->counts[256 * c + level], 0);
    take_counts(&memory, level, taken, IS_LINKED);
  }
  GROUP_BARRIER();
  make_curves(&memory, values, totals->past, (global Curves*)out);
}
