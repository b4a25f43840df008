// Frames in memory, and the arguments that every kernel takes.

typedef struct {
  global uchar* data;
  uint stride;
  int width, height;
} Frame;

// ROWS rows of LANES pixels. Those outside the frame stand for others, as the border mode says.
typedef struct {
  int x, y;
  bool is_straight;  // whether all lanes are inside
  bool is_upright;   // whether all rows are
  Ints columns;      // inside the frame
  int height, border;
} Place;

typedef struct {
  Frame in, out;
  Frame in_chroma[2], out_chroma[2];
  global const uint *source_table, *source_findings, *point_findings;
  int16 source_values, output_values;
  local uint* point_memory;
} Job;

#if DECLARES_GROUP
#define GROUP_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#else
#define GROUP_ATTRIBUTE
#endif

// `band` is the number of rows for each work group. A launch with nothing but zeros does nothing.
#define KERNEL(name)                                                                                             \
  kernel GROUP_ATTRIBUTE void name(                                                                              \
      global const uchar* restrict in, global uchar* restrict out, global uint* restrict scratch, int16 layouts, \
      int band, global const uint* restrict source_table, global const uint* restrict source_findings,           \
      int16 source_values, global const uint* restrict point_table, global const uint* restrict point_findings,  \
      int16 point_values, global const uint* restrict table, int16 values, int16 output_values)

#define IN_FRAME frame_at(in, layouts.s0123)
#define OUT_FRAME frame_at(out, layouts.s89ab)

// A work group of a sink that works on strips has this many columns, of which it finishes all but the overlap.
// An output needs one more run to the left.
#if CPU_SCHEDULE
#define STRIP_COLUMNS 1024
#else
#define STRIP_COLUMNS (GROUP * LANES)
#endif
#define STRIP_WIDTH(overlap) ((STRIP_COLUMNS - (overlap)) / RUN * RUN - (HAS_OUTPUT ? RUN : 0))

INLINE Frame frame_at(global const uchar* buffer, int4 layout) {
  const Frame frame = {(global uchar*)buffer + (uint)layout.s0, layout.s1, layout.s2, layout.s3};
  return frame;
}

INLINE global uchar* row_of(Frame frame, int y) { return frame.data + (size_t)(uint)y * frame.stride; }

// A 4:2:0 plane of `frame`, from its offset and stride.
INLINE Frame chroma_at(global const uchar* buffer, int2 layout, Frame frame) {
  return frame_at(buffer, (int4)(layout, (frame.width + 1) / 2, (frame.height + 1) / 2));
}

// A GPU moves more than a word at once only at an aligned address.
INLINE bool moves_runs_of(Frame frame, int bytes) {
  return CPU_SCHEDULE || bytes % 2 || ((uint)(size_t)frame.data | frame.stride) % (bytes == 2 ? 8 : 16) == 0;
}

INLINE bool moves_runs(Frame frame) { return moves_runs_of(frame, PIXEL_BYTES); }

// Stores the part of a run that is inside the frame. `x` is a multiple of RUN.
INLINE void put_run_as(Frame frame, int x, int y, PackedRun run, int bytes) {
  global uchar* at = row_of(frame, y) + x * bytes;
  if (x + RUN <= frame.width && moves_runs_of(frame, bytes)) {
    store_run_as(at, run, bytes);
    return;
  }
  const RunLanes low = {run.word[0]}, high = {run.word[bytes / 8]};
#if CPU_SCHEDULE
  ROLLED(i, min(RUN, frame.width - x)) store_pixel_as(at + i * bytes, low.lane[i], high.lane[i], bytes);
#else
  UNROLLED(i, RUN) if (x + i < frame.width) store_pixel_as(at + i * bytes, low.lane[i], high.lane[i], bytes);
#endif
}

INLINE void put_run(Frame frame, int x, int y, PackedRun run) { put_run_as(frame, x, y, run, PIXEL_BYTES); }

#if LANES > 1
INLINE PackedRun as_run(Packed packed) {
  const PackedRun run = {{packed.word[0], packed.word[1]}};
  return run;
}
#endif

// For a place that is_one_run().
INLINE void store_lanes(global uchar* at, Packed packed) {
#if LANES == 1
  store_pixel_as(at, packed.word[0], packed.word[1], PIXEL_BYTES);
#else
  store_run_as(at, as_run(packed), PIXEL_BYTES);
#endif
}

INLINE void put_lanes(Frame frame, int x, int y, Packed packed) {
#if LANES == 1
  store_lanes(row_of(frame, y) + x * PIXEL_BYTES, packed);
#else
  put_run(frame, x, y, as_run(packed));
#endif
}

INLINE bool is_one_run(Frame frame, const Place* place, int bytes) {
  return LANES == 1 || place->is_straight && moves_runs_of(frame, bytes);
}

// For a place that is_one_run().
INLINE Packed get_run_as(Frame frame, const Place* place, int y, int bytes) {
#if LANES == 1
  const Pixel run = load_pixel_as(row_of(frame, y) + (uint)place->columns * bytes, bytes);
#else
  const PackedRun run = load_run_as(row_of(frame, y) + place->x * bytes, bytes);
#endif
  const Packed packed = {{run.word[0], run.word[bytes / 8]}};
  return packed;
}

