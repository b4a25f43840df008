// Source: a demosaiced Bayer frame, in whole blocks only.
// The host defines SAMPLE_BYTES, RED_X and RED_Y (where red lies in a 2x2 block), MALVAR and the *_CHANNEL indices.

#define WHITE(job) (job)->source_values.s0
// What takes a sum of samples with 4 binary places to a level with 24.
#define TO_LEVEL(job) (job)->source_values.s1

#define REACH (MALVAR ? 2 : 1)
#define SUM_BITS (MALVAR ? 4 : 2)
#define WINDOWS (ROWS + 2 * REACH)

#if SAMPLE_BYTES == 1
#define SAMPLE uchar
#else
#define SAMPLE ushort
#endif

// Reflects without repeating the edge, which keeps the colour of a sample.
INLINE int mirrored(int i, int size) {
  const int from_start = max(i, -i);
  const int from_end = min(from_start, 2 * size - 2 - from_start);
  return min(max(from_end, -from_end), size - 1);
}

// A Window holds the samples of one row from two left of the lanes to two right of them.
#if CPU_SCHEDULE
typedef struct {
  PASTE(SAMPLE, 16) left, right;
} Window;

INLINE void load_windows(global const SAMPLE* rows[WINDOWS], int x, int width, Window windows[WINDOWS]) {
  if (x >= 2 && x + LANES + 2 <= width) {
    UNROLLED(i, WINDOWS) {
      windows[i].left = LOAD(SAMPLE, 16, global, rows[i] + x - 2);
      windows[i].right = LOAD(SAMPLE, 16, global, rows[i] + x + 2);
    }
    return;
  }
  SAMPLE samples[WINDOWS][20];
  ROLLED(k, 20) UNROLLED(i, WINDOWS) samples[i][k] = rows[i][mirrored(x - 2 + k, width)];
  UNROLLED(i, WINDOWS) {
    windows[i].left = LOAD(SAMPLE, 16, private, samples[i]);
    windows[i].right = LOAD(SAMPLE, 16, private, samples[i] + 4);
  }
}

INLINE Ints shifted(const Window* window, int dx) {
  const int16 l = CONVERT(int16, window->left), r = CONVERT(int16, window->right);
  return dx == -2   ? l
         : dx == -1 ? (int16)(l.s123, r.lo, r.s89ab, r.sc)
         : dx == 0  ? (int16)(l.s23, r.lo, r.s89ab, r.scd)
         : dx == 1  ? (int16)(l.s3, r.lo, r.s89ab, r.scde)
                    : r;
}
#else
#define PER_WORD (4 / SAMPLE_BYTES)
typedef struct {
  uint words[12 / PER_WORD];
} Window;

INLINE int sample_in(const Window* window, int i) {
  const uint word = window->words[i / PER_WORD];
  return SAMPLE_BYTES == 1 ? byte_of(word, i % 4) : i % 2 ? word >> 16 : word & 0xffff;
}

// Done in registers: further loads here would cost every work item the registers for their addresses.
INLINE Window mirror_edges(const Window* window, int x, int width) {
  uint samples[12], *at = samples + 4;
  UNROLLED(i, 12) samples[i] = i < 4 - REACH || i >= 8 + REACH ? 0 : sample_in(window, i);
  if (x == 0) {
    at[-1] = at[1];
    if (REACH > 1) at[-2] = width > 2 ? at[2] : at[0];
  }
  UNROLLED(k, 3 + REACH) {
    const int i = k + 1;
    at[i] = x + i == width ? at[i - 2] : REACH > 1 && i > 1 && x + i == width + 1 ? at[i - 4] : at[i];
  }
  Window mirrored = {{0}};
  UNROLLED(i, 12) mirrored.words[i / PER_WORD] |= samples[i] << i % PER_WORD * 8 * SAMPLE_BYTES;
  return mirrored;
}

INLINE void load_windows(global const SAMPLE* rows[WINDOWS], int x, int width, Window windows[WINDOWS]) {
  UNROLLED(i, WINDOWS) UNROLLED(k, 12 / PER_WORD) {
    const int dx = k * PER_WORD - 4;
    const bool is_inside = dx < 0 ? x > 0 : dx == 0 || x + dx < width;
    windows[i].words[k] = is_inside ? *(global const uint*)(rows[i] + x + dx) : 0;
  }
  if (x == 0 || x + LANES + REACH > width) UNROLLED(i, WINDOWS) windows[i] = mirror_edges(&windows[i], x, width);
}

