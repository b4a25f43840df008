// Source: the input's own pixels.

typedef int Located;

typedef struct {
  Packed rows[ROWS];
} Loaded;

INLINE Located locate(const Job* job, const Place* place) { return 0; }

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  if (place->is_upright && (LANES == 1 || place->is_straight && moves_runs(job->in))) {
    UNROLLED(i, ROWS) loaded.rows[i] = get_lanes(job->in, place, place->y + i);
    UNROLLED(i, ROWS)
    UNROLLED(k, PIXEL_WORDS) PREFETCH(row_of(job->in, place->y + ROWS + i) + place->x * PIXEL_BYTES + 64 * k);
  } else {
    UNROLLED(i, ROWS) loaded.rows[i] = get_lanes(job->in, place, row_in(place, i));
  }
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = unpack(loaded->rows[i]);
}
