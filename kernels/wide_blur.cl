// The blur at any radius, in two passes over plain pixels.
// Between the passes `scratch` holds, for each row and channel, SUM_PITCH sums from column -WIDE_RADIUS on.

#define WIDE_RADIUS values.s2
#define SUM_PITCH ((frame.width + 2 * WIDE_RADIUS + 31) & ~15)
#define SUMS_OF(y, c) ((global float*)scratch + ((size_t)(y)*CHANNELS + (c)) * SUM_PITCH)
// From the centre out, each followed by zeros.
#define WEIGHT_DOWN(distance) as_float(table[abs(distance)])
#define WEIGHT_ACROSS(distance) as_float(table[WIDE_RADIUS + ROWS + abs(distance)])

KERNEL(blur_down) {
  const Frame frame = IN_FRAME;
  EACH_BLOCK(column, top, frame.width + 2 * WIDE_RADIUS, frame.height) {
    const int x = column - WIDE_RADIUS;
    const Place place = place_at(x, top, frame, BORDER);
    Sums sums[ROWS];
    UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) sums[i].channel[c] = 0;
    for (int dy = -WIDE_RADIUS; dy < WIDE_RADIUS + ROWS; ++dy) {
      Pixels pixels = unpack(get_lanes(frame, &place, row_in(&place, dy)));
      if (BORDER == BORDER_CONSTANT) blacken_outside(&pixels, x, top + dy, frame, BLACK);
      UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) {
        sums[i].channel[c] = fma((Floats)(WEIGHT_DOWN(dy - i)), TO_FLOATS(pixels.channel[c]), sums[i].channel[c]);
      }
    }
    UNROLLED(i, ROWS) UNROLLED(c, CHANNELS) {
      if (top + i < frame.height) *(global Floats*)(SUMS_OF(top + i, c) + column) = sums[i].channel[c];
    }
  }
}

KERNEL(blur_across) {
  const Frame original = IN_FRAME, frame = OUT_FRAME;
  const int top = get_group_id(1) * band;
  for (int y = top; y < min(top + band, frame.height); ++y) {
    for (int x = get_global_id(0) * RUN; x < frame.width; x += get_global_size(0) * RUN) {
      FloatRun levels[CHANNELS];
      UNROLLED(c, CHANNELS) levels[c] = 0;
      for (int dx = -WIDE_RADIUS; dx <= WIDE_RADIUS; ++dx) {
        UNROLLED(c, CHANNELS) {
          const FloatRun sums = LOAD(float, RUN, global, SUMS_OF(y, c) + x + WIDE_RADIUS + dx);
          levels[c] = fma((FloatRun)(WEIGHT_ACROSS(dx)), sums, levels[c]);
        }
      }
      if (SHARPEN > 0) {
        RunLanes words[2];
        UNROLLED(i, RUN) {
          const Pixel pixel = load_pixel(row_of(original, y) + min(x + i, frame.width - 1) * PIXEL_BYTES);
          UNROLLED(k, 2) words[k].lane[i] = pixel.word[k];
        }
        const PackedRun pixels = {{words[0].all, words[1].all}};
        sharpen(levels, pixels, SHARPEN);
      }
      put_run(frame, x, y, pack_levels(levels));
    }
  }
}
