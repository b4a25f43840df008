// Sink: scales, crops and flips a plane by tables of weights, first down and then across, and swaps its axes.
// Between the two the ROWS sums of a column lie together, so that one read serves four rows.

// For each axis `table` holds the first tap of every output, and then a row of weights for each tap.
#define TAPS_ACROSS values.s0
#define TAPS_DOWN values.s1
#define PITCH_ACROSS values.s2
#define PITCH_DOWN values.s3
#define TABLE_DOWN (table + (TAPS_ACROSS + 1) * PITCH_ACROSS)
// The input columns that are read, both multiples of RUN. Taps across count from the first.
#define FIRST_COLUMN values.s4
#define COLUMNS values.s5
#define BORDER_PIXEL as_uint2(values.s67)
// Left, top, right and bottom of the part of the output that is not border.
#define PICTURE values.s89ab

// ZIP alternates the elements of two runs. QUARTER makes a run of a float4 for each of RUN / 4 pixels.
#if CPU_SCHEDULE
#define ZIP_LOW(a, b) SHUFFLE(Run, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define ZIP_HIGH(a, b) SHUFFLE(Run, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
#define QUARTER(sums, first) (FloatRun)((sums)[(first)[0]], (sums)[(first)[1]], (sums)[(first)[2]], (sums)[(first)[3]])
#define QUARTER_WEIGHTS(at) LOAD(float, 4, global, at).s0000111122223333
#else
#define ZIP_LOW(a, b) (FloatRun)((a).x, (b).x, (a).y, (b).y)
#define ZIP_HIGH(a, b) (FloatRun)((a).z, (b).z, (a).w, (b).w)
#define QUARTER(sums, first) (sums)[*(first)]
#define QUARTER_WEIGHTS(at) (FloatRun)(as_float(*(at)))
#endif

INLINE void filter_down(Frame in, global const uint* table, int16 values, int x, int y, global float4* sums) {
  const Place place = place_at(FIRST_COLUMN + x, 0, in, BORDER_REPLICATE);
  FloatRun rows[CHANNELS][ROWS];
  UNROLLED(c, CHANNELS) UNROLLED(i, ROWS) rows[c][i] = 0;
  ROLLED(tap, TAPS_DOWN) UNROLLED(i, ROWS) {
    const Pixels pixels = unpack(get_lanes(in, &place, TABLE_DOWN[y + i] + tap));
    PREFETCH(row_of(in, TABLE_DOWN[y + i] + tap) + (place.x + 8 * RUN) * PIXEL_BYTES);
    const FloatRun weight = as_float(TABLE_DOWN[(tap + 1) * PITCH_DOWN + y + i]);
    UNROLLED(c, CHANNELS) rows[c][i] = fma(weight, TO_FLOATS(pixels.channel[c]), rows[c][i]);
  }
  UNROLLED(c, CHANNELS) {
    global FloatRun* at = (global FloatRun*)(sums + c * COLUMNS + x);
    const FloatRun even[] = {ZIP_LOW(rows[c][0], rows[c][2]), ZIP_HIGH(rows[c][0], rows[c][2])};
    const FloatRun odd[] = {ZIP_LOW(rows[c][1], rows[c][3]), ZIP_HIGH(rows[c][1], rows[c][3])};
    UNROLLED(k, 2) {
      at[2 * k] = ZIP_LOW(even[k], odd[k]);
      at[2 * k + 1] = ZIP_HIGH(even[k], odd[k]);
    }
  }
}

INLINE FloatRun unzipped(FloatRun low, FloatRun high, bool odd) {
  return odd ? (FloatRun)(low.odd, high.odd) : (FloatRun)(low.even, high.even);
}

INLINE void filter_across(Frame out, global const uint* table, int16 values, int x, int y, global const float4* sums) {
  FloatRun quarters[CHANNELS][4];
  UNROLLED(q, 4) {
    global const uint* first = table + x + q * RUN / 4;
    UNROLLED(c, CHANNELS) quarters[c][q] = 0;
    ROLLED(tap, TAPS_ACROSS) {
      const FloatRun weights = QUARTER_WEIGHTS(first + (tap + 1) * PITCH_ACROSS);
      UNROLLED(c, CHANNELS) quarters[c][q] = fma(weights, QUARTER(sums + c * COLUMNS + tap, first), quarters[c][q]);
    }
  }
  const int4 picture = PICTURE;
  const Ints is_beside = x + LANE_INDEX < picture.x | x + LANE_INDEX >= picture.z;
  UNROLLED(i, ROWS) {
    FloatRun levels[CHANNELS];
    UNROLLED(c, CHANNELS) {
      const FloatRun level = unzipped(unzipped(quarters[c][0], quarters[c][1], i % 2),
                                      unzipped(quarters[c][2], quarters[c][3], i % 2), i / 2);
      levels[c] = LIMITED(level, (FloatRun)0, (FloatRun)FULL_SCALE);
    }
    PREFETCH(row_of(out, y + ROWS + i) + x * PIXEL_BYTES);
    PackedRun run = pack_levels(levels);
    if (x < picture.x || x + RUN > picture.z || y < picture.y || y + ROWS > picture.w) {
      const Ints is_border = is_beside | -(y + i < picture.y || y + i >= picture.w);
      run.word[0] = is_border ? (Run)(BORDER_PIXEL.x | FILLER(CHANNELS, FIRST_BYTE)) : run.word[0];
      run.word[1] = is_border ? (Run)BORDER_PIXEL.y : run.word[1];
    }
    if (y + i < out.height) put_run(out, x, y + i, run);
  }
}

#define SUMS(index) ((global float4*)scratch + (size_t)(index)*CHANNELS * COLUMNS)

#if CPU_SCHEDULE
// Each work group uses the same sums again, so they stay in the cache.
KERNEL(resample) {
  const Frame frame = OUT_FRAME;
  const int top = get_group_id(1) * band;
  for (int y = top; y < min(top + band, frame.height); y += ROWS) {
    EACH_COLUMN(x, COLUMNS) filter_down(IN_FRAME, table, values, x, y, SUMS(get_group_id(1)));
    EACH_COLUMN(x, frame.width) filter_across(frame, table, values, x, y, SUMS(get_group_id(1)));
  }
}
#else
KERNEL(resample_down) {
  EACH_BLOCK(x, y, COLUMNS, OUT_FRAME.height) filter_down(IN_FRAME, table, values, x, y, SUMS(y / ROWS));
}

KERNEL(resample_across) {
  const Frame frame = OUT_FRAME;
  EACH_BLOCK(x, y, frame.width, frame.height) filter_across(frame, table, values, x, y, SUMS(y / ROWS));
}
#endif

KERNEL(transpose) {
  const Frame from = IN_FRAME, to = OUT_FRAME;
  EACH_BLOCK(x, y, to.width, to.height) {
    ROLLED(lane, min(LANES, to.width - x)) UNROLLED(i, ROWS) {
      const int row = min(y + i, to.height - 1);
      const Pixel pixel = load_pixel(row_of(from, x + lane) + row * PIXEL_BYTES);
      store_pixel_as(row_of(to, row) + (x + lane) * PIXEL_BYTES, pixel.word[0], pixel.word[1], PIXEL_BYTES);
    }
  }
}
