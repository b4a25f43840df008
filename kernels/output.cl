// Output: converts to another format by a 3x4 matrix. A sink hands it tiles of ROWS rows, since 4:2:0 needs neighbours.
// The host defines COLOURS and FIRST_COLOUR, and the other format: OUT_PLANES (2 for NV12, 3 for I420) and, for its
// first plane, OUT_BYTES, OUT_CHANNELS, OUT_DEPTH, OUT_FIRST_BYTE and OUT_FIRST_COLOUR.

#define HAS_OUTPUT 1
#define OUT_FULL_SCALE ((1 << OUT_DEPTH) - 1)
#define IS_COSITED_ACROSS(job) (job)->output_values.sc
#define IS_COSITED_DOWN(job) (job)->output_values.sd
#define LOWEST(job) (uint)(job)->output_values.se
#define HIGHEST(job) (uint)(job)->output_values.sf
// The limits of the output do not clip a colour in YUV, which has room beyond them, nor in a grey made of three.
#define CLIPS_COLOURS (OUT_PLANES > 1 || COLOURS > OUT_CHANNELS)
#define COLOUR_OF(job, packed, c)                                                           \
  (CLIPS_COLOURS ? LIMITED(CHANNEL_OF(packed, FIRST_COLOUR + c), LOWEST(job), HIGHEST(job)) \
                 : CHANNEL_OF(packed, FIRST_COLOUR + c))

// Its first RUN columns lie left of those that are written.
typedef struct {
  uint words[PIXEL_WORDS][ROWS][STRIP_COLUMNS];
} Tile;

INLINE PackedRun run_in(SHARED const Tile* tile, int row, int column) {
  PackedRun run;
  UNROLLED(k, PIXEL_WORDS) run.word[k] = *(SHARED const Run*)&tile->words[k][row][column];
  return run;
}

INLINE FloatRun levels_in(PackedRun run, int c) { return RUN_TO_FLOATS(CHANNEL_OF(run, c)); }

INLINE FloatRun converted(const Job* job, int row, const FloatRun colours[COLOURS]) {
  const int16 matrix = job->output_values;
  const float4 factors = as_float4(row == 0 ? matrix.s0123 : row == 1 ? matrix.s4567 : matrix.s89ab);
  FloatRun level = factors.w;
  UNROLLED(c, COLOURS) level = fma((FloatRun)(c == 0 ? factors.x : c == 1 ? factors.y : factors.z), colours[c], level);
  return LIMITED(level, (FloatRun)0, (FloatRun)OUT_FULL_SCALE);
}

INLINE void put_first_plane(const Job* job, int x, int y, PackedRun run) {
  FloatRun colours[COLOURS], levels[4];
  UNROLLED(c, COLOURS) colours[c] = RUN_TO_FLOATS(COLOUR_OF(job, run, c));
  levels[OUT_FIRST_COLOUR ? 0 : 3] = CHANNELS == 4
                                         ? levels_in(run, FIRST_COLOUR ? 0 : 3) * (DEPTH == OUT_DEPTH ? 1.0f
                                                                                   : DEPTH == 8       ? 257.0f
                                                                                                      : 0x1.fe01fep-9f)
                                         : (FloatRun)OUT_FULL_SCALE;
  UNROLLED(c, OUT_CHANNELS == 1 ? 1 : 3) levels[OUT_FIRST_COLOUR + c] = converted(job, c, colours);
  put_run_as(job->out, x, y, pack_levels_as(levels, OUT_CHANNELS, OUT_DEPTH, OUT_FIRST_BYTE), OUT_BYTES);
}

#if CPU_SCHEDULE
#define RUN_INDEX (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define AFTER(first, run) (Run)(first, run.lo, run.s89ab, run.scde)
#define SWAPPED(run) run.s1032547698badcfe
#else
#define RUN_INDEX (int4)(0, 1, 2, 3)
#define AFTER(first, run) (Run)(first, run.xyz)
#define SWAPPED(run) run.yxwz
#endif

// Filters 1 2 1 around a co-sited sample and 1 1 around a centred one. The samples are in the even lanes.
INLINE void put_chroma(const Job* job, SHARED const Tile* tile, int upper, int lower, int column, int x, int y) {
  const int rows[] = {upper, lower};
  FloatRun colours[COLOURS];
  UNROLLED(c, COLOURS) {
    Run sum = 0;
    uint before = 0;
    UNROLLED(i, 2) {
      Pixel left;
      UNROLLED(k, PIXEL_WORDS) left.word[k] = tile->words[k][rows[i]][x > 0 ? column - 1 : column];
      before += COLOUR_OF(job, left, c);
      sum += COLOUR_OF(job, run_in(tile, rows[i], column), c);
    }
    const Run right = x + RUN_INDEX + 1 < job->out.width ? SWAPPED(sum) : sum;
    colours[c] = RUN_TO_FLOATS(2 * sum + right + (IS_COSITED_ACROSS(job) ? AFTER(before, sum) : right)) * 0.125f;
  }
  const Run u = rounded(converted(job, 1, colours)), v = rounded(converted(job, 2, colours));
#if OUT_PLANES == 2
  Frame plane = job->out_chroma[0];
  plane.width *= 2;
  const PackedRun pairs = {{(RUN_INDEX & 1) == 0 ? u : SWAPPED(v)}};
  put_run_as(plane, x, y / 2, pairs, 1);
#else
  UNROLLED(k, 2) {
    const RunLanes samples = {k == 0 ? u : v};
    global uchar* at = row_of(job->out_chroma[k], y / 2) + x / 2;
    if (x + RUN <= job->out.width) {
#if CPU_SCHEDULE
      STORE(uchar, 8, global, at, CONVERT(uchar8, samples.all.even));
#else
      *(global ushort*)at = PICK_BYTES(samples.all.x, samples.all.z, 0, 4, 0, 4);
#endif
    } else {
      UNROLLED(i, RUN / 2) if (x + 2 * i < job->out.width) at[i] = samples.lane[2 * i];
    }
  }
#endif
}

// Writes the columns from `left` up to `right`, and the rows from `top`, an even one, that are inside the frame.
INLINE void put_tile(const Job* job, SHARED const Tile* tile, int left, int right, int top) {
  const int runs = CPU_SCHEDULE ? (right - left + RUN - 1) / RUN : STRIP_COLUMNS / RUN;
#if CPU_SCHEDULE
  ROLLED(pair, ROWS / 2) ROLLED(run, runs) {
#else
  IN_GROUP(job_index, ROWS / 2 * runs) {
    const int pair = (uint)job_index / runs, run = (uint)job_index % runs;
#endif
    const int x = left + run * RUN, y = top + 2 * pair, column = RUN + run * RUN;
    if (x >= right || (uint)y >= (uint)job->out.height) continue;
    const bool has_lower = y + 1 < job->out.height;
    UNROLLED(i, 2) {
      PREFETCH(row_of(job->out, y + ROWS + i) + x * OUT_BYTES);
      if (i == 0 || has_lower) put_first_plane(job, x, y + i, run_in(tile, 2 * pair + i, column));
    }
    if (OUT_PLANES > 1) put_chroma(job, tile, 2 * pair, 2 * pair + (has_lower && !IS_COSITED_DOWN(job)), column, x, y);
  }
}
