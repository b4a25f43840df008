// The kernel of resample.cl for a GPU. A work item finishes one column of BLOCKS blocks.

#define BLOCKS (4 / CHANNELS)
// Under 16 KiB. Only a strip of one column reads more, and it takes them in turns.
#define LOCAL_COLUMNS 248

KERNEL(resample) {
  // The ROWS sums of a column lie together, so that one read serves them all.
  local float4 sums[BLOCKS][CHANNELS][LOCAL_COLUMNS + LANES];
  if (band == 0) return;
  const int left = get_group_id(0) * STRIP, right = min(left + STRIP, UPRIGHT_WIDTH), top = get_group_id(1) * band;
  const int2 columns = columns_read(table, values, left, right);
  const int x = left + ITEM, first = columns.x / LANES * LANES;
  const int offset = TABLE_ACROSS[min(x, right - 1)] - first;

  float4 totals[BLOCKS][CHANNELS];
  UNROLLED(block, BLOCKS) UNROLLED(c, CHANNELS) totals[block][c] = 0;
  for (int done = 0; done < TAPS_ACROSS; done += LOCAL_COLUMNS) {
    if (done > 0) GROUP_BARRIER();
    const int sets = (min(columns.y - done, columns.x + LOCAL_COLUMNS) - first + LANES - 1) / LANES;
    IN_GROUP(job, sets * BLOCKS) {
      int block = 0;
      UNROLLED(i, BLOCKS - 1) block += job >= (i + 1) * sets;
      const int column = (job - block * sets) * LANES;
      Floats rows[CHANNELS][ROWS];
      const FiltersDown filters = filters_down(IN_FRAME, table, values, top + block * ROWS);
      const int start = first + done + column;
      filter_down(&filters, TAPS_DOWN, start, LANES == 1 || start + LANES <= IN_FRAME.width && moves_runs(IN_FRAME),
                  rows);
      UNROLLED(c, CHANNELS) {
#if LANES == 1
        sums[block][c][column] = (float4)(rows[c][0], rows[c][1], rows[c][2], rows[c][3]);
#else
        Run words[ROWS];
        UNROLLED(i, ROWS) words[i] = as_uint4(rows[c][i]);
        interleave(words, ROWS);
        UNROLLED(i, LANES) sums[block][c][column + i] = as_float4(words[i]);
#endif
      }
    }
    GROUP_BARRIER();
    _Pragma("unroll 2") for (int tap = 0; tap < (x < right ? min(TAPS_ACROSS - done, LOCAL_COLUMNS) : 0); ++tap) {
      const float4 weight = *weights_across(table, values, x, done + tap);
      UNROLLED(block, BLOCKS) UNROLLED(c, CHANNELS) {
        totals[block][c] = fma(weight, sums[block][c][offset + tap], totals[block][c]);
      }
    }
  }

  UNROLLED(block, BLOCKS) {
    const int y = top + block * ROWS;
    if (x >= right || y >= UPRIGHT_HEIGHT) break;
    const PackedRun run = framed(pack_sums(totals[block]), values, (IntRun)x, y + RUN_INDEX);
    if (TRANSPOSES) {
      put_run(OUT_FRAME, y, x, run);
    } else {
      put_column(OUT_FRAME, x, y, run, UPRIGHT_HEIGHT - y);
    }
  }
}
