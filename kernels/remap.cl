// Source: the input, sampled linearly where a lens::Map says.

#define BORDER_PIXEL(job) (uint)(job)->source_values.s0
#define ROW_SHIFT(job) (job)->source_values.s1
#define PITCH(job) (job)->source_values.s2

// 16.16 fixed point. A negative coordinate has a whole part beyond any frame.
typedef struct {
  Words x, y;
} Positions;

// Top left, top right, bottom left, bottom right.
typedef struct {
  Words pixel[4];
} Taps;

INLINE Positions stored_positions(const Job* job, const Place* place, int stored_row) {
  global const uint2* row = (global const uint2*)job->source_table + (uint)(stored_row * PITCH(job));
#if CPU_SCHEDULE
  if (place->is_straight) {
    const uint16 left = LOAD(uint, 16, global, row + place->x), right = LOAD(uint, 16, global, row + place->x + 8);
    const Positions positions = {(uint16)(left.even, right.even), (uint16)(left.odd, right.odd)};
    return positions;
  }
#endif
  Lanes x = {AS_WORDS(place->columns)}, y;
  EACH_LANE(i) {
    const uint2 position = row[x.lane[i]];
    x.lane[i] = position.x;
    y.lane[i] = position.y;
  }
  const Positions positions = {x.all, y.all};
  return positions;
}

// The positions on row `y`, and what each further row adds to them up to the next stored row.
INLINE Positions positions_on(const Job* job, const Place* place, int y, Positions* step) {
  const int shift = ROW_SHIFT(job), past_stored = y & (1 << shift) - 1;
  const Positions above = stored_positions(job, place, y >> shift);
  const Positions below = stored_positions(job, place, (y >> shift) + (shift > 0));
  step->x = AS_WORDS(AS_INTS(below.x - above.x) >> shift);
  step->y = AS_WORDS(AS_INTS(below.y - above.y) >> shift);
  // blend() keeps 8 binary places of x, so round to those.
  const Positions positions = {above.x + step->x * past_stored + 0x80, above.y + step->y * past_stored};
  return positions;
}

INLINE void block_positions(const Job* job, const Place* place, Positions positions[ROWS]) {
  const int top = place->rows[0];
  Positions step;
  positions[0] = positions_on(job, place, top, &step);
  if (ROW_SHIFT(job) > 0 && top % ROWS == 0 && place->rows[ROWS - 1] == top + ROWS - 1) {
    UNROLLED(i, ROWS - 1) {
      positions[i + 1].x = positions[i].x + step.x;
      positions[i + 1].y = positions[i].y + step.y;
    }
  } else {
    UNROLLED(i, ROWS - 1) positions[i + 1] = positions_on(job, place, place->rows[i + 1], &step);
  }
}

INLINE bool has_taps_inside(Frame in, uint x, uint y) {
  return x < (uint)(in.width - 1) << 16 & y < (uint)(in.height - 1) << 16;
}

INLINE uint4 taps_inside(Frame in, uint x, uint y) {
  // Counted in the largest unit that rows are aligned to, an index fits 32 bits in the largest frame.
#define UNIT (PIXEL_BYTES == 4 ? 4 : 1)
  const size_t at = (size_t)((y >> 16) * (in.stride / UNIT) + (x >> 16) * (PIXEL_BYTES / UNIT)) * UNIT;
  global const uchar *top = in.data + at, *bottom = in.data + in.stride + at;
  return (uint4)(load_pixel(top), load_pixel(top + PIXEL_BYTES), load_pixel(bottom), load_pixel(bottom + PIXEL_BYTES));
}

INLINE uint tap_or_border(const Job* job, ushort column, ushort row) {
  const bool is_inside = column < job->in.width & row < job->in.height;
  return is_inside ? load_pixel(row_of(job->in, row) + column * PIXEL_BYTES) : BORDER_PIXEL(job);
}

INLINE uint4 taps_anywhere(const Job* job, uint x, uint y) {
  const uint column = x >> 16, row = y >> 16;
  return (uint4)(tap_or_border(job, column, row), tap_or_border(job, column + 1, row),
                 tap_or_border(job, column, row + 1), tap_or_border(job, column + 1, row + 1));
}

