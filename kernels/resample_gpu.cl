// The kernel of resample.cl for a GPU. A work group takes `band` rows of a strip, and each warp a row of its sums.

#define WARP (GROUP < 32 ? GROUP : 32)
// Together under 16 KiB. Only a strip of one column reads more columns than these, and it takes them in turns.
#define LOCAL_COLUMNS 124
#define LOCAL_ROWS (CHANNELS == 1 ? 32 : CHANNELS == 2 ? 16 : 8)
// So many rows and taps of a work item are in flight at once. More would cost registers, and with them work groups.
#define ROWS_AT_ONCE (CHANNELS == 1 ? 2 : 1)
#define TAPS_AT_ONCE 2

typedef struct {
  float sums[LOCAL_ROWS][CHANNELS][LOCAL_COLUMNS];
  float4 unfinished[LOCAL_ROWS / ROWS][CHANNELS];
} Strip;

// `is_whole` is a constant, so that no branch comes between the loads.
INLINE void add_taps_down(Frame in, global const uint* table, int16 values, int x, int y, bool is_whole,
                          Floats sums[ROWS_AT_ONCE][CHANNELS]) {
  const Place place = run_place(in, x, is_whole);
  int first[ROWS_AT_ONCE];
  UNROLLED(i, ROWS_AT_ONCE) first[i] = TABLE_DOWN[y + i];
  UNROLLED(i, ROWS_AT_ONCE) UNROLLED(c, CHANNELS) sums[i][c] = 0;
  _Pragma("unroll 1") for (int tap = 0; tap < TAPS_DOWN; tap += TAPS_AT_ONCE) {
    Packed loaded[TAPS_AT_ONCE][ROWS_AT_ONCE];
    float weights[TAPS_AT_ONCE][ROWS_AT_ONCE];
#define EACH_TAP(k) UNROLLED(k, TAPS_AT_ONCE) if (k == 0 || tap + k < TAPS_DOWN)
    EACH_TAP(k) UNROLLED(i, ROWS_AT_ONCE) {
      loaded[k][i] = is_whole ? get_run_as(in, &place, first[i] + tap + k, PIXEL_BYTES)
                              : get_each_lane_as(in, &place, first[i] + tap + k, PIXEL_BYTES);
      weights[k][i] = weights_down(table, values, y, tap + k)[i];
    }
    EACH_TAP(k) UNROLLED(i, ROWS_AT_ONCE) add_tap(sums[i], weights[k][i], loaded[k][i]);
  }
}

INLINE void filter_down(local Strip* strip, Frame in, global const uint* table, int16 values, int x, int column,
                        int top, int rows) {
  _Pragma("unroll 1") for (int row = ITEM / WARP * ROWS_AT_ONCE; row < rows; row += GROUP / WARP * ROWS_AT_ONCE) {
    Floats sums[ROWS_AT_ONCE][CHANNELS];
    if (x + LANES <= in.width && moves_runs(in)) {
      add_taps_down(in, table, values, x, top + row, true, sums);
    } else {
      add_taps_down(in, table, values, x, top + row, false, sums);
    }
    UNROLLED(i, ROWS_AT_ONCE) UNROLLED(c, CHANNELS) * (local Floats*)&strip->sums[row + i][c][column] = sums[i][c];
  }
}

KERNEL(resample) {
  local Strip strip ALIGNED;
  if (band == 0) return;
  const int left = get_group_id(0) * STRIP, right = min(left + STRIP, UPRIGHT_WIDTH), top = get_group_id(1) * band;
  const int blocks = (min(band, UPRIGHT_HEIGHT - top) + ROWS - 1) / ROWS;
  const int2 columns = columns_read(table, values, left, right);
  const int first = columns.x & -LANES, turn = LOCAL_COLUMNS - LANES;

  for (int done = 0; done < TAPS_ACROSS; done += turn) {
    if (done > 0) GROUP_BARRIER();
    UNROLLED(part, 32 / WARP) {
      const int column = (part * WARP + ITEM % WARP) * LANES, x = first + done + column;
      if (column < LOCAL_COLUMNS && x < columns.y)
        filter_down(&strip, IN_FRAME, table, values, x, column, top, blocks * ROWS);
    }
    GROUP_BARRIER();
    // The warps take turns at pieces of a warp's width and ROWS rows. A work item has a column of it.
    int x = left + ITEM % WARP, block = ITEM / WARP;
    _Pragma("unroll 1") for (;; block += GROUP / WARP) {
      _Pragma("unroll 1") for (; block >= blocks; block -= blocks) x += WARP;
      if (x >= right) break;
      float4 totals[CHANNELS];
      UNROLLED(c, CHANNELS) totals[c] = 0;
      if (done > 0) UNROLLED(c, CHANNELS) totals[c] = strip.unfinished[block][c];
      local const float* sums = strip.sums[block * ROWS][0] + (TABLE_ACROSS[x] - first);
      global const float* weights = weights_across(table, values, x, done);
      _Pragma("unroll 2") for (int tap = 0; tap < min(TAPS_ACROSS - done, turn); ++tap, weights += PITCH_ACROSS) {
#define SUM(row) sums[((row)*CHANNELS + c) * LOCAL_COLUMNS + tap]
        UNROLLED(c, CHANNELS) totals[c] = fma((float4)*weights, (float4)(SUM(0), SUM(1), SUM(2), SUM(3)), totals[c]);
      }
      const int y = top + block * ROWS;
      if (done + turn < TAPS_ACROSS) {
        UNROLLED(c, CHANNELS) strip.unfinished[block][c] = totals[c];
        continue;
      }
      const PackedRun run = framed(pack_sums(totals), values, (IntRun)x, y + RUN_INDEX);
      if (TRANSPOSES) {
        put_run(OUT_FRAME, y, x, run);
      } else if (y + ROWS <= UPRIGHT_HEIGHT) {
        put_column(OUT_FRAME, x, y, run, ROWS);
      } else {
        put_column(OUT_FRAME, x, y, run, UPRIGHT_HEIGHT - y);
      }
    }
  }
}
