// Sink: Canny's edges. Finds the peaks of the gradient in a tile, and hands them to hysteresis.cl.

#define LOW values.s0
#define HIGH values.s1
#define APERTURE values.s2
#define IS_L2 values.s3

// Gradients are taken for a span of columns, of which the first is only a neighbour and the next OWN_COLUMNS are
// judged. A GPU's compiler drops the lanes that nothing reads.
typedef int16 Span;
#define SPAN_INDEX (Span)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define TO_THE_LEFT(span) (span).s00123456789abcde
#define TO_THE_RIGHT(span) (span).s123456789abcdeff
#if CPU_SCHEDULE
#define OWN_COLUMNS 14
#define OWN_ROWS 32
#define DOWN_THE_SPAN ROLLED
#else
#define OWN_COLUMNS 4
#define OWN_ROWS 8
#define DOWN_THE_SPAN UNROLLED
#endif

// tan(22.5 degrees) with 15 binary places. tan(67.5 degrees) is 2 more.
#define TANGENT 13573

#define MOST_RADIUS 3

typedef struct {
  Peaks peaks;
  union {
    // With a margin of ROWS and RUN, and a row for the last span to run over into.
    uchar pixels[TILE_ROWS + 2 * ROWS + 1][TILE_COLUMNS + 2 * RUN];
    uint parents[TILE_NODES];
  } in_turn;
} Tile;

// Sobel's two filters, from the centre out.
typedef struct {
  int radius, smooth[MOST_RADIUS + 1], slope[MOST_RADIUS + 1];
  bool is_in_sixteenths;
} Sobel;

typedef struct {
  Span x, y, size;
} Gradient;

INLINE void read_tile(const Job* job, SHARED Tile* tile) {
  const int blocks = parts_of_tile(job->out, LANES) + 2 * RUN / LANES;
  IN_GROUP(i, blocks * (TILE_ROWS / ROWS + 2)) {
    const int column = i % blocks * LANES, row = i / blocks * ROWS;
    Pixels block[ROWS];
    fetch(job, place_at(TILE_LEFT - RUN + column, TILE_TOP - ROWS + row, job->out, BORDER_REPLICATE), block);
    UNROLLED(k, ROWS)
    *(SHARED WIDE(uchar)*)&tile->in_turn.pixels[row + k][column] = CONVERT(WIDE(uchar), block[k].channel[0]);
  }
}

// Each takes 2 * radius + 1 spans.
INLINE Span smoothed(const Sobel* sobel, const Span* spans) {
  const int radius = sobel->radius;
  Span sum = sobel->smooth[0] * spans[radius];
  UNROLLED(i, MOST_RADIUS)
  if (i < radius) sum += sobel->smooth[i + 1] * (spans[radius + 1 + i] + spans[radius - 1 - i]);
  return sum;
}

INLINE Span slope_of(const Sobel* sobel, const Span* spans) {
  const int radius = sobel->radius;
  Span sum = 0;
  UNROLLED(i, MOST_RADIUS) if (i < radius) sum += sobel->slope[i + 1] * (spans[radius + 1 + i] - spans[radius - 1 - i]);
  return sum;
}

// Halves go to the even side.
INLINE Span whole_of(Span sixteenths) { return sixteenths + 7 + (sixteenths >> 4 & 1) >> 4; }

INLINE Span size_of(Span value) { return max(value, -value); }

INLINE Gradient gradient_of(const Sobel* sobel, const Span* slopes, const Span* smooths, bool is_l2) {
  Span x = smoothed(sobel, slopes), y = slope_of(sobel, smooths);
  if (sobel->is_in_sixteenths) x = whole_of(x), y = whole_of(y);
  const Gradient gradient = {x, y, is_l2 ? x * x + y * y : size_of(x) + size_of(y)};
  return gradient;
}

// The size of the gradient where it is a peak along its own direction, else 0.
// Of two equals side by side or one above the other the first is a peak, and of two on a diagonal neither.
INLINE Span peaks_of(Span above, Gradient here, Span below) {
  const Span run = size_of(here.x), rise = size_of(here.y) << 15;
  const Span falling = max(TO_THE_LEFT(above), TO_THE_RIGHT(below));
  const Span rising = max(TO_THE_RIGHT(above), TO_THE_LEFT(below));
  Span rival = (here.x ^ here.y) < 0 ? rising : falling;
  rival = rise > run * (TANGENT + (2 << 15)) ? max(above, below - 1) : rival;
  rival = rise < run * TANGENT ? max(TO_THE_LEFT(here.size), TO_THE_RIGHT(here.size) - 1) : rival;
  return here.size > rival ? here.size : 0;
}

