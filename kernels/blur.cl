// Sink: a separable blur, down and then across. Both passes together leave 24 binary places.
// The host defines RADIUS, the largest that the one-pass kernel takes (0 leaves it out).

#define BORDER values.s0
#define SHARPEN values.s1  // 11 binary places
#define BLACK (uint) values.sf
#define SUM_ROUNDING (1u << 23)

// The lanes from column `x` on, which may lie outside the frame.
INLINE Place columns_from(int x, int width, int border) {
  Place place;
  Lanes columns = {AS_WORDS(x + LANE_INDEX)};
  place.is_straight = x >= 0 && x + LANES <= width;
  if (!place.is_straight) EACH_LANE(i) columns.lane[i] = inside(columns.lane[i], width, border);
  place.x = x;
  place.columns = AS_INTS(columns.all);
  return place;
}

INLINE void blacken_outside(Pixels* pixels, int x, int y, Frame frame, uint black) {
  const Words columns = y >= 0 && y < frame.height ? AS_WORDS(x + LANE_INDEX) : (Words)frame.width;
  UNROLLED(c, CHANNELS) {
    pixels->channel[c] = columns < (uint)frame.width ? pixels->channel[c] : (Words)(CHANNEL_OF(black, c));
  }
}

// original + amount * (original - blurred). `sum` is the blurred level, with SUM_ROUNDING added.
INLINE Run sharpened(Run sum, Run original, int amount) {
  const Run detail = (original << 8) + 128 - ((sum + (1 << 15)) >> 16);
  const PASTE(int, RUN) level = PASTE(as_int, RUN)((original << 19) + detail * amount + (1 << 18)) >> 19;
  return PASTE(as_uint, RUN)(clamp(level, 0, 255));
}

#if RADIUS > 0
// A work group goes down a strip of the frame. It keeps the last rows of each column, and passes the sums down the
// columns to the pass across through local memory.
#if CPU_SCHEDULE
#define STRIP_COLUMNS 512
#else
#define STRIP_COLUMNS GROUP
#endif
#define STRIP_WIDTH ((STRIP_COLUMNS - 2 * RADIUS) / RUN * RUN)
#define COLUMN_SETS (STRIP_COLUMNS / LANES / GROUP)
#define LEAD_ROWS ((2 * RADIUS + ROWS - 1) / ROWS * ROWS)

KERNEL(blur) {
  local uint sums[ROWS][CHANNELS][STRIP_COLUMNS] ALIGNED;
  local uint originals[ROWS][STRIP_COLUMNS] ALIGNED;
  BEGIN_JOB;
  const Frame frame = job.out;
  // From the centre out, with 12 binary places.
  const uint across[] = {values.s4, values.s5, values.s6, values.s7, values.s8};
  const uint down[] = {values.s9, values.sa, values.sb, values.sc, values.sd};
  const int left = get_group_id(0) * STRIP_WIDTH, first = get_group_id(1) * band;
  const int last = min(first + band, frame.height + RADIUS);
  Pixels history[COLUMN_SETS][2 * RADIUS];
  UNROLLED(k, 2 * RADIUS) ROLLED(set, COLUMN_SETS) history[set][k] = unpack(0);
#if !CPU_SCHEDULE
  Place place = columns_from(left - RADIUS + ITEM, frame.width, BORDER);
#endif

  // Source rows from `y` on complete the output rows from y - RADIUS on.
  for (int y = first - LEAD_ROWS; y < last; y += ROWS) {
    int rows[ROWS];
    if (y >= 0 && y + ROWS <= frame.height) {
      UNROLLED(i, ROWS) rows[i] = y + i;
    } else {
      UNROLLED(i, ROWS) rows[i] = inside(y + i, frame.height, BORDER);
    }

    ROLLED(set, COLUMN_SETS) {
      const int column = (set + ITEM) * LANES, x = left - RADIUS + column;
#if CPU_SCHEDULE
      if (x >= frame.width + RADIUS) break;
      Place place = columns_from(x, frame.width, BORDER);
#endif
      UNROLLED(i, ROWS) place.rows[i] = rows[i];
      Pixels window[2 * RADIUS + ROWS];
      fetch(&job, &place, window + 2 * RADIUS);
      if (BORDER == BORDER_CONSTANT) UNROLLED(i, ROWS) blacken_outside(&window[2 * RADIUS + i], x, y + i, frame, BLACK);
      UNROLLED(k, 2 * RADIUS) window[k] = history[set][k];
      UNROLLED(k, 2 * RADIUS) history[set][k] = window[ROWS + k];
      if (y < first) continue;

      UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) {
        const Pixels* centre = window + RADIUS + i;
        Words sum = down[0] * centre->channel[c];
        UNROLLED(k, RADIUS) sum += down[k + 1] * (centre[-k - 1].channel[c] + centre[k + 1].channel[c]);
        *(local Words*)&sums[i][c][column] = sum;
      }
      if (SHARPEN) UNROLLED(i, ROWS) * (local Words*)&originals[i][column] = PACK(window[RADIUS + i].channel);
    }
    if (y < first) continue;

    GROUP_BARRIER();
    IN_GROUP(run, ROWS * STRIP_COLUMNS / RUN) {
      const int i = (uint)run / (STRIP_COLUMNS / RUN), column = (uint)run % (STRIP_COLUMNS / RUN) * RUN;
      const int row = y - RADIUS + i;
      if (column >= STRIP_WIDTH || left + column >= frame.width || (uint)row >= (uint)frame.height) continue;
      Run levels[CHANNELS];
      UNROLLED(c, CHANNELS) {
#define SUM_AT(dx) LOAD(uint, RUN, local, &sums[i][c][column + RADIUS + (dx)])
        levels[c] = across[0] * SUM_AT(0) + SUM_ROUNDING;
        UNROLLED(k, RADIUS) levels[c] += across[k + 1] * (SUM_AT(-k - 1) + SUM_AT(k + 1));
      }
      Run pixels;
      if (SHARPEN) {
        const Run original = LOAD(uint, RUN, local, &originals[i][column + RADIUS]);
        UNROLLED(c, CHANNELS) levels[c] = sharpened(levels[c], CHANNEL_OF(original, c), SHARPEN);
        pixels = PACK(levels);
      } else {
        UNROLLED(c, CHANNELS) levels[c] >>= 24;
        pixels = PACK(levels);
      }
      put_run(frame, left + column, row, pixels);
    }
    GROUP_BARRIER();
  }
}
#endif
