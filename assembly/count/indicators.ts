// Multilabel rows of 0/1 bytes. Both kernels read up to 15 bytes past the last row, and use none of them.

import { orLanes } from '../vectors';

// @ts-ignore: decorator
@inline
function addWidened(sums: usize, bytes: v128): void {
  const low = i16x8.extend_low_i8x16_u(bytes),
    high = i16x8.extend_high_i8x16_u(bytes);
  v128.store(sums, i32x4.add(v128.load(sums), i32x4.extend_low_i16x8_u(low)));
  v128.store(sums, i32x4.add(v128.load(sums, 16), i32x4.extend_high_i16x8_u(low)), 16);
  v128.store(sums, i32x4.add(v128.load(sums, 32), i32x4.extend_low_i16x8_u(high)), 32);
  v128.store(sums, i32x4.add(v128.load(sums, 48), i32x4.extend_high_i16x8_u(high)), 48);
}

/**
 * Adds each column's count of ones to three tables of u32, `stride` bytes apart: in truth, in predicted, in both.
 * A strip of 16 columns is summed down 255 rows at a time, which is what a byte lane holds. False on any other byte than 0 or 1.
 */
export function sumIndicators(
  truth: usize,
  predicted: usize,
  rows: usize,
  width: usize,
  sums: usize,
  stride: usize,
): bool {
  let bits: u32 = 0;
  const end = rows * width;
  for (let block: usize = 0; block < end; block += 255 * width) {
    const stop = min(end, block + 255 * width);
    for (let strip: usize = 0; strip < width; strip += 16) {
      let inTruth = i32x4.splat(0),
        inPredicted = inTruth,
        inBoth = inTruth,
        seen = inTruth;
      for (let at = block + strip; at < stop; at += width) {
        const a = v128.load(truth + at),
          b = v128.load(predicted + at);
        seen = v128.or(seen, v128.or(a, b));
        inTruth = i8x16.add(inTruth, a);
        inPredicted = i8x16.add(inPredicted, b);
        inBoth = i8x16.add(inBoth, v128.and(a, b));
      }
      const inRow = i8x16.lt_s(
        i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
        i8x16.splat(<i8>min(16, width - strip)),
      );
      bits |= orLanes(v128.and(seen, inRow));
      addWidened(sums + strip * 4, inTruth);
      addWidened(sums + strip * 4 + stride, inPredicted);
      addWidened(sums + strip * 4 + 2 * stride, inBoth);
    }
  }
  return (bits & 0xfefefefe) == 0;
}

/** Writes each row's true positives, false positives and false negatives, as three columns of u32. */
export function rowOutcomes(
  truth: usize,
  predicted: usize,
  rows: usize,
  width: usize,
  tps: usize,
  fps: usize,
  fns: usize,
): void {
  for (let row: usize = 0; row < rows * 4; row += 4, truth += width, predicted += width) {
    let tp = 0,
      inTruth = 0,
      inPredicted = 0;
    for (let at: usize = 0; at < width; at += 16) {
      const inRow = (1 << (<i32>min(16, width - at))) - 1;
      const a = i8x16.bitmask(i16x8.shl(v128.load(truth + at), 7)) & inRow;
      const b = i8x16.bitmask(i16x8.shl(v128.load(predicted + at), 7)) & inRow;
      tp += popcnt(a & b);
      inTruth += popcnt(a);
      inPredicted += popcnt(b);
    }
    store<i32>(tps + row, tp);
    store<i32>(fps + row, inPredicted - tp);
    store<i32>(fns + row, inTruth - tp);
  }
}