// `bits` has a bit for each of OWN_ROWS rows from `row` on.
INLINE void put_bits(SHARED uint* words, int row, Span bits) {
#if CPU_SCHEDULE
  // The next span overwrites the last two.
  STORE(int, 16, SHARED, words, TO_THE_RIGHT(bits));
#else
  const int own[] = {bits.s1, bits.s2, bits.s3, bits.s4};
  UNROLLED(i, OWN_COLUMNS)((SHARED uchar*)&words[i])[row / 8] = own[i];
#endif
}

INLINE void find_peaks(SHARED Tile* tile, Frame frame, const Sobel* sobel, bool is_l2, int16 values) {
  const int radius = sobel->radius;
  const int spans = parts_of_tile(frame, OWN_COLUMNS);
  IN_GROUP(job, spans * (TILE_ROWS / OWN_ROWS)) {
    const int column = job % spans * OWN_COLUMNS, top = job / spans * OWN_ROWS;
    const Span x = TILE_LEFT + column - 1 + SPAN_INDEX, is_inside = x >= 0 & x < frame.width;
    Span slopes[2 * MOST_RADIUS + 1], smooths[2 * MOST_RADIUS + 1], above = 0, weak = 0, strong = 0;
    UNROLLED(k, 2 * MOST_RADIUS + 1) slopes[k] = smooths[k] = 0;
    Gradient here = {above, above, above};

    // Each turn reads a row of pixels, which completes the gradient below the row that it judges.
    DOWN_THE_SPAN(turn, OWN_ROWS + 2 + 2 * MOST_RADIUS) {
      const int judged = turn - 2 - 2 * radius, read = top + judged + 1 + radius;
      if (judged >= OWN_ROWS) continue;
      Span pixels[2 * MOST_RADIUS + 1];
      UNROLLED(k, 2 * MOST_RADIUS + 1) if (k <= 2 * radius) {
        SHARED const uchar* first = &tile->in_turn.pixels[ROWS + read][RUN + column - 1 - radius + k];
        pixels[k] = CONVERT(int16, LOAD(uchar, 16, SHARED, first));
      }
      UNROLLED(k, 2 * MOST_RADIUS) slopes[k] = slopes[k + 1], smooths[k] = smooths[k + 1];
      slopes[2 * radius] = slope_of(sobel, pixels);
      smooths[2 * radius] = smoothed(sobel, pixels);

      Gradient below = gradient_of(sobel, slopes, smooths, is_l2);
      below.size &= is_inside & -((uint)(TILE_TOP + top + judged + 1) < (uint)frame.height);
      if (judged >= 0) {
        const Span peaks = peaks_of(above, here, below.size);
        weak = peaks > LOW ? weak | 1 << judged : weak;
        strong = peaks > HIGH ? strong | 1 << judged : strong;
      }
      above = here.size;
      here = below;
    }
    put_bits(&tile->peaks.weak[column], top, weak & ~strong);
    put_bits(&tile->peaks.strong[column], top, strong);
  }
}

KERNEL(canny_3) {
  SHARED Tile tile ALIGNED;
  BEGIN_JOB;
  const Sobel sobel = {1, {2, 1}, {0, 1}, false};
  read_tile(&job, &tile);
  GROUP_BARRIER();
  if (IS_L2) {
    find_peaks(&tile, job.out, &sobel, true, values);
  } else {
    find_peaks(&tile, job.out, &sobel, false, values);
  }
  GROUP_BARRIER();
  trace_tile(&tile.peaks, tile.in_turn.parents, job.out, scratch);
}

// OpenCV divides the gradient of aperture 7 by 16, and rounds it.
KERNEL(canny_5_or_7) {
  SHARED Tile tile ALIGNED;
  BEGIN_JOB;
  const int4 smooth = APERTURE == 5 ? 16 * (int4)(6, 4, 1, 0) : (int4)(20, 15, 6, 1);
  const int4 slope = APERTURE == 5 ? (int4)(0, 2, 1, 0) : (int4)(0, 5, 4, 1);
  const Sobel sobel = {3, {smooth.x, smooth.y, smooth.z, smooth.w}, {slope.x, slope.y, slope.z, slope.w}, true};
  read_tile(&job, &tile);
  GROUP_BARRIER();
  find_peaks(&tile, job.out, &sobel, IS_L2, values);
  GROUP_BARRIER();
  trace_tile(&tile.peaks, tile.in_turn.parents, job.out, scratch);
}
