// Reads the square of taps from a corner on, and never outside the frame.
// The host defines FOLDS for any border but the constant one. Even unused, that code slows a fused blur by 6% on a GPU.

#define OUTSIDE_WORD(job, k) (uint)((k) ? (job)->source_values.s4 : (job)->source_values.s0)
#define OUTSIDE_MODE(job) (job)->source_values.s3

// A pixel's words may hold anything beyond its bytes.
typedef struct {
  Words word[SIDE][SIDE][PIXEL_WORDS];  // by row and column
} Taps;

#if CPU_SCHEDULE
// A row of taps is read in whole pieces, which may reach beyond it.
#define TAP_ROW_BYTES (SIDE * PIXEL_BYTES)
#define PIECE_WORDS (TAP_ROW_BYTES <= 4 ? 1 : TAP_ROW_BYTES <= 8 ? 2 : 4)
#define PIECES ((TAP_ROW_BYTES + 4 * PIECE_WORDS - 1) / (4 * PIECE_WORDS))
#define COLUMNS_READ ((4 * PIECE_WORDS * PIECES + PIXEL_BYTES - 1) / PIXEL_BYTES)
#define EACH_TAP ROLLED
#if SIDE > 4
#define EACH_TAP_ROW(row) ROLLED(row, SIDE)
#else
#define EACH_TAP_ROW(row) UNROLLED(row, SIDE)
#endif

INLINE bool in_all_lanes(Ints holds) {
  const ulong2 halves = as_ulong2(CONVERT(char16, holds));
  return (halves.x & halves.y) == ~0ul;
}
#else
#define COLUMNS_READ SIDE
#define EACH_TAP UNROLLED
#define EACH_TAP_ROW(row) UNROLLED(row, SIDE)

INLINE bool in_all_lanes(Ints holds) { return holds; }
#endif

INLINE Ints has_room(Words corner, int taps, int size) {
  return corner < (uint)(taps > 2 ? max(size + 1 - taps, 0) : size + 1 - taps) << 16;
}

INLINE bool has_taps_inside(Frame in, Positions corner) {
  return in_all_lanes(has_room(corner.x, COLUMNS_READ, in.width) & has_room(corner.y, SIDE, in.height));
}

// Counted in the largest unit that pixels are aligned to, an index fits 32 bits in the largest frame.
#if PIXEL_BYTES == 8
typedef uint2 Unit;
#elif PIXEL_BYTES == 4
typedef uint Unit;
#elif PIXEL_BYTES == 2
typedef ushort Unit;
#else
typedef uchar Unit;
#endif
#define UNIT_BYTES (uint)sizeof(Unit)

INLINE Words index_of(Frame in, Words column, Words row) {
  return row * (in.stride / UNIT_BYTES) + column * (PIXEL_BYTES / UNIT_BYTES);
}

INLINE global const uchar* address_of(Frame in, uint index) {
  return (global const uchar*)((global const Unit*)in.data + index);
}

#if CPU_SCHEDULE
// A piece for each lane, sorted by word. Plain loads beat the processors' gather instructions.
INLINE void gather_piece(global const uchar* origin, const volatile uint* indices, Words words[PIECE_WORDS]) {
#define PIECE(count, lane) LOAD(uint, count, global, origin + (size_t)indices[lane] * UNIT_BYTES)
#if PIECE_WORDS == 1
  Lanes lanes;
  UNROLLED(i, LANES) lanes.lane[i] = as_uint(LOAD(uchar, 4, global, origin + (size_t)indices[i] * UNIT_BYTES));
  words[0] = lanes.all;
#elif PIECE_WORDS == 2
#define FOUR_PIECES(i) \
  (ulong4)(as_ulong(PIECE(2, i)), as_ulong(PIECE(2, i + 1)), as_ulong(PIECE(2, i + 2)), as_ulong(PIECE(2, i + 3)))
  const Words left = as_uint16((ulong8)(FOUR_PIECES(0), FOUR_PIECES(4)));
  const Words right = as_uint16((ulong8)(FOUR_PIECES(8), FOUR_PIECES(12)));
  words[0] = (Words)(left.even, right.even);
  words[1] = (Words)(left.odd, right.odd);
#else
  Words fours[4];
  UNROLLED(i, 4) fours[i] = (Words)(PIECE(4, 4 * i), PIECE(4, 4 * i + 1), PIECE(4, 4 * i + 2), PIECE(4, 4 * i + 3));
  const Words evens[2] = {(Words)(fours[0].even, fours[1].even), (Words)(fours[2].even, fours[3].even)};
  const Words odds[2] = {(Words)(fours[0].odd, fours[1].odd), (Words)(fours[2].odd, fours[3].odd)};
  words[0] = (Words)(evens[0].even, evens[1].even);
  words[1] = (Words)(odds[0].even, odds[1].even);
  words[2] = (Words)(evens[0].odd, evens[1].odd);
  words[3] = (Words)(odds[0].odd, odds[1].odd);
#endif
}

