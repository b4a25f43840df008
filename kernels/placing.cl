// Where the pixels of a scaled, cropped or turned plane come from and go to, for pick.cl and resample.cl.
// Both work on the upright picture, whose axes are the input's. The host defines TRANSPOSES if the output swaps them.

// For each axis `table` holds the first tap of every output, and then a row of weights for each tap.
// First taps only rise or only fall, through the borders and the padding too.
#define TAPS_ACROSS values.s0
#define TAPS_DOWN values.s1
#define PITCH_ACROSS values.s2
#define PITCH_DOWN values.s3
#define TABLE_ACROSS ((global const int*)table)
#define TABLE_DOWN (TABLE_ACROSS + (TAPS_ACROSS + 1) * PITCH_ACROSS)
// Between the first taps of neighbouring columns.
#define LONGEST_STEP values.s4
#define HAS_BORDERS values.s5
#define BORDER_PIXEL as_uint2(values.s67)
// Left, top, right and bottom of the part that is not border.
#define PICTURE values.s89ab

#define UPRIGHT_WIDTH (TRANSPOSES ? OUT_FRAME.height : OUT_FRAME.width)
#define UPRIGHT_HEIGHT (TRANSPOSES ? OUT_FRAME.width : OUT_FRAME.height)

typedef PASTE(int, RUN) IntRun;

// ZIP alternates the elements of two runs.
#if CPU_SCHEDULE
#define RUN_INDEX LANE_INDEX
#define ZIP_LOW(a, b) SHUFFLE(Run, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define ZIP_HIGH(a, b) SHUFFLE(Run, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
#else
#define RUN_INDEX (int4)(0, 1, 2, 3)
#define ZIP_LOW(a, b) (Run)((a).x, (b).x, (a).y, (b).y)
#define ZIP_HIGH(a, b) (Run)((a).z, (b).z, (a).w, (b).w)
#endif

// Swaps the axes of `count` runs, a constant power of two: each column's elements then lie together.
INLINE void interleave(Run* runs, int count) {
  UNROLLED(round, 4) if (1 << round < count) {
    Run zipped[RUN];
    UNROLLED(i, RUN / 2) if (i < count / 2) {
      zipped[2 * i] = ZIP_LOW(runs[i], runs[i + count / 2]);
      zipped[2 * i + 1] = ZIP_HIGH(runs[i], runs[i + count / 2]);
    }
    UNROLLED(i, RUN) if (i < count) runs[i] = zipped[i];
  }
}

// On a CPU the last run of a row steps back and overlaps the one before it, which is faster than moving part of one.
INLINE int whole_run_at(int x, int width) { return CPU_SCHEDULE ? max(min(x, width - RUN), 0) : x; }

// The pixels at these places of the upright picture, with the border's colour where it lies.
INLINE PackedRun framed(PackedRun run, int16 values, IntRun x, IntRun y) {
  if (HAS_BORDERS) {
    const int4 picture = PICTURE;
    const IntRun is_border = x < picture.x | x >= picture.z | y < picture.y | y >= picture.w;
    run.word[0] = is_border ? (Run)BORDER_PIXEL.x : run.word[0];
    run.word[1] = is_border ? (Run)BORDER_PIXEL.y : run.word[1];
  }
  run.word[0] |= FILLER(CHANNELS, FIRST_BYTE);
  return run;
}
