// Sink: the largest of each byte under a shape, or with FLIP the smallest.
// A shape is nested boxes, from the widest to the tallest. Each phase spreads what it has so far to the left and right,
// and then takes in more rows above and below. So the rows of the widest box, which come first, spread furthest.

// As gstcl::Sweep.
#define PHASES (values.s0 & 255)
#define FLIP (values.s0 & 256 ? ~0u : 0)
#define RESUMES (values.s0 & 512)       // from what an earlier launch left in `scratch`
#define HAS_BUNDLES (values.s0 & 1024)  // in `scratch`: the peaks of each TILE_ROWS rows
#define ROWS_TAKEN as_short2(values.s1)
#define MARGIN values.s2
#define OWN_BYTES values.s3

#define TILE_ROWS 8
#define TILE_BYTES (CPU_SCHEDULE ? 2048 : GROUP * CHUNK)
// The spare chunk keeps a CPU's rows in different cache sets.
#define TILE_PITCH (TILE_BYTES / CHUNK + CPU_SCHEDULE)

#define RAISE(peaks, other) peaks = higher(peaks, other)

INLINE Frame scratch_frame(global uint* scratch, int width, int height) {
  const Frame frame = {(global uchar*)scratch, (width * PIXEL_BYTES + 63) & ~63, width, height};
  return frame;
}

INLINE Peaks peaks_of_rows(const Column* column, int first, int end) {
  Peaks peaks = 0;
  _Pragma("unroll 1") for (int y = first; y < end; y += 4) {
    UNROLLED(i, 4) RAISE(peaks, peaks_in(column, min(y + i, end - 1)));
  }
  return peaks;
}

INLINE Peaks peaks_of_many_rows(const Column* column, global uint* bundles, int first, int end) {
  const int first_bundle = (first + TILE_ROWS - 1) / TILE_ROWS, end_bundle = end / TILE_ROWS;
  if (!bundles || first_bundle >= end_bundle) return peaks_of_rows(column, first, end);
  Column bundled = *column;
  bundled.frame = scratch_frame(bundles, column->frame.width, column->frame.height / TILE_ROWS);
  const Peaks above = peaks_of_rows(column, first, first_bundle * TILE_ROWS);
  const Peaks below = peaks_of_rows(column, end_bundle * TILE_ROWS, end);
  return higher(higher(above, below), peaks_of_rows(&bundled, first_bundle, end_bundle));
}

// Row i of the tile takes in `count` rows from top + i on.
INLINE void take_rows(Peaks tile[TILE_ROWS], const Column* column, global uint* bundles, int top, int count) {
  Peaks rows[2 * TILE_ROWS];
  UNROLLED(i, TILE_ROWS - 1) rows[i] = peaks_in(column, top + i);
  if (count < TILE_ROWS - 1) {
    UNROLLED(k, TILE_ROWS - 2) {
      if (k == count) break;
      rows[k + TILE_ROWS - 1] = peaks_in(column, top + k + TILE_ROWS - 1);
      UNROLLED(i, TILE_ROWS) RAISE(tile[i], rows[i + k]);
    }
    return;
  }
  // All share the rows in the middle.
  Peaks above =
      peaks_of_many_rows(column, bundles, max(top + TILE_ROWS - 1, 0), min(top + count, column->frame.height));
  Peaks below = 0;
  RAISE(tile[TILE_ROWS - 1], above);
  UNROLLED(i, TILE_ROWS - 1) {
    RAISE(above, rows[TILE_ROWS - 2 - i]);
    RAISE(tile[TILE_ROWS - 2 - i], above);
    RAISE(below, peaks_in(column, top + count + i));
    RAISE(tile[i + 1], below);
  }
}

