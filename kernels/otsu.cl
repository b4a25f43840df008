// Sink: counts the levels, and finds the one that leaves the most variance between the pixels above it and the rest.
// It writes the findings of threshold.cl.

#define BELOW values.s0

// In `scratch`, and zero between frames.
typedef struct {
  uint counts[256], finished_groups;
} Totals;

typedef struct {
  uint counts[256], counts_by_16[16];
  ulong sums_by_16[16], variances[256], best_by_16[16], neglected_sum;
  uint rivals, level;
} Search;

// OpenCV passes over a level that leaves less than FLT_EPSILON of the pixels on one side.
#define LEAST_SHARE_BITS 23
// More than twice what OpenCV's doubles can be off, which is 1e-8. A variance of 1 is at least 2^44 here.
#define TOO_CLOSE (1 << 22)

// With 55 binary places.
INLINE ulong mean_of(ulong sum, uint count) { return (sum << 24) / count << 31 | ((sum << 24) % count << 31) / count; }

// Those of the levels up to and including `level`.
INLINE uint count_up_to(local const Search* search, int level, ulong* sum) {
  uint count = 0;
  *sum = 0;
  UNROLLED(i, 16) {
    const int near = (level & ~15) + i;
    const uint here = near <= level ? search->counts[near] : 0;
    count += here + (i < level / 16 ? search->counts_by_16[i] : 0);
    *sum += (ulong)here * near + (i < level / 16 ? search->sums_by_16[i] : 0);
  }
  return count;
}

// Where levels tie, the rounding of OpenCV's doubles decides. So this takes the same steps in the same order.
uint break_tie(local const uint* counts, uint total, ulong total_sum) {
  const Double one = POWER_OF_TWO(0), least = POWER_OF_TWO(-LEAST_SHARE_BITS);
  const Double per_pixel = over(one, make_double(total, 0)), mean = times(make_double(total_sum, 0), per_pixel);
  Double low_share = 0, low_mean = 0, best = 0;
  uint level = 0;
  ROLLED(i, 256) {
    const Double share = times(make_double(counts[i], 0), per_pixel), low_sum = times(low_mean, low_share);
    low_share = plus(low_share, share);
    if (low_share < least || low_share > minus(one, least)) continue;
    low_mean = over(plus(low_sum, times(make_double(i, 0), share)), low_share);
    const Double high_share = minus(one, low_share);
    const Double gap = minus(over(minus(mean, times(low_share, low_mean)), high_share), low_mean);
    const Double variance = times(times(times(low_share, high_share), gap), gap);
    level = variance > best ? i : level;
    best = max(variance, best);
  }
  return level;
}

// Of levels that part the pixels alike, only the lowest gets a variance.
INLINE void weigh_levels(local Search* search, uint total, ulong total_sum) {
  // OpenCV takes the darkest pixels for black as long as they are too few.
  const uint too_few = (total - 1) >> LEAST_SHARE_BITS;
  if (too_few > 0) {
    IN_GROUP(i, 255) {
      ulong sum;
      const uint low = count_up_to(search, i, &sum);
      if (low <= too_few && low + search->counts[i + 1] > too_few) search->neglected_sum = sum;
    }
  }
  GROUP_BARRIER();
  IN_GROUP(i, 256) {
    ulong sum, variance = 0;
    const uint low = count_up_to(search, i, &sum), high = total - low;
    if (search->counts[i] > 0 && min(low, high) > too_few) {
      sum -= search->neglected_sum;
      const ulong gap = mean_of(total_sum - sum, high) - mean_of(sum, low);
      variance = mul_hi(mul_hi(gap, gap), (ulong)low * high << 2 * clz(total));
    }
    search->variances[i] = variance;
    // Whether so few are too few is up to rounding too, unless the shares are exact.
    const bool is_borderline = abs_diff((ulong)min(low, high) << LEAST_SHARE_BITS, (ulong)total) <= total >> 21;
    if (is_borderline && total >= 1 << LEAST_SHARE_BITS && (total & total - 1)) atomic_add(&search->rivals, 2);
  }
  GROUP_BARRIER();
}

