// The area under the ROC curve, from sorted rows' marks (see sort.ts).

const STEPS = memory.data<u8>(
  [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1],
  16,
);

/**
 * The share of (positive, negative) pairs in which the positive ranks higher, ties counting half. If a positive row's
 * run of equal scores spans [start, end), then twice the pairs lost is Σ(start + end) - P².
 * Sixteen rows find their starts by a running maximum from the left, and their ends by one from the right.
 */
export function shareOfPairsWon(marks: usize, rows: u32): f64 {
  v128.store(marks + rows, i32x4.splat(0));
  const zero = i32x4.splat(0);
  let sum: i64 = 0,
    positives: i64 = 0;
  let runStart: i64 = 0,
    awaitingEnd: i64 = 0;
  let base: i64 = 0;
  do {
    const lanes = v128.load(marks + <usize>base);
    const isPositive = i8x16.lt_s(i16x8.shl(lanes, 7), zero),
      isLast = i8x16.lt_s(i16x8.shl(lanes, 6), zero);
    let starts = v128.and(isLast, v128.load(STEPS)); // start - base, or 0 in a run that began before
    starts = v128.shuffle<u8>(zero, starts, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30);
    starts = i8x16.max_u(
      starts,
      v128.shuffle<u8>(zero, starts, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30),
    );
    starts = i8x16.max_u(starts, v128.shuffle<u16>(zero, starts, 7, 8, 9, 10, 11, 12, 13, 14));
    starts = i8x16.max_u(starts, v128.shuffle<u32>(zero, starts, 3, 4, 5, 6));
    starts = i8x16.max_u(starts, v128.shuffle<u64>(zero, starts, 1, 2));
    let ends = v128.and(isLast, v128.load(STEPS, 16)); // base + 17 - end, or 0 in a run that goes on
    ends = i8x16.max_u(ends, v128.shuffle<u8>(ends, zero, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16));
    ends = i8x16.max_u(ends, v128.shuffle<u16>(ends, zero, 1, 2, 3, 4, 5, 6, 7, 8));
    ends = i8x16.max_u(ends, v128.shuffle<u32>(ends, zero, 1, 2, 3, 4));
    ends = i8x16.max_u(ends, v128.shuffle<u64>(ends, zero, 1, 2));
    const offsets = i32x4.extadd_pairwise_i16x8_s(
      i16x8.extadd_pairwise_i8x16_s(v128.and(isPositive, i8x16.sub(starts, ends))),
    );
    sum +=
      i32x4.extract_lane(offsets, 0) +
      i32x4.extract_lane(offsets, 1) +
      i32x4.extract_lane(offsets, 2) +
      i32x4.extract_lane(offsets, 3);

    const positive = i8x16.bitmask(isPositive),
      last = i8x16.bitmask(isLast);
    const afterLast = 32 - clz(last);
    const count = <i64>popcnt(positive);
    const inFirstRun = <i64>popcnt(positive & (last ^ (last - 1))),
      inOpenRun = <i64>popcnt(positive >> afterLast);
    sum += (count - inFirstRun) * base + inFirstRun * runStart + (count - inOpenRun) * (base + 17);
    sum += select<i64>(awaitingEnd * (base + ctz(last) + 1), 0, last);
    awaitingEnd = select<i64>(0, awaitingEnd, last) + inOpenRun;
    runStart = select<i64>(base + afterLast, runStart, last);
    positives += count;
  } while ((base += 16) < <i64>rows);
  const pairs = 2 * positives * (<i64>rows - positives);
  return <f64>(pairs - (sum - positives * positives)) / <f64>pairs;
}