// The peaks of the bytes at `at`, `left` before it and `right` after it. Towards the tile's sides they are junk.
INLINE void spread(Peaks tile[TILE_ROWS], SHARED const Chunk* from, int at, int left, int right) {
#if !CPU_SCHEDULE && PIXEL_BYTES == 1
  // Within a word to each side, also those between.
  UNROLLED(less, 4) if (left == less + 1 && right == left) {
    UNROLLED(i, TILE_ROWS) {
      uint bytes[12];
      UNROLLED(k, 3) vstore4(peaks_of(from[i * TILE_PITCH + at / CHUNK + k - 1]), k, bytes);
      tile[i] = vload4(0, bytes + 4);
      UNROLLED(k, less + 1) tile[i] = higher(higher(tile[i], vload4(0, bytes + 3 - k)), vload4(0, bytes + 5 + k));
    }
    return;
  }
#endif
  UNROLLED(i, TILE_ROWS) {
    SHARED const Chunk* row = from + i * TILE_PITCH;
    const Peaks before = peaks_of(chunk_in(row, max(at - left, -CHUNK)));
    const Peaks after = peaks_of(chunk_in(row, min(at + right, TILE_BYTES)));
    tile[i] = higher(higher(peaks_of(row[at / CHUNK]), before), after);
  }
}

KERNEL(morphology) {
  // Two tiles that take turns, and what spread() may read around them.
  SHARED Chunk memory[1 + 2 * TILE_ROWS * TILE_PITCH + 2] ALIGNED;
  const Frame from = IN_FRAME, to = OUT_FRAME;
  const int origin = get_group_id(0) * OWN_BYTES - MARGIN;
  const int own_end = min(MARGIN + OWN_BYTES, to.width * PIXEL_BYTES - origin);
  int turn = 0;
  _Pragma("unroll 1") for (int y = get_group_id(1) * band, end = min(y + band, to.height); y < end; y += TILE_ROWS) {
    int16 phases = values;
    short2 taken = ROWS_TAKEN;
    ROLLED(phase, PHASES) {
      const short2 across = as_short2(phases.s4), reach = as_short2(phases.s5);
      const bool is_last = phase == PHASES - 1;
      SHARED const Chunk* before = memory + 1 + turn * TILE_ROWS * TILE_PITCH;
      SHARED Chunk* after = memory + 1 + (turn ^ 1) * TILE_ROWS * TILE_PITCH;
      IN_GROUP(chunk, (own_end + MARGIN + CHUNK - 1) / CHUNK) {
        const int at = chunk * CHUNK;
        if (is_last && (at < MARGIN || at >= own_end)) continue;
        Peaks tile[TILE_ROWS];
        if (phase > 0) {
          spread(tile, before, at, across.x, across.y);
        } else if (RESUMES) {
          const Column earlier = column_at(scratch_frame(scratch, to.width, to.height), origin + at, FLIP);
          UNROLLED(i, TILE_ROWS) tile[i] = peaks_in(&earlier, y + i);
        } else {
          UNROLLED(i, TILE_ROWS) tile[i] = 0;
        }
        const Column source = column_at(from, origin + at, FLIP);
        ROLLED(is_below, 2) {
          const int top = is_below ? y + taken.y + 1 : y - reach.x;
          const int count = is_below ? reach.y - taken.y : reach.x - taken.x;
          if (count > 0) take_rows(tile, &source, HAS_BUNDLES ? scratch : 0, top, count);
        }
        if (is_last) {
          const Column target = column_at(to, origin + at, FLIP);
          UNROLLED(i, TILE_ROWS) if (y + i < to.height) put_peaks(&target, y + i, tile[i]);
        } else {
          UNROLLED(i, TILE_ROWS) after[i * TILE_PITCH + chunk] = chunk_of(tile[i]);
        }
      }
      GROUP_BARRIER();
      turn ^= 1;
      taken = reach;
      phases = phases.s23456789abcdef01;
    }
  }
}

// Row y of the output holds the peaks of TILE_ROWS rows of the input.
KERNEL(bundle_rows) {
  const Frame from = IN_FRAME, to = OUT_FRAME;
  const int origin = get_group_id(0) * TILE_BYTES;
  for (int y = get_group_id(1) * band, end = min(y + band, to.height); y < end; ++y) {
    IN_GROUP(chunk, (min(TILE_BYTES, to.width * PIXEL_BYTES - origin) + CHUNK - 1) / CHUNK) {
      const Column source = column_at(from, origin + chunk * CHUNK, FLIP);
      const Column target = column_at(to, origin + chunk * CHUNK, FLIP);
      Peaks peaks = 0;
      UNROLLED(i, TILE_ROWS) RAISE(peaks, peaks_in(&source, y * TILE_ROWS + i));
      put_peaks(&target, y, peaks);
    }
  }
}