#if CPU_SCHEDULE
INLINE Taps gather_taps(const Job* job, Positions positions) {
  Lanes x = {positions.x}, y = {positions.y};
  union {
    uint4 lane[16];
    uint16 quarter[4];
  } taps;
  EACH_LANE(i) {
    taps.lane[i] = has_taps_inside(job->in, x.lane[i], y.lane[i]) ? taps_inside(job->in, x.lane[i], y.lane[i])
                                                                  : taps_anywhere(job, x.lane[i], y.lane[i]);
  }
#define EVERY_FOURTH(lanes) \
  (uint16)(taps.quarter[0].lanes, taps.quarter[1].lanes, taps.quarter[2].lanes, taps.quarter[3].lanes)
  const Taps by_tap = {{EVERY_FOURTH(s048c), EVERY_FOURTH(s159d), EVERY_FOURTH(s26ae), EVERY_FOURTH(s37bf)}};
  return by_tap;
}

INLINE Taps load_taps(const Job* job, Positions positions) {
#if HAS_PERMUTE
  // A lens is smooth, so the taps of 16 neighbours mostly lie within 17 columns and 4 rows.
  const Words columns = positions.x >> 16, rows = positions.y >> 16;
  const int left = columns.s0, top = min(rows.s0, rows.sf);
  const Words across = columns - left, down = rows - top;
  const ulong2 strays = as_ulong2(CONVERT(char16, across > 15 | down > 2));
  if ((strays.x | strays.y) == 0 && left + 17 <= job->in.width && top + 4 <= job->in.height) {
    Words near[4][2];
    UNROLLED(i, 4) UNROLLED(k, 2) {
      near[i][k] = permute(load_run(row_of(job->in, top + i) + (left + k) * PIXEL_BYTES), across);
    }
    Taps taps;
    UNROLLED(i, 2) UNROLLED(k, 2) {
      taps.pixel[2 * i + k] = down == 2 ? near[i + 2][k] : down == 1 ? near[i + 1][k] : near[i][k];
    }
    return taps;
  }
#endif
  return gather_taps(job, positions);
}

INLINE void load_block_taps(const Job* job, const Positions positions[ROWS], Taps taps[ROWS]) {
  UNROLLED(i, ROWS) taps[i] = load_taps(job, positions[i]);
}
#else
// One branch for the block, so that all its loads are in flight together.
INLINE void load_block_taps(const Job* job, const Positions positions[ROWS], Taps taps[ROWS]) {
  bool is_inside = true;
  UNROLLED(i, ROWS) is_inside &= has_taps_inside(job->in, positions[i].x, positions[i].y);
  if (is_inside) {
    UNROLLED(i, ROWS) vstore4(taps_inside(job->in, positions[i].x, positions[i].y), 0, taps[i].pixel);
  } else {
    UNROLLED(i, ROWS) vstore4(taps_anywhere(job, positions[i].x, positions[i].y), 0, taps[i].pixel);
  }
}
#endif

// Across with 8 binary places and two channels to a multiply, then down with 16. Rounds only once.
INLINE Pixels blend(const Taps* taps, Positions positions) {
  const Words right = positions.x >> 8 & 255, left = 256 - right;
  const Words lower = positions.y & 0xffff, upper = 65536 - lower;
  Pixels pixels;
  UNROLLED(c, CHANNELS) {
    const int pair = c % 2;
    const bool has_two = pair + 2 < CHANNELS;
#define PAIR(tap) (taps->pixel[tap] >> 8 * (FIRST_BYTE + pair) & (has_two ? 0x00ff00ff : 0xff))
    Words top = PAIR(0) * left + PAIR(1) * right, bottom = PAIR(2) * left + PAIR(3) * right;
    if (has_two) {
      top = c < 2 ? top & 0xffff : top >> 16;
      bottom = c < 2 ? bottom & 0xffff : bottom >> 16;
    }
    pixels.channel[c] = (top * upper + (bottom * lower + (1 << 23))) >> 24;
  }
  return pixels;
}

INLINE void source(const Job* job, const Place* place, Pixels block[ROWS]) {
  Positions positions[ROWS];
  Taps taps[ROWS];
  block_positions(job, place, positions);
  load_block_taps(job, positions, taps);
  UNROLLED(i, ROWS) block[i] = blend(&taps[i], positions[i]);
}