INLINE Ints shifted(const Window* window, int dx) {
  return (int4)(sample_in(window, dx + 4), sample_in(window, dx + 5), sample_in(window, dx + 6),
                sample_in(window, dx + 7));
}
#endif

INLINE Ints sample_at(const Job* job, const Window* window, int dx) {
  return SAMPLE_BYTES == 1 ? shifted(window, dx) : min(shifted(window, dx), (Ints)(WHITE(job)));
}

INLINE Words in_range(const Job* job, Ints sum) {
  const int white = SAMPLE_BYTES == 1 ? 255 : WHITE(job);
  return AS_WORDS(MALVAR ? min(max(sum, (Ints)0), (Ints)(white << SUM_BITS)) : sum);
}

INLINE Words level_of(const Job* job, Words sum) {
  return SAMPLE_BYTES == 1 ? (sum + (1 << SUM_BITS - 1)) >> SUM_BITS
                           : (sum * (TO_LEVEL(job) << 4 - SUM_BITS) + (1 << 23)) >> 24;
}

// `row` points into the windows of a block; `y` need only have the row's parity.
INLINE Pixels demosaic(const Job* job, const Window* row, int y) {
#define AT(dx, dy) sample_at(job, row + (dy), dx)
  const Ints centre = AT(0, 0);
  const Ints beside = AT(-1, 0) + AT(1, 0), upright = AT(0, -1) + AT(0, 1);
  const Ints diagonal = (AT(-1, -1) + AT(1, -1)) + (AT(-1, 1) + AT(1, 1));
#if MALVAR
  const Ints far_beside = AT(-2, 0) + AT(2, 0), far_upright = AT(0, -2) + AT(0, 2);
  const Ints from_cross = 8 * centre + 4 * (beside + upright) - 2 * (far_beside + far_upright);
  const Ints from_diagonal = 12 * centre + 4 * diagonal - 3 * (far_beside + far_upright);
  const Ints from_beside = 10 * centre - 2 * diagonal + 8 * beside - 2 * far_beside + far_upright;
  const Ints from_upright = 10 * centre - 2 * diagonal + 8 * upright - 2 * far_upright + far_beside;
#else
  const Ints from_cross = beside + upright, from_diagonal = diagonal;
  const Ints from_beside = 2 * beside, from_upright = 2 * upright;
#endif
  const bool is_red_row = (y & 1) == RED_Y;
  const Ints is_green = (LANE_INDEX & 1) == (is_red_row ? 1 - RED_X : RED_X);
  const Words green = in_range(job, is_green ? centre << SUM_BITS : from_cross);
  const Words of_this_row = in_range(job, is_green ? from_beside : centre << SUM_BITS);
  const Words of_next_row = in_range(job, is_green ? from_upright : from_diagonal);
  const Words red = is_red_row ? of_this_row : of_next_row, blue = is_red_row ? of_next_row : of_this_row;

  Pixels pixels;
#if CHANNELS == 1
  // BT.601 luma, with 12 binary places.
  pixels.channel[0] = level_of(job, (1225 * red + 2404 * green + 467 * blue + 2048) >> 12);
#else
  UNROLLED(c, CHANNELS) pixels.channel[c] = 255;
  pixels.channel[RED_CHANNEL] = level_of(job, red);
  pixels.channel[GREEN_CHANNEL] = level_of(job, green);
  pixels.channel[BLUE_CHANNEL] = level_of(job, blue);
#endif
  return pixels;
}

typedef int Located;

typedef struct {
  Window windows[WINDOWS];
} Loaded;

INLINE Located locate(const Job* job, const Place* place) { return 0; }

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  const int top = place->y - REACH;
  global const SAMPLE* rows[WINDOWS];
  if (top >= 0 && top + WINDOWS <= job->in.height) {
    UNROLLED(i, WINDOWS) rows[i] = (global const SAMPLE*)row_of(job->in, top + i);
  } else {
    UNROLLED(i, WINDOWS) rows[i] = (global const SAMPLE*)row_of(job->in, mirrored(top + i, job->in.height));
  }
  Loaded loaded;
  load_windows(rows, place->x, job->in.width, loaded.windows);
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = demosaic(job, &loaded->windows[REACH + i], i);
}
