// Point operation: white above a level and black elsewhere, or the reverse. Its findings are the level, and what lies
// at or below it becomes.

#define POINT_WORDS 1

INLINE void prepare_point(const Job* job) {}

INLINE void apply_point(const Job* job, Pixels* pixels) {
  const uint level = job->point_findings[0], below = job->point_findings[1];
  pixels->channel[0] = pixels->channel[0] > level ? (Words)(below ^ 255) : (Words)below;
}
