// Frames in memory, and the arguments that every kernel takes.
// The host defines PIXEL_BYTES, CHANNELS (an x byte is none) and FIRST_BYTE, where the first channel lies.
// A pixel moves as one word, its first byte lowest. Rows start at multiples of four bytes.

typedef struct {
  global uchar* data;
  uint stride;
  int width, height;
} Frame;

typedef struct {
  Words channel[CHANNELS];
} Pixels;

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
  global const uint* source_table;
  int16 source_values;
  global const uint* point_table;
  local uint* point_memory;
} Job;

#if DECLARES_GROUP
#define GROUP_ATTRIBUTE __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#else
#define GROUP_ATTRIBUTE
#endif

// `band` is the number of rows for each work group. A launch with nothing but zeros does nothing.
#define KERNEL(name)                                                                                            \
  kernel GROUP_ATTRIBUTE void name(                                                                             \
      global const uchar* restrict in, global uchar* restrict out, global uint* restrict scratch, int8 layouts, \
      int band, global const uint* restrict source_table, int16 source_values,                                  \
      global const uint* restrict point_table, int16 point_values, global const uint* restrict table, int16 values)

INLINE Frame frame_at(global const uchar* buffer, int4 layout) {
  const Frame frame = {(global uchar*)buffer + (uint)layout.s0, layout.s1, layout.s2, layout.s3};
  return frame;
}

INLINE global uchar* row_of(Frame frame, int y) { return frame.data + (size_t)(uint)y * frame.stride; }

#define SHIFTED_CHANNEL(word, c) ((word) >> 8 * (FIRST_BYTE + (c)) & 255)

// Four of the eight bytes of two words. Only from the builtin does NVIDIA's compiler make one instruction.
#if defined(__clang__) || defined(__NV_CL_C_VERSION)
#define PICK_BYTES(low, high, a, b, c, d) \
  as_uint(__builtin_shufflevector(as_uchar4((uint)(low)), as_uchar4((uint)(high)), a, b, c, d))
#else
#define PICK_BYTES(low, high, a, b, c, d) \
  as_uint(shuffle2(as_uchar4((uint)(low)), as_uchar4((uint)(high)), (uchar4)(a, b, c, d)))
#endif

INLINE uint byte_of(uint word, int i) {
  return i == 0   ? word & 255
         : i == 1 ? PICK_BYTES(word, 0, 1, 4, 4, 4)
         : i == 2 ? PICK_BYTES(word, 0, 2, 4, 4, 4)
                  : word >> 24;
}

INLINE Words channel_of(Words words, int c) {
#if CPU_SCHEDULE
  return SHIFTED_CHANNEL(words, c);
#else
  Lanes lanes = {words};
  EACH_LANE(i) lanes.lane[i] = byte_of(lanes.lane[i], FIRST_BYTE + c);
  return lanes.all;
#endif
}

#if CHANNELS == 1
#define PACK(channel) ((channel)[0])
#elif CHANNELS == 4
#define PACK(channel) ((channel)[0] | (channel)[1] << 8 | (channel)[2] << 16 | (channel)[3] << 24)
#else
#define PACK(channel) \
  (((channel)[0] | (channel)[1] << 8 | (channel)[2] << 16) << 8 * FIRST_BYTE | (FIRST_BYTE ? 0xffu : 0xff000000u))
#endif

// As PACK, of levels from 0 to 255 that are still to be rounded.
INLINE Run pack_floats(const FloatRun levels[CHANNELS]) {
  union {
    Run all;
    uint lane[RUN];
  } channels[CHANNELS];
  UNROLLED(c, CHANNELS) channels[c].all = rounded(levels[c]);
#if !CPU_SCHEDULE && CHANNELS >= 3
  uint pixels[RUN];
  UNROLLED(i, RUN) {
    const uint low = PICK_BYTES(channels[0].lane[i], channels[1].lane[i], 0, 4, 0, 4);
    const uint high = CHANNELS == 4 ? PICK_BYTES(channels[2].lane[i], channels[CHANNELS - 1].lane[i], 0, 4, 0, 4)
                                    : channels[2].lane[i] | 0xff00;
    pixels[i] = FIRST_BYTE ? PICK_BYTES(low, high, 5, 0, 1, 4) : PICK_BYTES(low, high, 0, 1, 4, 5);
  }
  return vload4(0, pixels);
#else
  Run bytes[CHANNELS];
  UNROLLED(c, CHANNELS) bytes[c] = channels[c].all & 255;
  return PACK(bytes);
#endif
}

INLINE Pixels unpack(Words words) {
  Pixels pixels;
  UNROLLED(c, CHANNELS) pixels.channel[c] = channel_of(words, c);
  return pixels;
}

INLINE uint load_pixel(global const uchar* at) {
#if PIXEL_BYTES == 4
  return *(global const uint*)at;
#elif PIXEL_BYTES == 3
  return at[0] | at[1] << 8 | at[2] << 16;
#else
  return *at;
#endif
}

