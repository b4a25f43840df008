// Source: the input, sampled where a lens::Map says. It follows remap_positions.cl, remap_taps.cl and remap_blend.cl.

// Otherwise a block's taps are too many to hold, and finish() reads them row by row.
#define LOADS_AHEAD (SIDE <= 2)

typedef struct {
  Positions corners[ROWS];
#if LOADS_AHEAD
  Taps taps[ROWS];
#endif
} Loaded;

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  block_corners(job, place, located, loaded.corners);
#if LOADS_AHEAD
  load_block_taps(job, loaded.corners, loaded.taps);
#endif
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
#if LOADS_AHEAD
  UNROLLED(i, ROWS) block[i] = blend(&loaded->taps[i], loaded->corners[i]);
#else
  // The rows queue up for one copy of the code, since an array indexed by a variable would leave the registers.
  Loaded waiting = *loaded;
  Packed done[ROWS] = {0};
  ROLLED(turn, ROWS) {
    Taps taps;
    load_taps(job, waiting.corners[0], &taps);
    const Packed newest = pack(blend(&taps, waiting.corners[0]));
    UNROLLED(i, ROWS - 1) {
      waiting.corners[i] = waiting.corners[i + 1];
      done[i] = done[i + 1];
    }
    done[ROWS - 1] = newest;
  }
  UNROLLED(i, ROWS) block[i] = unpack(done[i]);
#endif
}
