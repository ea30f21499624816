// Multilabel rows of 0/1 bytes. A truth byte above 1 masks its cell, whose prediction is then not looked at.
// The kernels read up to 15 bytes past the last row, and use none of them.

/** A bit for each of the next 16 bytes that is among the `left` of its row. */
// @ts-ignore: decorator
@inline
function inRowBits(left: usize): i32 {
  return (1 << i32(min(16, left))) - 1;
}

// @ts-ignore: decorator
@inline
function areKnown(truth: v128): v128 {
  return i8x16.le_u(truth, i8x16.splat(1));
}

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
 * Adds each column's counts to four tables of u32, `stride` bytes apart: its ones in truth, in predicted and in both, and
 * its known cells. A strip of 16 columns is summed down 255 rows at a time, which is what a byte lane holds.
 * False if a cell is masked by another byte than `mask`, or a known cell's prediction is neither 0 nor 1.
 */
export function sumIndicators(
  truth: usize,
  predicted: usize,
  rows: usize,
  width: usize,
  mask: i32,
  sums: usize,
  stride: usize,
): bool {
  let strays = 0;
  const end = rows * width,
    masks = i8x16.splat(<i8>mask);
  for (let block: usize = 0; block < end; block += 255 * width) {
    const stop = min(end, block + 255 * width);
    for (let strip: usize = 0; strip < width; strip += 16) {
      let inTruth = i32x4.splat(0),
        inPredicted = inTruth,
        inBoth = inTruth,
        known = inTruth,
        otherMasks = inTruth,
        given = inTruth;
      let at = block + strip;
      do {
        const cells = v128.load(truth + at),
          isKnown = areKnown(cells);
        const a = v128.and(cells, isKnown),
          b = v128.and(v128.load(predicted + at), isKnown);
        otherMasks = v128.or(otherMasks, v128.andnot(v128.xor(cells, masks), isKnown));
        given = v128.or(given, b);
        inTruth = i8x16.add(inTruth, a);
        inPredicted = i8x16.add(inPredicted, b);
        inBoth = i8x16.add(inBoth, v128.and(a, b));
        known = i8x16.sub(known, isKnown);
      } while ((at += width) < stop);
      const isSound = v128.and(i8x16.eq(otherMasks, i8x16.splat(0)), areKnown(given));
      strays |= ~i8x16.bitmask(isSound) & inRowBits(width - strip);
      addWidened(sums + strip * 4, inTruth);
      addWidened(sums + strip * 4 + stride, inPredicted);
      addWidened(sums + strip * 4 + 2 * stride, inBoth);
      addWidened(sums + strip * 4 + 3 * stride, known);
    }
  }
  return strays == 0;
}

export function hasKnownCellInEachRow(truth: usize, rows: usize, width: usize): bool {
  const end = truth + rows * width;
  do {
    let at: usize = 0;
    while (!(i8x16.bitmask(areKnown(v128.load(truth + at))) & inRowBits(width - at)))
      if ((at += 16) >= width) return false;
  } while ((truth += width) < end);
  return true;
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
      const cells = v128.load(truth + at),
        known = i8x16.bitmask(areKnown(cells)) & inRowBits(width - at);
      const a = i8x16.bitmask(i16x8.shl(cells, 7)) & known;
      const b = i8x16.bitmask(i16x8.shl(v128.load(predicted + at), 7)) & known;
      tp += popcnt(a & b);
      inTruth += popcnt(a);
      inPredicted += popcnt(b);
    }
    store<i32>(tps + row, tp);
    store<i32>(fps + row, inPredicted - tp);
    store<i32>(fns + row, inTruth - tp);
  }
}
