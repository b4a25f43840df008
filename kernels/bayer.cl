// Source: a demosaiced Bayer frame, in whole blocks only.
// The host defines SAMPLE_BYTES, RED_X and RED_Y (where red lies in a 2x2 block), MALVAR and the *_CHANNEL indices.

#define WHITE(job) (job)->source_values.s0
// What takes a sum of samples with SUM_BITS binary places to a level with 24.
#define TO_LEVEL(job) (job)->source_values.s1

#define REACH (MALVAR ? 2 : 1)
#define SUM_BITS 4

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
#define WINDOW_MARGIN 2
typedef struct {
  PASTE(SAMPLE, 16) left, right;
} Window;

INLINE Window window_of(global const SAMPLE* at) {
  const Window window = {LOAD(SAMPLE, 16, global, at - 2), LOAD(SAMPLE, 16, global, at + 2)};
  return window;
}

INLINE Window mirrored_window(global const SAMPLE* row, int x, int width) {
  SAMPLE samples[20];
  ROLLED(i, 20) samples[i] = row[mirrored(x - 2 + i, width)];
  const Window window = {LOAD(SAMPLE, 16, private, samples), LOAD(SAMPLE, 16, private, samples + 4)};
  return window;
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
#define WINDOW_MARGIN 4
#define PER_WORD (4 / SAMPLE_BYTES)
typedef struct {
  uint words[12 / PER_WORD];
} Window;

INLINE Window window_of(global const SAMPLE* at) {
  Window window;
  UNROLLED(i, 12 / PER_WORD) window.words[i] = ((global const uint*)(at - 4))[i];
  return window;
}

INLINE Window mirrored_window(global const SAMPLE* row, int x, int width) {
  Window window = {{0}};
  UNROLLED(k, 4 + 2 * REACH) {
    const int i = 4 - REACH + k;
    window.words[i / PER_WORD] |= (uint)row[mirrored(x - 4 + i, width)] << i % PER_WORD * 8 * SAMPLE_BYTES;
  }
  return window;
}

INLINE int sample_in(const Window* window, int i) {
  return (SAMPLE)(window->words[i / PER_WORD] >> i % PER_WORD * 8 * SAMPLE_BYTES);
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
  return SAMPLE_BYTES == 1 ? (sum + (1 << SUM_BITS - 1)) >> SUM_BITS : (sum * TO_LEVEL(job) + (1 << 23)) >> 24;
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
  const Ints from_cross = 4 * (beside + upright), from_diagonal = 4 * diagonal;
  const Ints from_beside = 8 * beside, from_upright = 8 * upright;
#endif
  const bool is_red_row = (y & 1) == RED_Y;
  const Ints is_green = (LANE_INDEX & 1) == (is_red_row ? 1 - RED_X : RED_X);
  const Words green = in_range(job, is_green ? 16 * centre : from_cross);
  const Words of_this_row = in_range(job, is_green ? from_beside : 16 * centre);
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

INLINE void source(const Job* job, const Place* place, Pixels block[ROWS]) {
  const Frame in = job->in;
  const int x = place->x, top = place->rows[0] - REACH;
  Window windows[ROWS + 2 * REACH];
#define ROW(i) ((global const SAMPLE*)row_of(in, mirrored(top + (i), in.height)))
  if (x >= WINDOW_MARGIN && x + LANES + WINDOW_MARGIN <= in.width && is_aligned(in, 4)) {
    UNROLLED(i, ROWS + 2 * REACH) windows[i] = window_of(ROW(i) + x);
  } else {
    UNROLLED(i, ROWS + 2 * REACH) windows[i] = mirrored_window(ROW(i), x, in.width);
  }
  UNROLLED(i, ROWS) block[i] = demosaic(job, &windows[REACH + i], i);
}