INLINE void load_inside(Frame in, Positions corner, Taps* taps) {
  // Volatile keeps the indices in memory, from where they come cheaper than out of a vector.
  volatile Lanes indices;
  indices.all = index_of(in, corner.x >> 16, corner.y >> 16);
  UNROLLED(k, PIXEL_WORDS) PREFETCH(address_of(in, indices.lane[8 * k]) + (size_t)in.stride * (ROWS + SIDE));
  EACH_TAP_ROW(row) {
    Words words[PIECES * PIECE_WORDS + 1];
    words[PIECES * PIECE_WORDS] = 0;
    UNROLLED(i, PIECES) gather_piece(row_of(in, row) + 4 * PIECE_WORDS * i, indices.lane, &words[PIECE_WORDS * i]);
    UNROLLED(column, SIDE) UNROLLED(k, PIXEL_WORDS) {
      const int first = column * PIXEL_BYTES / 4 + k, shift = column * PIXEL_BYTES % 4 * 8;
      const bool straddles = PIXEL_BYTES == 3 && shift > 8;
      taps->word[row][column][k] = words[first] >> shift | (straddles ? words[first + 1] << 32 - shift : (Words)0);
    }
  }
}
#else
INLINE void load_inside(Frame in, Positions corner, Taps* taps) {
  global const uchar* at = address_of(in, index_of(in, corner.x >> 16, corner.y >> 16));
  UNROLLED(row, SIDE) {
    UNROLLED(column, SIDE) {
      const Pixel pixel = load_pixel(at + column * PIXEL_BYTES);
      UNROLLED(k, PIXEL_WORDS) taps->word[row][column][k] = pixel.word[k];
    }
    at += in.stride;
  }
}
#endif

// Between the lowest corner of any position and that of lens::kNowhere.
#define NOWHERE_BELOW -16200

INLINE Ints whole_part(Words coordinate) { return AS_INTS(coordinate + (16400 << 16) >> 16) - 16400; }

// The columns or rows that stand for SIDE of them from `first` on, under any border but the constant one.
INLINE void fold(Ints first, int size, int border, Ints indices[SIDE]) {
  if (CPU_SCHEDULE && (border == BORDER_REPLICATE || in_all_lanes(first >= 0 & first + SIDE <= size))) {
    UNROLLED(k, SIDE) indices[k] = LIMITED(first + k, (Ints)0, (Ints)(size - 1));
    return;
  }
  const Lanes firsts = {AS_WORDS(first)};
  Lanes folded[SIDE];
  EACH_LANE(i) {
    int near = firsts.lane[i];
    // inside() takes a turn for each frame's width, and a position may be thousands of them away.
    if (border != BORDER_REPLICATE && abs(near) > 2 * size) near %= max(2 * (size - (border == BORDER_REFLECT_101)), 1);
    EACH_TAP(k, SIDE) folded[k].lane[i] = inside(near + k, size, border);
  }
  UNROLLED(k, SIDE) indices[k] = AS_INTS(folded[k].all);
}

// The columns and rows to read. Those outside the frame give the border's colour.
INLINE void place_taps(const Job* job, Positions corner, Ints columns[SIDE], Ints rows[SIDE]) {
#if FOLDS
  const Ints top = whole_part(corner.y);
  fold(whole_part(corner.x), job->in.width, OUTSIDE_MODE(job), columns);
  fold(top, job->in.height, OUTSIDE_MODE(job), rows);
  UNROLLED(i, SIDE) rows[i] = top < NOWHERE_BELOW ? top : rows[i];
#else
  UNROLLED(i, SIDE) {
    columns[i] = AS_INTS((corner.x >> 16) + i & 0xffff);
    rows[i] = AS_INTS((corner.y >> 16) + i & 0xffff);
  }
#endif
}

INLINE Ints misses(Words corner, int size) { return corner + (SIDE - 1 << 16) >> 16 >= (uint)(size + SIDE - 1); }

