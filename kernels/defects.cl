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

// Whether the mirror at an edge shows column or row `i` itself, `step` (-2, 0 or 2) from it.
INLINE Ints meets_itself(Ints i, int step, int size) {
  return step == 0 || size == 2 ? (Ints)-1 : i == (step < 0 ? 1 : size - 2);
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  const Ints columns = loaded->x + LANE_INDEX;
  UNROLLED(i, ROWS) {
#define AT(dx, dy) SHIFTED(Ints, loaded->rows[2 + i + (dy)], dx)
    const Ints centre = AT(0, 0), rows = loaded->y + i;
    Ints lowest = 65536, highest = -1;
    UNROLLED(k, 9) {
      const int right = k % 3 - 1, down = k / 3 - 1;
      const Ints is_near = right && down ? IS_GREEN(i) : (Ints)0;
      const Ints neighbour = is_near ? AT(right, down) : AT(2 * right, 2 * down);
      const Ints is_itself =
          ~is_near & meets_itself(columns, 2 * right, job->in.width) & meets_itself(rows, 2 * down, job->in.height);
      lowest = is_itself ? lowest : min(lowest, neighbour);
      highest = is_itself ? highest : max(highest, neighbour);
    }
    const Ints mended = centre - highest > THRESHOLD(job)  ? highest
                        : lowest - centre > THRESHOLD(job) ? lowest
                                                           : centre;
    block[i].channel[0] = AS_WORDS(highest < 0 ? centre : mended);
  }
}
