// Sink: scales a plane by tables of weights, first down and then across, a strip at a time so that the sums in between
// stay in the cache or in local memory. Both passes add their taps in order.

// The output columns of a strip, and the most input columns that it reads.
#define STRIP values.sc
#define SPAN values.sd

// How ROWS rows of the output come from the input's.
typedef struct {
  Frame from[ROWS];  // starting at the first tap
  global const float* weights;
  int pitch;
} FiltersDown;

INLINE FiltersDown filters_down(Frame in, global const uint* table, int16 values, int y) {
  FiltersDown filters;
  UNROLLED(i, ROWS) {
    filters.from[i] = in;
    filters.from[i].data = row_of(in, TABLE_DOWN[y + i]);
  }
  filters.weights = (global const float*)TABLE_DOWN + PITCH_DOWN + y;
  filters.pitch = PITCH_DOWN;
  return filters;
}

INLINE void add_taps_down(const FiltersDown* filters, int taps, const Place* place, Floats sums[CHANNELS][ROWS]) {
  UNROLLED(c, CHANNELS) UNROLLED(i, ROWS) sums[c][i] = 0;
  global const float* weights = filters->weights;
#if !CPU_SCHEDULE
#pragma unroll 2
#endif
  for (int tap = 0; tap < taps; ++tap, weights += filters->pitch) {
    UNROLLED(i, ROWS) {
      const Pixels pixels = unpack(get_lanes(filters->from[i], place, tap));
      UNROLLED(c, CHANNELS) sums[c][i] = fma((Floats)weights[i], TO_FLOATS(pixels.channel[c]), sums[c][i]);
    }
  }
}

// Filters the input's columns from `x`. The loop is there twice, so that neither has a branch between its loads.
INLINE void filter_down(const FiltersDown* filters, int taps, int x, bool is_straight, Floats sums[CHANNELS][ROWS]) {
  Place place = {x, 0, true, true, x + LANE_INDEX};
  if (is_straight) {
    add_taps_down(filters, taps, &place, sums);
  } else {
    place.is_straight = false;
    place.columns = min(place.columns, (Ints)(filters->from[0].width - 1));
    add_taps_down(filters, taps, &place, sums);
  }
}

// The first input column that the outputs from `left` up to `right` read, and the one after the last.
INLINE int2 columns_read(global const uint* table, int16 values, int left, int right) {
  const int one_end = TABLE_ACROSS[left], other_end = TABLE_ACROSS[right - 1];
  return (int2)(min(one_end, other_end), max(one_end, other_end) + TAPS_ACROSS);
}

INLINE global const float* weights_across(global const uint* table, int16 values, int x, int tap) {
  return (global const float*)TABLE_ACROSS + (tap + 1) * PITCH_ACROSS + x;
}

INLINE PackedRun pack_sums(const FloatRun sums[CHANNELS]) {
  FloatRun levels[CHANNELS];
  UNROLLED(c, CHANNELS) levels[c] = LIMITED(sums[c], (FloatRun)0, (FloatRun)FULL_SCALE);
  return pack_levels(levels);
}

// The first `count` pixels of a run, down a column of the output.
INLINE void put_column(Frame out, int x, int y, PackedRun run, int count) {
  const RunLanes low = {run.word[0]}, high = {run.word[PIXEL_WORDS - 1]};
  UNROLLED(i, RUN)
  if (i < count) store_pixel_as(row_of(out, y + i) + x * PIXEL_BYTES, low.lane[i], high.lane[i], PIXEL_BYTES);
}