INLINE void load_anywhere(const Job* job, Positions corner, Taps* taps) {
  const Frame in = job->in;
  if (CPU_SCHEDULE && !FOLDS && in_all_lanes(misses(corner.x, in.width) | misses(corner.y, in.height))) {
    EACH_TAP_ROW(row) UNROLLED(column, SIDE) UNROLLED(k, PIXEL_WORDS) taps->word[row][column][k] = OUTSIDE_WORD(job, k);
    return;
  }
  Ints columns[SIDE], rows[SIDE];
  place_taps(job, corner, columns, rows);
  EACH_TAP(row, SIDE) EACH_TAP(column, SIDE) {
    const Words x = AS_WORDS(columns[column]), y = AS_WORDS(rows[row]);
    const Lanes is_inside = {AS_WORDS(x < (uint)in.width & y < (uint)in.height)}, indices = {index_of(in, x, y)};
    Lanes words[PIXEL_WORDS];
    EACH_LANE(i) {
      Pixel pixel = {{OUTSIDE_WORD(job, 0), OUTSIDE_WORD(job, 1)}};
      if (is_inside.lane[i]) pixel = load_pixel(address_of(in, indices.lane[i]));
      UNROLLED(k, PIXEL_WORDS) words[k].lane[i] = pixel.word[k];
    }
    UNROLLED(k, PIXEL_WORDS) taps->word[row][column][k] = words[k].all;
  }
}

INLINE void load_taps(const Job* job, Positions corner, Taps* taps) {
  if (has_taps_inside(job->in, corner)) {
    load_inside(job->in, corner, taps);
  } else {
    load_anywhere(job, corner, taps);
  }
}

#if HAS_PERMUTE && INTERPOLATION == LINEAR && PIXEL_WORDS == 1
// A lens is smooth, so the taps of 16 neighbours mostly lie within 17 columns and 4 rows. False if they do not.
INLINE bool permute_block_taps(Frame in, const Positions corners[ROWS], Taps taps[ROWS]) {
  Words across[ROWS], down[ROWS], widest = 0, tallest = 0;
  uint lefts[ROWS], tops[ROWS], rightmost = 0, lowest = 0;
  UNROLLED(i, ROWS) {
    const Words columns = corners[i].x >> 16, rows = corners[i].y >> 16;
    lefts[i] = columns.s0;
    tops[i] = min(rows.s0, rows.sf);
    across[i] = columns - lefts[i];
    down[i] = rows - tops[i];
    widest |= across[i];
    tallest = max(tallest, down[i]);
    rightmost = max(rightmost, lefts[i]);
    lowest = max(lowest, tops[i]);
  }
  if (!in_all_lanes(widest < 16 & tallest < 3) || rightmost + 17 > in.width || lowest + 4 > in.height) return false;
  UNROLLED(i, ROWS) {
    global const uchar* corner = row_of(in, tops[i]) + lefts[i] * PIXEL_BYTES;
    PREFETCH(corner + (size_t)in.stride * (ROWS + 3));
    Words near[4][2];
    UNROLLED(row, 4) UNROLLED(k, 2) {
      near[row][k] = permute(load_run(corner + (size_t)in.stride * row + k * PIXEL_BYTES).word[0], across[i]);
    }
    UNROLLED(row, 2) UNROLLED(k, 2) {
      taps[i].word[row][k][0] = down[i] == 2 ? near[row + 2][k] : down[i] == 1 ? near[row + 1][k] : near[row][k];
    }
  }
  return true;
}
#else
INLINE bool permute_block_taps(Frame in, const Positions corners[ROWS], Taps taps[ROWS]) { return false; }
#endif

INLINE void load_block_taps(const Job* job, const Positions corners[ROWS], Taps taps[ROWS]) {
#if CPU_SCHEDULE
  if (permute_block_taps(job->in, corners, taps)) return;
  // The loop works on copies, which leaves the originals in registers.
  Positions all[ROWS];
  Taps gathered[ROWS];
  UNROLLED(i, ROWS) all[i] = corners[i];
  ROLLED(i, ROWS) load_taps(job, all[i], &gathered[i]);
  UNROLLED(i, ROWS) taps[i] = gathered[i];
#else
  // One branch for the block, so that all its loads are in flight together.
  bool is_inside = true;
  UNROLLED(i, ROWS) is_inside &= has_taps_inside(job->in, corners[i]);
  if (is_inside) {
    UNROLLED(i, ROWS) load_inside(job->in, corners[i], &taps[i]);
  } else {
    UNROLLED(i, ROWS) load_anywhere(job, corners[i], &taps[i]);
  }
#endif
}
