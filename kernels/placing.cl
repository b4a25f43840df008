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
#define BORDER_WORD(k) (uint)((k) == 0 ? values.s6 : values.s7)
// Left, top, right and bottom of the part that is not border.
#define PICTURE values.s89ab

#define UPRIGHT_WIDTH (TRANSPOSES ? OUT_FRAME.height : OUT_FRAME.width)
#define UPRIGHT_HEIGHT (TRANSPOSES ? OUT_FRAME.width : OUT_FRAME.height)

// The pixels at these places of the upright picture, with the border's colour where it lies.
INLINE PackedRun framed(PackedRun run, int16 values, IntRun x, IntRun y) {
  if (HAS_BORDERS) {
    const int4 picture = PICTURE;
    const IntRun is_border = x < picture.x | x >= picture.z | y < picture.y | y >= picture.w;
    UNROLLED(k, 2) run.word[k] = is_border ? (Run)BORDER_WORD(k) : run.word[k];
  }
  run.word[0] |= FILLER(CHANNELS, FIRST_BYTE);
  return run;
}
