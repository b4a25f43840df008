// Sink: writes the pixels as they come.

KERNEL(store) {
  BEGIN_JOB;
  EACH_BLOCK(x, y, job.out.width, job.out.height) {
    const Place place = place_at(x, y, job.out, BORDER_REPLICATE);
    Pixels block[ROWS];
    fetch(&job, place, block);
#if LANES > 1
    if (place.is_straight && place.is_upright && moves_runs(job.out)) {
      UNROLLED(i, ROWS) store_run_as(row_of(job.out, y + i) + x * PIXEL_BYTES, as_run(pack(block[i])), PIXEL_BYTES);
      continue;
    }
#endif
    UNROLLED(i, ROWS) if (y + i < job.out.height) put_lanes(job.out, x, y + i, pack(block[i]));
  }
}
