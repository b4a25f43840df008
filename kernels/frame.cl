// Frames in memory, and the arguments that every kernel takes.
// The host defines PIXEL_BYTES, CHANNELS (an x byte is none) and FIRST_BYTE, where the first channel lies.
// A pixel moves as one word, its first byte lowest. Rows of four-byte pixels are aligned to four bytes.

typedef struct {
  global uchar* data;
  uint stride;
  int width, height;
} Frame;

typedef struct {
  Words channel[CHANNELS];
} Pixels;

// ROWS rows of LANES pixels, all inside the frame, though they need not be neighbours.
typedef struct {
  int x;             // of the first lane
  bool is_straight;  // whether the other lanes follow it
  Ints columns;
  int rows[ROWS];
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

#define CHANNEL_OF(word, c) ((word) >> 8 * (FIRST_BYTE + (c)) & 255)

#if CHANNELS == 1
#define PACK(channel) ((channel)[0])
#elif CHANNELS == 4
#define PACK(channel) ((channel)[0] | (channel)[1] << 8 | (channel)[2] << 16 | (channel)[3] << 24)
#else
#define PACK(channel) \
  (((channel)[0] | (channel)[1] << 8 | (channel)[2] << 16) << 8 * FIRST_BYTE | (FIRST_BYTE ? 0xffu : 0xff000000u))
#endif

INLINE Pixels unpack(Words words) {
  Pixels pixels;
  UNROLLED(c, CHANNELS) pixels.channel[c] = CHANNEL_OF(words, c);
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

// A GPU moves a run only at an aligned address.
INLINE bool is_aligned(Frame frame, uint alignment) {
  return CPU_SCHEDULE || ((uint)(size_t)frame.data | frame.stride) % alignment == 0;
}
#define RUN_ALIGNMENT (PIXEL_BYTES == 4 ? 16 : 4)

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
  if (x + RUN <= frame.width && is_aligned(frame, RUN_ALIGNMENT)) {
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
  if (place->is_straight && is_aligned(frame, RUN_ALIGNMENT)) return load_run(row + place->x * PIXEL_BYTES);
#endif
  Lanes lanes = {AS_WORDS(place->columns)};
  EACH_LANE(i) lanes.lane[i] = load_pixel(row + lanes.lane[i] * PIXEL_BYTES);
  return lanes.all;
}

// The block at (x, y). Whatever of it lies past the frame repeats the last column or row.
INLINE Place block_at(int x, int y, int width, int height) {
  Place place;
  place.x = x;
  place.is_straight = LANES == 1 || x + LANES <= width;
  place.columns = min(x + LANE_INDEX, (Ints)(width - 1));
  UNROLLED(i, ROWS) place.rows[i] = min(y + i, height - 1);
  return place;
}

// Visits this work item's blocks.
#define EACH_BLOCK(x, y, width, height)                                                           \
  for (int y = get_group_id(1) * band, band_end = min(y + band, height); y < band_end; y += ROWS) \
    for (int x = (get_group_id(0) * GROUP + ITEM) * LANES; x < (width); x += CPU_SCHEDULE ? LANES : 65536)

// As gstcl::Border.
enum { BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101, BORDER_WRAP };

// The column or row that stands for `i`. For BORDER_CONSTANT that is only somewhere safe to read.
INLINE int inside(int i, int size, int border) {
  if ((uint)i < (uint)size) return i;
  if (border <= BORDER_REPLICATE || size == 1) return i < 0 ? 0 : size - 1;
  const int period = border == BORDER_WRAP ? size : border == BORDER_REFLECT ? 2 * size : 2 * size - 2;
  const int phase = i < 0 ? period - 1 - (uint)~i % period : (uint)i % period;
  return phase < size ? phase : period - phase - (border == BORDER_REFLECT);
}
