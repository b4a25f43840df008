// From a frame's histograms to its tone curves, by one work group. docs/clautogamma.md gives the formulas.
// Levels and factors have 16 binary places.

#define SAMPLE_STEP values.s0
#define SAMPLES (uint) values.s1  // of each colour
#define RANK (uint) values.s2
#define IS_LINKED values.s3
#define MARGIN values.s4
#define MAX_GAIN values.s5
#define LOG_TARGET values.s6  // LOG_BITS binary places
#define MIN_EXPONENT values.s7
#define MAX_EXPONENT values.s8
#define SMOOTHING values.s9

#define BINS (COLOURS * 256)
#define ONE 65536

// As gstcl::ToneCurves.
typedef struct {
  uchar levels[3 * 256];
  int low[3], high[3];
  int exponent;
} Curves;

typedef struct {
  uint counts[BINS];
  uint ranked[BINS];  // the counts that a colour takes its percentiles from
  uint ranked_sixteens[BINS / 16];
  int ends[COLOURS][2];
  ulong brightness[256];
  ulong brightness_sixteens[16];
} CurveMemory;

// The index in `counts`, taken from the top down if `flip` is 15, where the running sum reaches *rank.
// Leaves the rank within that entry.
INLINE int find_rank(local const uint* counts, int flip, uint* rank) {
  uint sum = 0, before = 0;
  int passed = 0;
  UNROLLED(i, 15) {
    sum += counts[i ^ flip];
    passed += sum < *rank;
    before = sum < *rank ? sum : before;
  }
  *rank -= before;
  return passed ^ flip;
}

// The stretched level, times *divisor.
INLINE uint stretched(int level, local const int* ends, int16 values, uint* divisor) {
  const int low = ends[0], high = ends[1], range = high - low;
  *divisor = max(range, 1);
  if (range <= 0) return level * ONE;
  const int widening = min(MARGIN, range * min(MAX_GAIN - ONE, range * (ONE / 8)) / 2);
  const int from = max(low * ONE - widening, 0), to = min(high * ONE + widening, 255 * ONE);
  return clamp((long)from * range + (long)(level - low) * (to - from), 0L, 255L * ONE * range);
}

// The luma weights, in 5000ths.
INLINE uint weight_of(int colour) {
#if COLOURS == 1
  return 5000;
#else
  return FIRST_COLOUR + colour == GREEN_CHANNEL ? 3576 : FIRST_COLOUR + colour == RED_CHANNEL ? 1063 : 361;
#endif
}

// `brightness` sums the weighted, stretched levels, with 12 binary places.
INLINE int exponent_for(ulong brightness, int16 values) {
  const ulong white = (ulong)SAMPLES * 5000 * (255 << 12);
  if (brightness == 0 || brightness == white) return ONE;
  const long exponent = (long)-LOG_TARGET * ONE / max(fixed_log2(white) - fixed_log2(brightness), 1);
  return clamp(exponent, (long)MIN_EXPONENT, (long)MAX_EXPONENT);
}

INLINE void take_counts(local CurveMemory* memory, int level, const uint counts[COLOURS], bool is_linked) {
  uint pooled = 0;
  UNROLLED(c, COLOURS) pooled += counts[c];
  UNROLLED(c, COLOURS) {
    memory->counts[256 * c + level] = counts[c];
    memory->ranked[256 * c + level] = is_linked ? pooled : counts[c];
  }
}

// After take_counts() for each level. `past` holds the smoothed curves from frame to frame.
INLINE void make_curves(local CurveMemory* memory, int16 values, global int* past, global Curves* curves) {
  IN_GROUP(i, BINS / 16) {
    local const uint4* fours = (local const uint4*)memory->ranked + 4 * i;
    const uint4 sum = fours[0] + fours[1] + fours[2] + fours[3];
    memory->ranked_sixteens[i] = sum.x + sum.y + sum.z + sum.w;
  }
  GROUP_BARRIER();

  IN_GROUP(i, 2 * COLOURS) {
    const int c = i / 2, is_high = i % 2;
    uint rank = RANK;
    const int sixteen = find_rank(memory->ranked_sixteens + 16 * c, 15 * is_high, &rank);
    const int level = 16 * sixteen + find_rank(memory->ranked + 256 * c + 16 * sixteen, 15 * is_high, &rank);
    memory->ends[c][is_high] = level;
    (is_high ? curves->high : curves->low)[c] = level;
  }
  GROUP_BARRIER();

  IN_GROUP(level, 256) {
    ulong sum = 0;
    UNROLLED(c, COLOURS) {
      uint divisor;
      const uint scaled = stretched(level, memory->ends[c], values, &divisor);
      sum += (ulong)((scaled / divisor + 8) >> 4) * weight_of(c) * memory->counts[256 * c + level];
    }
    memory->brightness[level] = sum;
  }
  GROUP_BARRIER();

  IN_GROUP(i, 16) {
    ulong sum = 0;
    UNROLLED(k, 16) sum += memory->brightness[16 * k + i];
    memory->brightness_sixteens[i] = sum;
  }
  GROUP_BARRIER();

  ulong brightness = 0;
  UNROLLED(i, 16) brightness += memory->brightness_sixteens[i];
  const int exponent = exponent_for(brightness, values);
  if (ITEM == 0) curves->exponent = exponent;
  IN_GROUP(i, 256) UNROLLED(c, COLOURS) {
    const int bin = 256 * c + i;
    uint divisor;
    const uint scaled = stretched(i, memory->ends[c], values, &divisor);
    const long halvings = max(fixed_log2(255L * ONE * divisor) - fixed_log2(max(scaled, 1u)), 0);
    int level = scaled ? (long)fixed_exp2_down(halvings * exponent >> 16) * 255 >> 14 : 0;
    if (SMOOTHING) level += (long)(past[bin] - level) * SMOOTHING >> 16;
    past[bin] = level;
    curves->levels[bin] = (level + ONE / 2) >> 16;
  }
}
