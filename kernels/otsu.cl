// Sink: counts the levels, and finds the one that leaves the most variance between the pixels above it and the rest.
// It writes the findings of threshold.cl.

#define BELOW values.s0

// In `scratch`, and zero between frames.
typedef struct {
  uint counts[256], finished_groups;
} Totals;

typedef struct {
  uint counts[256];
  // Running totals: within each 16 levels, and of those before them.
  uint counts_within[256], counts_before[16 + 1];
  ulong sums_within[256], sums_before[16 + 1];
  ulong variances[256], best_by_16[16], neglected_sum;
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
  *sum = search->sums_before[level / 16] + search->sums_within[level];
  return search->counts_before[level / 16] + search->counts_within[level];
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

INLINE void add_up(local Search* search) {
  IN_GROUP(i, 16) {
    uint count = 0;
    ulong sum = 0;
    UNROLLED(k, 16) {
      const uint level = 16 * i + k;
      search->counts_within[level] = count += search->counts[level];
      search->sums_within[level] = sum += (ulong)search->counts[level] * level;
    }
  }
  GROUP_BARRIER();
  IN_GROUP(i, 16 + 1) {
    uint count = 0;
    ulong sum = 0;
    UNROLLED(k, 16) if (k < i) count += search->counts_within[16 * k + 15], sum += search->sums_within[16 * k + 15];
    search->counts_before[i] = count;
    search->sums_before[i] = sum;
  }
  GROUP_BARRIER();
}

INLINE void find_level(local Search* search, uint total) {
  IN_GROUP(i, 1) search->neglected_sum = search->rivals = search->level = 0;
  add_up(search);
  const ulong total_sum = search->sums_before[16];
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

#if CPU_SCHEDULE
// A CPU raises about one counter a cycle, so each stands for a pair of neighbours. As bytes they stay in its first
// cache, and one that overflows hands its count on.
typedef struct {
  uint levels[256];
  uchar pairs[256 * 256];
} Counters;
#define COUNT_ONE(level) ++counters->levels[level]

INLINE void count_run(Counters* counters, global const uchar* at) {
  const Run words = LOAD(uint, RUN, global, at);
  const ulong8 changes = as_ulong8(words ^ at[0] * 0x01010101u);
  const ulong4 fewer = changes.lo | changes.hi;
  // Paper is mostly flat, and a counter cannot be raised again until its last store is done.
  if ((fewer.x | fewer.y | fewer.z | fewer.w) == 0) {
    counters->levels[at[0]] += 4 * RUN;
    return;
  }
  // For the same reason, it takes the quarters of the run in turn. Loading a pair again is faster than extracting it.
  UNROLLED(i, 2 * RUN) {
    const size_t pair = ((volatile global const ushort*)at)[i % 4 * RUN / 2 + i / 4];
    if (++counters->pairs[pair] == 0) {
      counters->levels[pair % 256] += 256;
      counters->levels[pair / 256] += 256;
    }
  }
}

INLINE void fold_pairs(Counters* counters) {
  ushort16 by_first[16];
  UNROLLED(i, 16) by_first[i] = 0;
  ROLLED(second, 256) {
    ushort16 sums = 0;
    UNROLLED(i, 16) {
      const ushort16 pairs = CONVERT(ushort16, ((const uchar16*)counters->pairs)[16 * second + i]);
      by_first[i] += pairs;
      sums += pairs;
    }
    const ushort4 fewer = sums.s0123 + sums.s4567 + sums.s89ab + sums.scdef;
    counters->levels[second] += fewer.x + fewer.y + fewer.z + fewer.w;
  }
  UNROLLED(i, 16) { ((Run*)counters->levels)[i] += CONVERT(uint16, by_first[i]); }
}
#else
typedef struct {
  uint levels[256];
} Counters;
#define COUNT_ONE(level) atomic_inc(&counters->levels[level])
#endif

// Counts ROWS rows of RUN words, as far as they are inside the frame.
INLINE void count_levels(SHARED Counters* counters, Frame frame, int x, int y) {
  if (x + 4 * RUN > frame.width || y + ROWS > frame.height) {
    ROLLED(i, min(ROWS, frame.height - y)) {
      for (int k = x; k < min(x + 4 * RUN, frame.width); ++k) COUNT_ONE(row_of(frame, y + i)[k]);
    }
    return;
  }
#if CPU_SCHEDULE
  UNROLLED(i, ROWS) PREFETCH(row_of(frame, y + ROWS + i) + x);
  ROLLED(i, ROWS) count_run(counters, row_of(frame, y + i) + x);
#else
  RunLanes words[ROWS];
  UNROLLED(i, ROWS) {
    global const uint* at = (global const uint*)(row_of(frame, y + i) + x);
    words[i].all = moves_runs_of(frame, 4) ? *(global const Run*)at : vload4(0, at);
  }
  UNROLLED(i, ROWS) UNROLLED(k, 4 * RUN) COUNT_ONE(byte_of(words[i].lane[k / 4], k % 4));
#endif
}

KERNEL(otsu) {
  SHARED Counters counters ALIGNED;
  local Search search;
  global Totals* totals = (global Totals*)scratch;
  const Frame frame = IN_FRAME;
  if (band == 0) return;

  DECLARE_GROUP_WORDS(words);
  IN_GROUP(i, (int)(sizeof(Counters) / sizeof(Run))) { ((SHARED Run*)&counters)[i] = 0; }
  GROUP_BARRIER();
  EACH_BLOCK(word, y, (frame.width + 3) / 4, frame.height) count_levels(&counters, frame, 4 * word, y);
  GROUP_BARRIER();
#if CPU_SCHEDULE
  fold_pairs(&counters);
#endif
  uint results = 0;
  IN_GROUP(i, 256) if (counters.levels[i] > 0) results ^= atomic_add(&totals->counts[i], counters.levels[i]);
  if (!is_last_group(&totals->finished_groups, results, words)) return;

  IN_GROUP(i, 256) search.counts[i] = atomic_xchg(&totals->counts[i], 0);
  GROUP_BARRIER();
  find_level(&search, frame.width * frame.height);
  IN_GROUP(i, 1) { *(global uint2*)out = (uint2)(search.level, BELOW); }
}