INLINE Packed get_each_lane_as(Frame frame, const Place* place, int y, int bytes) {
  global const uchar* row = row_of(frame, y);
  Lanes words[2] = {{AS_WORDS(place->columns)}};
  EACH_LANE(i) {
    const Pixel pixel = load_pixel_as(row + words[0].lane[i] * bytes, bytes);
    words[0].lane[i] = pixel.word[0];
    if (bytes == 8) words[1].lane[i] = pixel.word[1];
  }
  const Packed packed = {{words[0].all, words[bytes / 8].all}};
  return packed;
}

INLINE Packed get_lanes_as(Frame frame, const Place* place, int y, int bytes) {
  return is_one_run(frame, place, bytes) ? get_run_as(frame, place, y, bytes)
                                         : get_each_lane_as(frame, place, y, bytes);
}

INLINE Packed get_lanes(Frame frame, const Place* place, int y) { return get_lanes_as(frame, place, y, PIXEL_BYTES); }

// As gstcl::Border.
enum { BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101, BORDER_WRAP };

// The column or row that stands for `i`. For BORDER_CONSTANT that is only somewhere safe to read.
INLINE int inside(int i, int size, int border) {
  if (border <= BORDER_REPLICATE || size == 1) return min(max(i, 0), size - 1);
  // One turn is the rule, so a loop is both smaller and faster than a division.
  const int edge_repeats = border == BORDER_REFLECT;
  _Pragma("unroll 1") while ((uint)i >= (uint)size) {
    const int wrapped = i < 0 ? i + size : i - size;
    const int reflected = i < 0 ? -i - edge_repeats : 2 * size - 2 + edge_repeats - i;
    i = border == BORDER_WRAP ? wrapped : reflected;
  }
  return i;
}

INLINE Place moved_to_row(Place place, int y) {
  place.y = y;
  place.is_upright = y >= 0 && y + ROWS <= place.height;
  return place;
}

INLINE Place place_at(int x, int y, Frame frame, int border) {
  Place place;
  Lanes columns = {AS_WORDS(x + LANE_INDEX)};
  place.is_straight = x >= 0 && x + LANES <= frame.width;
  if (!place.is_straight) EACH_LANE(i) columns.lane[i] = inside(columns.lane[i], frame.width, border);
  place.x = x;
  place.columns = AS_INTS(columns.all);
  place.height = frame.height;
  place.border = border;
  return moved_to_row(place, y);
}

INLINE int row_in(const Place* place, int i) { return inside(place->y + i, place->height, place->border); }

// At an edge, the columns mostly lie within the run that ends there. False if they do not.
INLINE bool permute_block_as(Frame frame, const Place* place, const int ys[ROWS], int bytes, Packed rows[ROWS]) {
#if HAS_PERMUTE
  const int left = place->x < 0 ? 0 : frame.width - RUN;
  const Words lanes = AS_WORDS(place->columns - left);
  if (frame.width >= RUN && in_all_lanes(lanes < RUN)) {
    UNROLLED(i, ROWS) {
      const PackedRun run = load_run_as(row_of(frame, ys[i]) + left * bytes, bytes);
      UNROLLED(k, 2) rows[i].word[k] = permute(run.word[k * bytes / 8], lanes);
    }
    return true;
  }
#endif
  return false;
}

// No branch comes between the loads of a block, so that they are in flight together.
INLINE void get_block_as(Frame frame, const Place* place, int bytes, Packed rows[ROWS]) {
  if (place->is_upright && is_one_run(frame, place, bytes)) {
    UNROLLED(i, ROWS) rows[i] = get_run_as(frame, place, place->y + i, bytes);
    UNROLLED(i, ROWS) UNROLLED(k, 2) {
      if (k <= bytes / 8) PREFETCH(row_of(frame, place->y + ROWS + i) + place->x * bytes + 64 * k);
    }
    return;
  }
  int ys[ROWS];
  UNROLLED(i, ROWS) ys[i] = place->y + i;
  if (!place->is_upright) UNROLLED(i, ROWS) ys[i] = row_in(place, i);
  if (is_one_run(frame, place, bytes)) {
    UNROLLED(i, ROWS) rows[i] = get_run_as(frame, place, ys[i], bytes);
  } else if (!permute_block_as(frame, place, ys, bytes, rows)) {
    UNROLLED(i, ROWS) rows[i] = get_each_lane_as(frame, place, ys[i], bytes);
  }
}

// Visits this work item's blocks.
#if CPU_SCHEDULE
#define EACH_COLUMN(x, width) for (int x = 0; x < (width); x += LANES)
#else
#define EACH_COLUMN(x, width) for (int x = (get_group_id(0) * GROUP + ITEM) * LANES, once = x < (width); once; once = 0)
#endif
#define EACH_BLOCK(x, y, width, height)                                                                               \
  _Pragma("unroll 1") for (int y = get_group_id(1) * band, band_end = min(y + band, height); y < band_end; y += ROWS) \
      EACH_COLUMN(x, width)
