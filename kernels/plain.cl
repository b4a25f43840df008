// Source: the input's own pixels.

INLINE void source(const Job* job, const Place* place, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = unpack(get_lanes(job->in, place, place->rows[i]));
}
