// Source: a frame demosaiced by linear filters, in whole blocks only.
// The host defines MALVAR, and DEVELOPS unless 8-bit samples go to 8-bit colours as they are, which integers do faster.

#define REACH (MALVAR ? 2 : 1)
#define WINDOWS (ROWS + 2 * REACH)
// The filters' sums are this many times too large.
#define SUM_SCALE (MALVAR ? 16 : 4)

#if DEVELOPS
typedef Floats Samples;
#define TIMES(factor, samples) ((float)(factor) * (samples))
#define ADD_TIMES(sum, factor, samples) fma((Floats)(factor), samples, sum)
#else
typedef Ints Samples;
#define TIMES(factor, samples) ((factor) * (samples))
#define ADD_TIMES(sum, factor, samples) ((sum) + (factor) * (samples))

INLINE Words level_of(Ints sum) {
  const Ints in_range = MALVAR ? min(max(sum, (Ints)0), (Ints)(255 * SUM_SCALE)) : sum;
  return AS_WORDS(in_range + SUM_SCALE / 2) / SUM_SCALE;
}
#endif

typedef int Located;

typedef struct {
  struct {
    Samples left, right;
  } rows[WINDOWS];
} Loaded;

INLINE Pixels demosaic(const Job* job, const Loaded* loaded, int y) {
#define AT(dx, dy) SHIFTED(Samples, loaded->rows[REACH + y + (dy)], dx)
  const Samples centre = AT(0, 0);
  const Samples beside = AT(-1, 0) + AT(1, 0), upright = AT(0, -1) + AT(0, 1);
  const Samples diagonal = (AT(-1, -1) + AT(1, -1)) + (AT(-1, 1) + AT(1, 1));
#if MALVAR
  const Samples far_beside = AT(-2, 0) + AT(2, 0), far_upright = AT(0, -2) + AT(0, 2), far = far_beside + far_upright;
  const Samples from_cross = ADD_TIMES(ADD_TIMES(TIMES(8, centre), 4, beside + upright), -2, far);
  const Samples from_diagonal = ADD_TIMES(ADD_TIMES(TIMES(12, centre), 4, diagonal), -3, far);
  const Samples around_green = ADD_TIMES(TIMES(10, centre), -2, diagonal);
  const Samples from_beside = ADD_TIMES(ADD_TIMES(around_green + far_upright, 8, beside), -2, far_beside);
  const Samples from_upright = ADD_TIMES(ADD_TIMES(around_green + far_beside, 8, upright), -2, far_upright);
#else
  const Samples from_cross = beside + upright, from_diagonal = diagonal;
  const Samples from_beside = TIMES(2, beside), from_upright = TIMES(2, upright);
#endif
  const Samples green = IS_GREEN(y) ? TIMES(SUM_SCALE, centre) : from_cross;
  const Samples of_this_row = IS_GREEN(y) ? from_beside : TIMES(SUM_SCALE, centre);
  const Samples of_next_row = IS_GREEN(y) ? from_upright : from_diagonal;
#if DEVELOPS
  return corrected(job, green, of_this_row, of_next_row, y);
#else
  return opaque(level_of(IS_RED_ROW(y) ? of_this_row : of_next_row), level_of(green),
                level_of(IS_RED_ROW(y) ? of_next_row : of_this_row));
#endif
}

INLINE Located locate(const Job* job, const Place* place) { return 0; }

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Window windows[8];
  load_block_windows(job->in, place, REACH, windows);
  Loaded loaded;
#if DEVELOPS
  const float4 gains = gains_of(job);
  UNROLLED(i, WINDOWS) {
    const int y = mirrored(place->y - REACH + i, job->in.height);
    loaded.rows[i].left = developed(job, gains, windows[i].left, flat_lanes(job, place->x - 2, y), i + REACH);
    loaded.rows[i].right = developed(job, gains, windows[i].right, flat_lanes(job, place->x + 2, y), i + REACH);
  }
#else
  UNROLLED(i, WINDOWS) {
    loaded.rows[i].left = windows[i].left;
    loaded.rows[i].right = windows[i].right;
  }
#endif
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = demosaic(job, loaded, i);
}
