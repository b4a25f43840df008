// Source: grey in one of a sensor's layouts, through mosaic.cl. It makes whole blocks only.

typedef int Located;

typedef struct {
  Window rows[8];
} Loaded;

INLINE Located locate(const Job* job, const Place* place) { return 0; }

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  load_block_windows(job->in, place, 0, loaded.rows);
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i].channel[0] = AS_WORDS(SHIFTED(Ints, loaded->rows[i], 0));
}
