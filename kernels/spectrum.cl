// Sink: what goes before and after the Fourier transform, which gst/elements/fourier.cpp launches.
// The spectrum's rows are padded to whole runs. That of a real frame is symmetric, so only its left half is read.

#define TAKES_COMPLEX values.s0

// In `scratch`. Powers are squared magnitudes, whose bits sort as they do.
typedef struct {
  uint least_power, most_power;
  float background_sum;
} Extremes;

// A narrower range of logarithms is rounding noise: the spectrum of a single dot is flat.
#define NARROWEST_RANGE 0.001f

#if LANES == 1
typedef float2 Bins;
#else
typedef float16 Bins;
#endif

INLINE int median(int a, int b, int c) { return max(min(a, b), min(max(a, b), c)); }

// The level of a frame that is mostly flat. Rounding errors grow with the largest bin, so the transform runs without
// it.
INLINE int background_of(Frame frame) {
  int level[9];
  UNROLLED(i, 9) level[i] = row_of(frame, frame.height * (i * 4 % 9 * 2 + 1) / 18)[frame.width * (2 * i + 1) / 18];
  return median(median(level[0], level[3], level[6]), median(level[1], level[4], level[7]),
                median(level[2], level[5], level[8]));
}

KERNEL(take_samples) {
  BEGIN_JOB;
  const int background = background_of(job.in);
  if (get_global_id(0) == 0 && get_global_id(1) == 0) {
    const Extremes none = {UINT_MAX, 0, (float)background * job.in.width * job.in.height};
    *(global Extremes*)scratch = none;
  }
  // A single column is transformed with a column of zeros beside it.
  EACH_BLOCK(x, y, max(job.in.width, 2), job.in.height) {
    Pixels block[ROWS];
    fetch(&job, place_at(x, y, job.in, BORDER_REPLICATE), block);
    UNROLLED(i, ROWS) if (y + i < job.in.height) {
      const Ints levels = x + LANE_INDEX < job.in.width ? AS_INTS(block[i].channel[0]) - background : (Ints)0;
      const Floats samples = TO_FLOATS(levels);
      global uchar* row = row_of(job.out, y + i);
      if (TAKES_COMPLEX) {
        global Bins* bins = (global Bins*)(row + 8 * x);
#if LANES == 1
        bins[0] = (Bins)(samples, 0);
#else
        Bins first = 0, second = 0;
        first.even = samples.lo;
        second.even = samples.hi;
        bins[0] = first;
        bins[1] = second;
#endif
      } else {
        *(global Floats*)(row + 4 * x) = samples;
      }
    }
  }
}

INLINE Floats powers_at(Frame spectrum, int x, int y, float background_sum) {
  global const Bins* bins = (global const Bins*)(row_of(spectrum, y) + 8 * x);
  Bins first = bins[0];
  first.s0 += (x | y) == 0 ? background_sum : 0;
#if LANES == 1
  const Floats real = first.x, imaginary = first.y;
#else
  const Floats real = (Floats)(first.even, bins[1].even), imaginary = (Floats)(first.odd, bins[1].odd);
#endif
  return real * real + imaginary * imaginary;
}

KERNEL(find_extremes) {
  local uint found[2];
  if (band == 0) return;
  const Frame spectrum = IN_FRAME;
  global Extremes* extremes = (global Extremes*)scratch;
  const float background_sum = extremes->background_sum;
  found[0] = UINT_MAX;
  found[1] = 0;
  GROUP_BARRIER();

  Lanes least = {(Words)UINT_MAX}, most = {(Words)0};
  EACH_BLOCK(x, y, spectrum.width, spectrum.height) {
    const Ints is_inside = x + LANE_INDEX < spectrum.width;
    UNROLLED(i, ROWS) {
      const Words powers = AS_WORDS(powers_at(spectrum, x, min(y + i, spectrum.height - 1), background_sum));
      least.all = is_inside ? min(least.all, powers) : least.all;
      most.all = is_inside ? max(most.all, powers) : most.all;
    }
  }
  EACH_LANE(i) {
    atomic_min(&found[0], least.lane[i]);
    atomic_max(&found[1], most.lane[i]);
  }
  GROUP_BARRIER();
  if (ITEM == 0) {
    atomic_min(&extremes->least_power, found[0]);
    atomic_max(&extremes->most_power, found[1]);
  }
}

#define LOGARITHM(power) log(1.0f + sqrt(power))

// Writes the bins from column `x` on to the right of the middle in one row, and to the left of it in another.
INLINE void put_mirrored(Frame frame, int x, int y, Ints levels) {
  const int middle = frame.width / 2, below = frame.height / 2 + y, above = frame.height / 2 - y;
  global uchar* right = row_of(frame, below < frame.height ? below : below - frame.height) + middle;
  global uchar* left = row_of(frame, above >= 0 ? above : above + frame.height) + middle;
#if LANES > 1
  if (x > 0 && middle + x + LANES <= frame.width) {
    const uchar16 bytes = CONVERT(uchar16, levels);
    STORE(uchar, 16, global, right + x, bytes);
    STORE(uchar, 16, global, left - x - 15, bytes.sfedcba9876543210);
    return;
  }
#endif
  const Lanes lanes = {AS_WORDS(levels)};
  EACH_LANE(i) {
    const int column = x + i;
    if (middle + column < frame.width) right[column] = lanes.lane[i];
    if (column > 0 && column <= middle) left[-column] = lanes.lane[i];
  }
}

KERNEL(draw_spectrum) {
  if (band == 0) return;
  const Frame spectrum = IN_FRAME;
  const Extremes extremes = *(global const Extremes*)scratch;
  const float lowest = LOGARITHM(as_float(extremes.least_power));
  const float range = LOGARITHM(as_float(extremes.most_power)) - lowest;
  const float gain = range < NARROWEST_RANGE ? 0 : 255 / range;
  EACH_BLOCK(x, y, spectrum.width, spectrum.height) {
    Floats powers[ROWS];
    UNROLLED(i, ROWS) powers[i] = powers_at(spectrum, x, min(y + i, spectrum.height - 1), extremes.background_sum);
    UNROLLED(i, ROWS) if (y + i < spectrum.height) {
      // The padding may hold anything, and some values are slow to compute with.
      const Floats power = x + LANE_INDEX < spectrum.width ? powers[i] : (Floats)0;
      const Floats level = (LOGARITHM(power) - lowest) * gain + 0.5f;
      put_mirrored(OUT_FRAME, x, y + i, CONVERT(WIDE(int), LIMITED(level, (Floats)0, (Floats)255)));
    }
  }
}