INLINE void store_pixel(global uchar* at, uint word) {
#if PIXEL_BYTES == 4
  *(global uint*)at = word;
#else
  UNROLLED(i, PIXEL_BYTES) at[i] = word >> 8 * i;
#endif
}

// A GPU moves 16 bytes at once only at an aligned address.
INLINE bool moves_runs(Frame frame) {
  return CPU_SCHEDULE || PIXEL_BYTES < 4 || ((uint)(size_t)frame.data | frame.stride) % 16 == 0;
}

#if CPU_SCHEDULE
INLINE Run load_run(global const uchar* at) {
#if PIXEL_BYTES == 4
  return LOAD(uint, 16, global, at);
#elif PIXEL_BYTES == 3
#define SPREAD(bytes) as_uint4(bytes.s0122345567889abb)
  return (Run)(SPREAD(LOAD(uchar, 16, global, at)), SPREAD(LOAD(uchar, 16, global, at + 12)),
               SPREAD(LOAD(uchar, 16, global, at + 24)), as_uint4(LOAD(uchar, 16, global, at + 32).s45667899abccdeff));
#else
  return CONVERT(uint16, LOAD(uchar, 16, global, at));
#endif
}

INLINE void store_run(global uchar* at, Run run) {
#if PIXEL_BYTES == 4
  STORE(uint, 16, global, at, run);
#elif PIXEL_BYTES == 3
  const uchar16 a = as_uchar16(run.s0123), b = as_uchar16(run.s4567);
  const uchar16 c = as_uchar16(run.s89ab), d = as_uchar16(run.scdef);
  STORE(uchar, 16, global, at, (uchar16)(a.s01245689, a.sacde, b.s0124));
  STORE(uchar, 16, global, at + 16, (uchar16)(b.s5689acde, c.s01245689));
  STORE(uchar, 16, global, at + 32, (uchar16)(c.sacde, d.s0124, d.s5689acde));
#else
  STORE(uchar, 16, global, at, CONVERT(uchar16, run));
#endif
}
#else
INLINE Run load_run(global const uchar* at) {
  global const uint* words = (global const uint*)at;
#if PIXEL_BYTES == 4
  return *(global const uint4*)at;
#elif PIXEL_BYTES == 3
  return (Run)(words[0], words[0] >> 24 | words[1] << 8, words[1] >> 16 | words[2] << 16, words[2] >> 8);
#else
  return (Run)words[0] >> (Run)(0, 8, 16, 24);
#endif
}

INLINE void store_run(global uchar* at, Run run) {
  global uint* words = (global uint*)at;
#if PIXEL_BYTES == 4
  *(global uint4*)at = run;
#elif PIXEL_BYTES == 3
  run &= 0xffffff;
  words[0] = run.s0 | run.s1 << 24;
  words[1] = run.s1 >> 8 | run.s2 << 16;
  words[2] = run.s2 >> 16 | run.s3 << 8;
#else
  words[0] = run.s0 | run.s1 << 8 | run.s2 << 16 | run.s3 << 24;
#endif
}
#endif

// Stores the part of a run that is inside the frame. `x` is a multiple of RUN.
INLINE void put_run(Frame frame, int x, int y, Run run) {
  global uchar* at = row_of(frame, y) + x * PIXEL_BYTES;
  if (x + RUN <= frame.width && moves_runs(frame)) {
    store_run(at, run);
    return;
  }
  union {
    Run all;
    uint lane[RUN];
  } words = {run};
#if CPU_SCHEDULE
  ROLLED(i, min(RUN, frame.width - x)) store_pixel(at + i * PIXEL_BYTES, words.lane[i]);
#else
  UNROLLED(i, RUN) if (x + i < frame.width) store_pixel(at + i * PIXEL_BYTES, words.lane[i]);
#endif
}

INLINE void put_lanes(Frame frame, int x, int y, Words words) {
#if LANES == 1
  store_pixel(row_of(frame, y) + x * PIXEL_BYTES, words);
#else
  put_run(frame, x, y, words);
#endif
}

INLINE Words get_lanes(Frame frame, const Place* place, int y) {
  global const uchar* row = row_of(frame, y);
#if LANES > 1
  if (place->is_straight && moves_runs(frame)) return load_run(row + place->x * PIXEL_BYTES);
#endif
  Lanes lanes = {AS_WORDS(place->columns)};
  EACH_LANE(i) lanes.lane[i] = load_pixel(row + lanes.lane[i] * PIXEL_BYTES);
  return lanes.all;
}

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

// Visits this work item's blocks.
#if CPU_SCHEDULE
#define EACH_COLUMN(x, width) for (int x = 0; x < (width); x += LANES)
#else
#define EACH_COLUMN(x, width) for (int x = (get_group_id(0) * GROUP + ITEM) * LANES, once = x < (width); once; once = 0)
#endif
#define EACH_BLOCK(x, y, width, height)                                                                               \
  _Pragma("unroll 1") for (int y = get_group_id(1) * band, band_end = min(y + band, height); y < band_end; y += ROWS) \
      EACH_COLUMN(x, width)
