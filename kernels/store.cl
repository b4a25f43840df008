// Sink: writes the pixels as they come.

KERNEL(store) {
  BEGIN_JOB;
  EACH_BLOCK(x, y, job.out.width, job.out.height) {
    const Place place = block_at(x, y, job.out.width, job.out.height);
    Pixels block[ROWS];
    fetch(&job, &place, block);
    UNROLLED(i, ROWS) if (y + i < job.out.height) put_lanes(job.out, x, y + i, PACK(block[i].channel));
  }
}
