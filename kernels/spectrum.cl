// Sink: what goes before and after the Fourier transform, which gst/elements/fourier.cpp launches.
// The spectrum's rows are padded to whole runs. That of a real frame is symmetric, so only its left half is read.

#define TAKES_COMPLEX values.s0

// In `scratch`. Powers are squared magnitudes, whose bits sort as they do.
typedef struct {
  uint least_power;
  uint peak_power;  // in the transform, which lacks the background
  uint empty_bins;
  float background_sum;
} Extremes;

// A narrower range of logarithms is rounding noise: the spectrum of a single dot is flat.
#define NARROWEST_RANGE 0.001f

// Stripes and bars leave nearly every bin empty, and there rounding errors would show as spots. Those were measured at
// up to 2.1 * 2^-24 of the peak. The rounding of its levels alone fills the bins of any other picture.
#define EMPTY_POWER 0.0625f
#define LEAST_EMPTY_SHARE 0.875f
#define ERRORS_SHARE_OF_PEAK 0x1p-22f

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

typedef WIDE(REAL) Reals;
#if LANES == 1
typedef PASTE(REAL, 2) Bins;
#else
typedef PASTE(REAL, 16) Bins;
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
    const Extremes none = {UINT_MAX, 0, 0, (float)background * job.in.width * job.in.height};
    *(global Extremes*)scratch = none;
  }
  // A single column is transformed with a column of zeros beside it.
  EACH_BLOCK(x, y, max(job.in.width, 2), job.in.height) {
    Pixels block[ROWS];
    fetch(&job, place_at(x, y, job.in, BORDER_REPLICATE), block);
    UNROLLED(i, ROWS) if (y + i < job.in.height) {
      const Ints levels = x + LANE_INDEX < job.in.width ? AS_INTS(block[i].channel[0]) - background : (Ints)0;
      const Reals samples = CONVERT(WIDE(REAL), levels);
      global REAL* row = (global REAL*)row_of(job.out, y + i);
      if (TAKES_COMPLEX) {
        global Bins* bins = (global Bins*)(row + 2 * x);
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
        *(global Reals*)(row + x) = samples;
      }
    }
  }
}

INLINE Floats powers_at(Frame spectrum, int x, int y, float background_sum) {
  global const Bins* bins = (global const Bins*)(row_of(spectrum, y) + 2 * sizeof(REAL) * x);
  Bins first = bins[0];
  first.s0 += (x | y) == 0 ? background_sum : 0;
#if LANES == 1
  const Floats real = first.x, imaginary = first.y;
#else
  const Floats real = CONVERT(float16, (Reals)(first.even, bins[1].even));
  const Floats imaginary = CONVERT(float16, (Reals)(first.odd, bins[1].odd));
#endif
  return real * real + imaginary * imaginary;
}

KERNEL(find_extremes) {
  local uint found[3];
  if (band == 0) return;
  const Frame spectrum = IN_FRAME;
  global Extremes* extremes = (global Extremes*)scratch;
  const float background_sum = extremes->background_sum;
  found[0] = UINT_MAX;
  found[1] = found[2] = 0;
  GROUP_BARRIER();

  Lanes least = {(Words)UINT_MAX}, peak = {(Words)0}, empty = {(Words)0};
  EACH_BLOCK(x, y, spectrum.width, spectrum.height) {
    const Ints is_inside = x + LANE_INDEX < spectrum.width;
    UNROLLED(i, ROWS) {
      const int row = min(y + i, spectrum.height - 1);
      const Words powers = AS_WORDS(powers_at(spectrum, x, row, background_sum));
      least.all = is_inside ? min(least.all, powers) : least.all;
      if (IS_DOUBLE) continue;
      peak.all = is_inside ? max(peak.all, AS_WORDS(powers_at(spectrum, x, row, 0))) : peak.all;
      const Words counts = powers < as_uint(EMPTY_POWER) ? (Words)(row == y + i) : 0;
      empty.all += is_inside ? counts : 0;
    }
  }
  // PoCL 3.1 miscompiles a condition on any of these.
  EACH_LANE(i) {
    atomic_min(&found[0], least.lane[i]);
    atomic_max(&found[1], peak.lane[i]);
    atomic_add(&found[2], empty.lane[i]);
  }
  GROUP_BARRIER();
  if (ITEM == 0) {
    atomic_min(&extremes->least_power, found[0]);
    atomic_max(&extremes->peak_power, found[1]);
    atomic_add(&extremes->empty_bins, found[2]);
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
  // No level is negative, so no bin is larger than their sum.
  const Lanes first_powers = {AS_WORDS(powers_at(spectrum, 0, 0, extremes.background_sum))};
  const float range = LOGARITHM(as_float(first_powers.lane[0])) - lowest;
  const bool is_sparse = extremes.empty_bins > LEAST_EMPTY_SHARE * spectrum.width * spectrum.height;
  const float noise = is_sparse ? as_float(extremes.peak_power) * ERRORS_SHARE_OF_PEAK * ERRORS_SHARE_OF_PEAK : 0;
  const float gain = range < NARROWEST_RANGE ? 0 : 255 / range;
  EACH_BLOCK(x, y, spectrum.width, spectrum.height) {
    Floats powers[ROWS];
    UNROLLED(i, ROWS) powers[i] = powers_at(spectrum, x, min(y + i, spectrum.height - 1), extremes.background_sum);
    UNROLLED(i, ROWS) if (y + i < spectrum.height) {
      // The padding may hold anything, and some values are slow to compute with.
      const Floats power = x + LANE_INDEX < spectrum.width ? powers[i] : (Floats)0;
      const Floats level = (LOGARITHM(power < noise ? (Floats)0 : power) - lowest) * gain + 0.5f;
      put_mirrored(OUT_FRAME, x, y + i, CONVERT(WIDE(int), LIMITED(level, (Floats)0, (Floats)255)));
    }
  }
}