INLINE void find_level(local Search* search, uint total) {
  IN_GROUP(i, 16) {
    uint count = 0;
    ulong sum = 0;
    UNROLLED(k, 16) {
      count += search->counts[16 * i + k];
      sum += (ulong)search->counts[16 * i + k] * (16 * i + k);
    }
    search->counts_by_16[i] = count;
    search->sums_by_16[i] = sum;
    if (i == 0) search->neglected_sum = search->rivals = search->level = 0;
  }
  GROUP_BARRIER();
  ulong total_sum = 0;
  UNROLLED(i, 16) total_sum += search->sums_by_16[i];
  weigh_levels(search, total, total_sum);
  IN_GROUP(i, 16) {
    ulong best = 0;
    UNROLLED(k, 16) best = max(best, search->variances[16 * k + i]);
    search->best_by_16[i] = best;
  }
  GROUP_BARRIER();
  IN_GROUP(i, 256) {
    ulong best = 0;
    UNROLLED(k, 16) best = max(best, search->best_by_16[k]);
    const ulong variance = search->variances[i];
    if (variance > 0 && best - variance < TOO_CLOSE && atomic_inc(&search->rivals) == 0) search->level = i;
  }
  GROUP_BARRIER();
  IN_GROUP(i, 1) if (search->rivals > 1) search->level = break_tie(search->counts, total, total_sum);
}

// One more bin takes what lies outside the frame.
#define BINS 257
#if CPU_SCHEDULE
// A counter cannot be raised again until its last store is done.
#define COPIES ROWS
#define COUNT(bin, copy) ++counters[(copy)*BINS + (size_t)(bin)]
#else
#define COPIES 1
#define COUNT(bin, copy) atomic_inc(&counters[bin])
#endif

INLINE void count_levels(SHARED uint* counters, const Pixels block[ROWS], Place place, int width) {
  Lanes levels[ROWS];
  UNROLLED(i, ROWS) levels[i].all = block[i].channel[0];
  if (!place.is_straight || !place.is_upright) {
    UNROLLED(i, ROWS) {
      const int end = place.y + i < place.height ? width : 0;
      levels[i].all = place.x + LANE_INDEX < end ? levels[i].all : (Words)256;
    }
  }
#if CPU_SCHEDULE
  // Paper is mostly flat.
  const uint first = levels[0].all.s0;
  Words differences = 0;
  UNROLLED(i, ROWS) differences |= levels[i].all ^ first;
  const ulong2 halves = as_ulong2(CONVERT(uchar16, min(differences, (Words)1)));
  if ((halves.x | halves.y) == 0) {
    counters[first] += ROWS * LANES;
    return;
  }
#endif
  EACH_LANE(k) UNROLLED(i, ROWS) COUNT(levels[i].lane[k], i);
}

KERNEL(otsu) {
  SHARED uint counters[COPIES * BINS];
  local uint words[2];
  local Search search;
  global Totals* totals = (global Totals*)scratch;
  BEGIN_JOB;

  IN_GROUP(i, COPIES * BINS) counters[i] = 0;
  GROUP_BARRIER();
  EACH_BLOCK(x, y, job.in.width, job.in.height) {
    const Place place = place_at(x, y, job.in, BORDER_REPLICATE);
    Pixels block[ROWS];
    fetch(&job, place, block);
    count_levels(counters, block, place, job.in.width);
  }
  GROUP_BARRIER();
  uint results = 0;
  IN_GROUP(i, 256) {
    uint count = 0;
    UNROLLED(k, COPIES) count += counters[k * BINS + i];
    if (count > 0) results ^= atomic_add(&totals->counts[i], count);
  }
  if (!is_last_group(&totals->finished_groups, results, words)) return;

  IN_GROUP(i, 256) search.counts[i] = atomic_xchg(&totals->counts[i], 0);
  GROUP_BARRIER();
  find_level(&search, job.in.width * job.in.height);
  IN_GROUP(i, 1) * (global uint2*)out = (uint2)(search.level, BELOW);
}
