// The blur at any radius, in two passes over plain pixels.
// Between the passes `scratch` holds, for each row and channel, SUM_PITCH sums from column -WIDE_RADIUS on.

#define WIDE_RADIUS values.s2
#define SUM_PITCH ((frame.width + 2 * WIDE_RADIUS + 31) & ~15)
// From the centre out, each followed by zeros.
#define WEIGHTS_DOWN table
#define WEIGHTS_ACROSS (table + WIDE_RADIUS + ROWS)
// Weights of 16 binary places need the first sums cut to 8; those of 12 do not.
#define SUM_SHIFT (2 * values.s3)

#define SUMS_OF(y, c) (scratch + ((size_t)(y)*CHANNELS + (c)) * SUM_PITCH)

KERNEL(blur_down) {
  const Frame frame = frame_at(in, layouts.lo);
  EACH_BLOCK(column, top, frame.width + 2 * WIDE_RADIUS, frame.height) {
    const int x = column - WIDE_RADIUS;
    const Place place = columns_from(x, frame.width, BORDER);
    Pixels sums[ROWS];
    UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) sums[i].channel[c] = 1 << SUM_SHIFT >> 1;
    for (int dy = -WIDE_RADIUS; dy < WIDE_RADIUS + ROWS; ++dy) {
      Pixels pixels = unpack(get_lanes(frame, &place, inside(top + dy, frame.height, BORDER)));
      if (BORDER == BORDER_CONSTANT) blacken_outside(&pixels, x, top + dy, frame, BLACK);
      UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) sums[i].channel[c] += WEIGHTS_DOWN[abs(dy - i)] * pixels.channel[c];
    }
    UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) {
      if (top + i < frame.height) *(global Words*)(SUMS_OF(top + i, c) + column) = sums[i].channel[c] >> SUM_SHIFT;
    }
  }
}

KERNEL(blur_across) {
  const Frame original = frame_at(in, layouts.lo), frame = frame_at(out, layouts.hi);
  const int top = get_group_id(1) * band;
  for (int y = top; y < min(top + band, frame.height); ++y) {
    for (int x = get_global_id(0) * RUN; x < frame.width; x += get_global_size(0) * RUN) {
      Run levels[CHANNELS];
      UNROLLED(c, CHANNELS) levels[c] = SUM_ROUNDING;
      for (int dx = -WIDE_RADIUS; dx <= WIDE_RADIUS; ++dx) {
        UNROLLED(c, CHANNELS)
        levels[c] += WEIGHTS_ACROSS[abs(dx)] * LOAD(uint, RUN, global, SUMS_OF(y, c) + x + WIDE_RADIUS + dx);
      }
      if (SHARPEN) {
        uint pixels[RUN];
        UNROLLED(i, RUN) pixels[i] = load_pixel(row_of(original, y) + min(x + i, frame.width - 1) * PIXEL_BYTES);
        UNROLLED(c, CHANNELS)
        levels[c] = sharpened(levels[c], CHANNEL_OF(LOAD(uint, RUN, private, pixels), c), SHARPEN);
      } else {
        UNROLLED(c, CHANNELS) levels[c] >>= 24;
      }
      put_run(frame, x, y, PACK(levels));
    }
  }
}
