// Source: the components of an input that has no pixel format of its own here. It makes whole blocks only.
// The host defines either PACKING and SAMPLE_BITS, for grey, or IN_PLANES and LUMA_BYTE, for YUV.

typedef int Located;

typedef struct {
  Pixels rows[ROWS];
} Loaded;

INLINE Located locate(const Job* job, const Place* place) { return 0; }

#ifdef PACKING
INLINE uint pair_at(global const uchar* row, uint i) {
  return row[PACKING_LOW_BYTE(PACKING, SAMPLE_BITS, i)] | row[PACKING_HIGH_BYTE(PACKING, SAMPLE_BITS, i)] << 8;
}

INLINE Words grey_row(const Job* job, const Place* place, int y) {
#if SAMPLE_BITS == 16
  const Words words = get_lanes_as(job->in, place, y, 2).word[0];
  return PACKING == PACKING_BIG_ENDIAN ? words >> 8 | (words & 255) << 8 : words;
#else
  global const uchar* row = row_of(job->in, y);
  Lanes pairs = {AS_WORDS(place->columns)};
  if (place->is_straight) {
    // A block starts with a group of samples, so the offsets within it are constants.
    UNROLLED(i, LANES) pairs.lane[i] = pair_at(row + (uint)place->x * SAMPLE_BITS / 8, i);
  } else {
    EACH_LANE(i) pairs.lane[i] = pair_at(row, pairs.lane[i]);
  }
  return PACKING_SAMPLE(PACKING, SAMPLE_BITS, AS_WORDS(place->columns), pairs.all);
#endif
}

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Loaded loaded;
  UNROLLED(i, ROWS) loaded.rows[i].channel[0] = grey_row(job, place, row_in(place, i));
  return loaded;
}
#else
// A pixel mixes its own chroma sample with the next on its side. These are the quarters that the next one gets.
#define EVEN_COLUMN_SHARE(job) (uint)(job)->source_values.s0
#define ODD_COLUMN_SHARE(job) (uint)(job)->source_values.s1
#define EVEN_ROW_SHARE(job) (uint)(job)->source_values.s2
#define ODD_ROW_SHARE(job) (uint)(job)->source_values.s3
#define LUMA_STEP (IN_PLANES == 1 ? 2 : 1)
#define MIXED(own, next, share) (4 * (own) + (share) * ((next) - (own)))

#if CPU_SCHEDULE
#define OWN_SAMPLES s1122334455667788
#define NEXT_SAMPLES s0213243546576879
#else
#define OWN_SAMPLES s1122
#define NEXT_SAMPLES s0213
#endif

// Elements of a chroma row from the one before the block's first, as many as the block needs.
INLINE Words chroma_elements(Frame plane, const Place* place, int y, int bytes) {
  global const uchar* row = row_of(plane, y);
  const int first = place->x / 2 - 1;
  Lanes elements = {(Words)0};
#if CPU_SCHEDULE
  if (first >= 0 && first + LANES <= plane.width) return load_run_as(row + first * bytes, bytes).word[0];
  ROLLED(i, LANES / 2 + 2)
#else
  EACH_LANE(i)
#endif
  elements.lane[i] = load_pixel_as(row + inside(first + i, plane.width, BORDER_REPLICATE) * bytes, bytes).word[0];
  return elements.all;
}

// For each lane, four times U in the low half and four times V in the high half.
INLINE Words chroma_row(const Job* job, const Place* place, int y) {
#if IN_PLANES == 1
  Frame pairs = job->in;
  pairs.width = (pairs.width + 1) / 2;
  const Words samples = chroma_elements(pairs, place, y, 4) >> 8 * (1 - LUMA_BYTE) & 0xff00ff;
#elif IN_PLANES == 2
  const Words both = chroma_elements(job->in_chroma[0], place, y, 2);
  const Words samples = (both | both << 8) & 0xff00ff;
#else
  const Words samples =
      chroma_elements(job->in_chroma[0], place, y, 1) | chroma_elements(job->in_chroma[1], place, y, 1) << 16;
#endif
  const Words shares = (LANE_INDEX & 1) == 0 ? (Words)EVEN_COLUMN_SHARE(job) : (Words)ODD_COLUMN_SHARE(job);
  return MIXED(samples.OWN_SAMPLES, samples.NEXT_SAMPLES, shares);
}

INLINE Loaded load(const Job* job, const Place* place, Located located) {
  Words chroma[ROWS];
  UNROLLED(i, ROWS) {
    const int halved = inside(place->y / 2 - 1 + i, job->in_chroma[0].height, BORDER_REPLICATE);
    chroma[i] = chroma_row(job, place, IN_PLANES == 1 ? row_in(place, i) : halved);
  }
  UNROLLED(k, IN_PLANES - 1) UNROLLED(i, ROWS / 2) {
    PREFETCH(row_of(job->in_chroma[k], place->y / 2 + ROWS - 1 + i) + place->x / (IN_PLANES == 3 ? 2 : 1));
  }
  Loaded loaded;
  UNROLLED(i, ROWS) {
    const int own = 1 + i / 2, next = i % 2 ? own + 1 : own - 1;
    const uint share = i % 2 ? ODD_ROW_SHARE(job) : EVEN_ROW_SHARE(job);
    const Words sixteenths = (IN_PLANES == 1 ? 4 * chroma[i] : MIXED(chroma[own], chroma[next], share)) + 0x80008;
    const Words luma = get_lanes_as(job->in, place, row_in(place, i), LUMA_STEP).word[0];
    PREFETCH(row_of(job->in, place->y + ROWS + i) + place->x * LUMA_STEP);
    loaded.rows[i].channel[0] = luma >> 8 * LUMA_BYTE & 255;
    loaded.rows[i].channel[1] = sixteenths >> 4 & 255;
    loaded.rows[i].channel[2] = sixteenths >> 20;
  }
  return loaded;
}
#endif

INLINE void finish(const Job* job, const Loaded* loaded, Pixels block[ROWS]) {
  UNROLLED(i, ROWS) block[i] = loaded->rows[i];
}
