// Source: a sensor's samples with those that stand out from their own colour replaced, in whole blocks only.

#define THRESHOLD(job) (job)->source_values.s0

typedef int Located;

typedef struct {
  Window rows[8];
  int x, y;
} Loaded;

INLINE Located locate(const Job* job, const Place* place) { return 0; }

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  load_block_windows(job->in, place, 2, loaded.rows);
  loaded.x = place->x;
  loaded.y = place->y;
  return loaded;
}

INLINE Ints is_next_to_corner(Ints columns, int y, int dx, int dy, Frame frame) {
  return y == (dy < 0 ? 1 : frame.height - 2) ? columns == (dx < 0 ? 1 : frame.width - 2) : (Ints)0;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  const Ints columns = loaded->x + LANE_INDEX;
  UNROLLED(i, ROWS) {
#define AT(dx, dy) SHIFTED(Ints, loaded->rows[2 + i + (dy)], dx)
#define FAR_CORNER(dx, dy) \
  (is_next_to_corner(columns, y, dx, dy, job->in) ? AT(-2 * (dx), -2 * (dy)) : AT(2 * (dx), 2 * (dy)))
#define CORNER(dx, dy) (IS_GREEN(i) ? AT(dx, dy) : FAR_CORNER(dx, dy))
    // Next to an edge the mirror shows the sample itself, so the other side stands in.
    const int y = loaded->y + i;
    const Ints centre = AT(0, 0);
    const Ints around[] = {CORNER(-1, -1),
                           CORNER(1, -1),
                           CORNER(-1, 1),
                           CORNER(1, 1),
                           columns == 1 ? AT(2, 0) : AT(-2, 0),
                           columns == job->in.width - 2 ? AT(-2, 0) : AT(2, 0),
                           y == 1 ? AT(0, 2) : AT(0, -2),
                           y == job->in.height - 2 ? AT(0, -2) : AT(0, 2)};
    Ints lowest = around[0], highest = around[0];
    UNROLLED(k, 8) {
      lowest = min(lowest, around[k]);
      highest = max(highest, around[k]);
    }
    block[i].channel[0] = AS_WORDS(centre - highest > THRESHOLD(job)  ? highest
                                   : lowest - centre > THRESHOLD(job) ? lowest
                                                                      : centre);
  }
}
