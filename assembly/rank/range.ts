// Sorting a range of the scores: each window is narrowed to the rows within it, in place. NaN is in no range.

import { compacted } from '../vectors';
import { countLanes } from './matrix-rows';

/** Bytes of four 32-bit lanes. */
// @ts-ignore: decorator
@inline
function lowBytes(lanes: v128): v128 {
  const words = i16x8.narrow_i32x4_s(lanes, lanes);
  return i8x16.narrow_i16x8_s(words, words);
}

/** Which of four scores reach a bound, in 32-bit lanes. */
// @ts-ignore: decorator
@inline
function reach<F>(first: v128, second: v128, bound: v128): v128 {
  if (sizeof<F>() == 4) return f32x4.ge(first, bound);
  return v128.shuffle<i32>(f64x2.ge(first, bound), f64x2.ge(second, bound), 0, 2, 4, 6);
}

function keepRangeOf<F>(scores: usize, truth: usize, count: usize, least: F, ceiling: F, above: usize): usize {
  const floors = v128.splat<F>(least),
    ceilings = v128.splat<F>(ceiling);
  let rowsAbove = i32x4.splat(0),
    positivesAbove = rowsAbove;
  let kept: usize = 0,
    at: usize = 0;
  memory.fill(scores + count * sizeof<F>(), 255, 32);
  do {
    const first = v128.load(scores + at * sizeof<F>()),
      second = sizeof<F>() == 8 ? v128.load(scores + at * 8, 16) : first;
    const truths = i32x4.extend_low_i16x8_u(v128.load8x8_u(truth + at)),
      isAbove = reach<F>(first, second, ceilings);
    const isKept = v128.andnot(reach<F>(first, second, floors), isAbove),
      bits = i32x4.bitmask(isKept);
    if (sizeof<F>() == 4) {
      v128.store(scores + kept * 4, compacted(first, bits));
    } else {
      v128.store(scores + kept * 8, compacted(first, (bits & 1) * 3 + (bits & 2) * 6));
      v128.store(scores + (kept + popcnt(bits & 3)) * 8, compacted(second, ((bits >> 2) & 1) * 3 + (bits >> 3) * 12));
    }
    v128.store32_lane(truth + kept, lowBytes(compacted(truths, bits)), 0);
    kept += popcnt(bits);
    rowsAbove = i32x4.sub(rowsAbove, isAbove);
    positivesAbove = i32x4.add(positivesAbove, v128.and(truths, isAbove));
  } while ((at += 4) < count);
  store<u32>(above, load<u32>(above) + countLanes<f32>(rowsAbove));
  store<u32>(above, load<u32>(above, 4) + countLanes<f32>(positivesAbove), 4);
  return kept;
}

/** Keeps the rows that reach `least` and not `ceiling`, and returns how many. Adds the rows and positives that reach both to two u32. */
export function keepRange(
  size: i32,
  scores: usize,
  truth: usize,
  count: usize,
  least: f64,
  ceiling: f64,
  above: usize,
): usize {
  return size == 4
    ? keepRangeOf<f32>(scores, truth, count, <f32>least, <f32>ceiling, above)
    : keepRangeOf<f64>(scores, truth, count, least, ceiling, above);
}
