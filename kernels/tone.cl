// Point operation: each colour through its table of 256 levels. Alpha stays.
// The host defines COLOURS and FIRST_COLOUR, the channel where they start.

#define POINT_WORDS (COLOURS * 64)

INLINE void prepare_point(const Job* job) {
  IN_GROUP(i, POINT_WORDS) job->point_memory[i] = job->point_findings[i];
  GROUP_BARRIER();
}

INLINE Words look_up(local const uint* curve, Words level) {
#if HAS_PERMUTE
  local const uint16* quarter = (local const uint16*)curve;
  const Words word = level >> 2 & 15;
  const Ints is_odd_quarter = (level & 64) != 0;
  const Words low = is_odd_quarter ? permute(quarter[1], word) : permute(quarter[0], word);
  const Words high = is_odd_quarter ? permute(quarter[3], word) : permute(quarter[2], word);
  return (level > 127 ? high : low) >> (level << 3 & 24) & 255;
#else
  Lanes lanes = {level};
  UNROLLED(i, LANES) lanes.lane[i] = ((local const uchar*)curve)[lanes.lane[i]];
  return lanes.all;
#endif
}

INLINE void apply_point(const Job* job, Pixels* pixels) {
  UNROLLED(c, COLOURS) {
    pixels->channel[FIRST_COLOUR + c] = look_up(job->point_memory + 64 * c, pixels->channel[FIRST_COLOUR + c]);
  }
}
