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
    UNROLLED(i, 2) PREFETCH(row + PITCH(job) + place->x + 8 * i);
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

// The stored rows around a row.
typedef struct {
  Positions above, below;
} Located;

typedef struct {
  Positions positions[ROWS];
  Taps taps[ROWS];
} Loaded;

INLINE Located around_row(const Job* job, const Place* place, int y) {
  const int row = y >> ROW_SHIFT(job);
  const Located located = {stored_positions(job, place, row), stored_positions(job, place, row + 1)};
  return located;
}

INLINE Located locate(const Job* job, const Place* place) {
  return around_row(job, place, min(max(place->y, 0), place->height - 1));
}

// The positions on row `y`, and what each further row adds to them up to the next stored row.
INLINE Positions positions_on(const Job* job, Located rows, int y, Positions* step) {
  const int shift = ROW_SHIFT(job), past_stored = y & (1 << shift) - 1;
  step->x = AS_WORDS(AS_INTS(rows.below.x - rows.above.x) >> shift);
  step->y = AS_WORDS(AS_INTS(rows.below.y - rows.above.y) >> shift);
  // blend() keeps 8 binary places of x, so round to those.
  const Positions positions = {rows.above.x + step->x * past_stored + 0x80, rows.above.y + step->y * past_stored};
  return positions;
}

INLINE void block_positions(const Job* job, const Place* place, Located located, Positions positions[ROWS]) {
  Positions step;
  if (ROW_SHIFT(job) > 0 && place->is_upright) {
    positions[0] = positions_on(job, located, place->y, &step);
    UNROLLED(i, ROWS - 1) {
      positions[i + 1].x = positions[i].x + step.x;
      positions[i + 1].y = positions[i].y + step.y;
    }
  } else {
    int rows[ROWS];
    UNROLLED(i, ROWS) rows[i] = row_in(place, i);
    UNROLLED(i, ROWS) positions[i] = positions_on(job, around_row(job, place, rows[i]), rows[i], &step);
  }
}

INLINE bool has_taps_inside(Frame in, uint x, uint y) {
  return x < (uint)(in.width - 1) << 16 & y < (uint)(in.height - 1) << 16;
}

// Counted in the largest unit that pixels are aligned to, an index fits 32 bits in the largest frame.
#if PIXEL_BYTES == 4
typedef uint Unit;
#else
typedef uchar Unit;
#endif

INLINE global const uchar* address_of(Frame in, uint column, uint row) {
  const uint index = row * (in.stride / (uint)sizeof(Unit)) + column * (PIXEL_BYTES / (uint)sizeof(Unit));
  return (global const uchar*)((global const Unit*)in.data + index);
}

INLINE uint4 taps_inside(Frame in, uint x, uint y) {
  global const uchar *top = address_of(in, x >> 16, y >> 16), *bottom = top + in.stride;
  return (uint4)(load_pixel(top).word[0], load_pixel(top + PIXEL_BYTES).word[0], load_pixel(bottom).word[0],
                 load_pixel(bottom + PIXEL_BYTES).word[0]);
}

INLINE uint tap_or_border(const Job* job, ushort column, ushort row) {
  const bool is_inside = column < job->in.width & row < job->in.height;
  return is_inside ? load_pixel(address_of(job->in, column, row)).word[0] : BORDER_PIXEL(job);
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

INLINE void load_block_taps(const Job* job, const Positions positions[ROWS], Taps taps[ROWS]) {
#if HAS_PERMUTE
  // A lens is smooth, so the taps of 16 neighbours mostly lie within 17 columns and 4 rows.
  const Frame in = job->in;
  Words across[ROWS], down[ROWS], widest = 0, tallest = 0;
  uint lefts[ROWS], tops[ROWS], rightmost = 0, lowest = 0;
  UNROLLED(i, ROWS) {
    const Words columns = positions[i].x >> 16, rows = positions[i].y >> 16;
    lefts[i] = columns.s0;
    tops[i] = min(rows.s0, rows.sf);
    across[i] = columns - lefts[i];
    down[i] = rows - tops[i];
    widest |= across[i];
    tallest = max(tallest, down[i]);
    rightmost = max(rightmost, lefts[i]);
    lowest = max(lowest, tops[i]);
  }
  const ulong2 strays = as_ulong2(CONVERT(char16, widest > 15 | tallest > 2));
  if ((strays.x | strays.y) == 0 && rightmost + 17 <= in.width && lowest + 4 <= in.height) {
    UNROLLED(i, ROWS) {
      global const uchar* corner = row_of(in, tops[i]) + lefts[i] * PIXEL_BYTES;
      PREFETCH(corner + (size_t)in.stride * (ROWS + 3));
      Words near[4][2];
      UNROLLED(row, 4) UNROLLED(k, 2) {
        near[row][k] = permute(load_run(corner + (size_t)in.stride * row + k * PIXEL_BYTES).word[0], across[i]);
      }
      UNROLLED(row, 2) UNROLLED(k, 2) {
        taps[i].pixel[2 * row + k] = down[i] == 2 ? near[row + 2][k] : down[i] == 1 ? near[row + 1][k] : near[row][k];
      }
    }
    return;
  }
#endif
  Positions all[ROWS];
  Taps gathered[ROWS];
  UNROLLED(i, ROWS) all[i] = positions[i];
  ROLLED(i, ROWS) gathered[i] = gather_taps(job, all[i]);
  UNROLLED(i, ROWS) taps[i] = gathered[i];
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
  const Words right = bytes_of(positions.x, 1), left = 256 - right;
  const Words lower = positions.y & 0xffff, upper = 65536 - lower;
  Pixels pixels;
  UNROLLED(c, CHANNELS) {
    const int pair = c % 2;
    const bool has_two = pair + 2 < CHANNELS;
#define PAIR(tap) \
  (has_two ? taps->pixel[tap] >> 8 * (FIRST_BYTE + pair) & 0x00ff00ff : bytes_of(taps->pixel[tap], FIRST_BYTE + c))
    Words top = PAIR(0) * left + PAIR(1) * right, bottom = PAIR(2) * left + PAIR(3) * right;
    if (has_two) {
      top = c < 2 ? top & 0xffff : top >> 16;
      bottom = c < 2 ? bottom & 0xffff : bottom >> 16;
    }
    pixels.channel[c] = (top * upper + (bottom * lower + (1 << 23))) >> 24;
  }
  return pixels;
}

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  block_positions(job, place, located, loaded.positions);
  load_block_taps(job, loaded.positions, loaded.taps);
  return loaded;
}

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = blend(&loaded->taps[i], loaded->positions[i]);
}
