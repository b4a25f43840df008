// A frame's tone curves, as gstcl::ToneCurves. The host defines COLOURS.

// 16-bit formats are counted by their top 12 bits.
#define LEVELS (DEPTH == 8 ? 256 : 4096)
#define BINS (COLOURS * LEVELS)

typedef struct {
  int low[3], high[3];
  float exponent;
  int unused;
#if DEPTH == 8
  uchar table[BINS];
#else
  ushort table[BINS][2];  // each entry and the next, for one read
#endif
} Curves;
