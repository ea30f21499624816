// Keys for ranking in fixed memory. src/engine/bins.ts describes the bins.

import { constant, ONE } from '../constants';

const HALF = 1022 << 10,
  NEAR_ONE = 53 << 10,
  TOP_BIN = (1023 << 10) + NEAR_ONE;

/** The high or the low words of four float64, or of their masks. */
// @ts-ignore: decorator
@inline
function highs(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 1, 3, 5, 7);
}

// @ts-ignore: decorator
@inline
function lows(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

/** Writes a key for each of some padded float64 scores:   [ TOP_BIN - bin | below the cutoff | truth ] */
export function binKeys(scores: usize, truth: usize, rows: usize, cutoff: f64, keys: usize): void {
  const end = keys + rows * 4,
    zero = i32x4.splat(0),
    one = constant(ONE),
    half = f64x2.splat(0.5),
    cutoffs = f64x2.splat(cutoff);
  do {
    const a = v128.load(scores),
      b = v128.load(scores, 16);
    const nearA = v128.and(f64x2.ge(a, half), f64x2.lt(a, one)),
      nearB = v128.and(f64x2.ge(b, half), f64x2.lt(b, one));
    const sizeA = v128.bitselect(f64x2.sub(one, a), f64x2.abs(a), nearA),
      sizeB = v128.bitselect(f64x2.sub(one, b), f64x2.abs(b), nearB);
    const isNearOne = lows(nearA, nearB),
      isOver = lows(f64x2.ge(a, one), f64x2.ge(b, one));
    const isBackwards = v128.or(isNearOne, lows(f64x2.lt(a, zero), f64x2.lt(b, zero)));
    const high = highs(sizeA, sizeB),
      isEdge = i32x4.eq(v128.or(i32x4.shl(high, 22), lows(sizeA, sizeB)), zero);
    // A mask is -1, so subtracting it rounds up, and XOR with it, less it, negates.
    const code = i32x4.sub(i32x4.shr_u(high, 10), v128.andnot(isBackwards, isEdge));
    const base = v128.or(v128.and(isNearOne, i32x4.splat(2 * HALF)), v128.and(isOver, i32x4.splat(NEAR_ONE)));
    const bin = i32x4.add(base, i32x4.sub(v128.xor(code, isBackwards), isBackwards));
    const flags = v128.or(
      v128.andnot(i32x4.splat(2), lows(f64x2.ge(a, cutoffs), f64x2.ge(b, cutoffs))),
      i32x4.extend_low_i16x8_u(v128.load8x8_u(truth)),
    );
    v128.store(keys, v128.or(i32x4.shl(i32x4.sub(i32x4.splat(TOP_BIN), bin), 2), flags));
    scores += 32;
    truth += 4;
  } while ((keys += 16) < end);
}
