// What each row of a score matrix says of its true class. Lanes carry their column numbers, so that no branch hangs on
// which column that is.

import { constant, ONE, ROUNDER } from '../constants';
import { greatestLane, loadPair, sumPair } from '../count/floats';
import { clip } from './losses';

/** The numbers of a vector's columns, in every 32-bit part of their lanes. */
// @ts-ignore: decorator
@inline
export function columnsFrom<F>(first: i32): v128 {
  return i32x4.add(i32x4.splat(first), sizeof<F>() == 4 ? i32x4(0, 1, 2, 3) : i32x4(0, 0, 1, 1));
}

/** The total of counts that were kept by subtracting masks in 32-bit parts. */
// @ts-ignore: decorator
@inline
export function countLanes<F>(counts: v128): u32 {
  const halves = i32x4.add(counts, v128.shuffle<i32>(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + (sizeof<F>() == 4 ? i32x4.extract_lane(halves, 1) : 0);
}

// These steps are those of src/engine/softmax.ts, one for one, so that both engines rank logits alike to the last bit.
const STEP = Math.LN2 / 256;
const SCALING = memory.data<f64>([-300, 256 / Math.LN2]);
const SERIES = memory.data<f64>([STEP, (STEP * STEP) / 2, (STEP * STEP * STEP) / 6, (STEP * STEP * STEP * STEP) / 24]);

/** e^x for x up to 0. `roots` holds 2^(j/256). */
// @ts-ignore: decorator
@inline
function decay(x: v128, roots: usize): v128 {
  const steps = f64x2.mul(f64x2.pmax(x, constant(SCALING, 0)), constant(SCALING, 1));
  const rounded = f64x2.add(steps, constant(ROUNDER));
  const r = f64x2.sub(steps, f64x2.sub(rounded, constant(ROUNDER)));
  const low = f64x2.add(constant(ONE), f64x2.mul(r, constant(SERIES, 0)));
  const middle = f64x2.add(constant(SERIES, 1), f64x2.mul(r, constant(SERIES, 2)));
  const rr = f64x2.mul(r, r);
  const series = f64x2.add(low, f64x2.mul(rr, f64x2.add(middle, f64x2.mul(rr, constant(SERIES, 3)))));
  let root = v128.load64_zero(roots + (usize(i8x16.extract_lane_u(rounded, 0)) << 3));
  root = v128.load64_lane(roots + (usize(i8x16.extract_lane_u(rounded, 8)) << 3), root, 1);
  return f64x2.mul(i64x2.add(root, i64x2.shl(i64x2.shr_u(rounded, 8), 52)), series);
}

/** Where the highest logit is infinite, its own distance is NaN and stands for 0. */
// @ts-ignore: decorator
@inline
function massOf(logits: v128, highest: v128, roots: usize): v128 {
  return decay(v128.andnot(f64x2.sub(logits, highest), f64x2.eq(logits, highest)), roots);
}

/** Writes each row's highest score, and how many columns outrank the true one: those that are higher, and equal ones before it. */
function rankRowsOf<F>(scores: usize, truth: usize, rows: usize, width: usize, highests: usize, ranks: usize): void {
  const step = i32x4.splat(16 / sizeof<F>()),
    widths = i32x4.splat(<i32>width),
    first = columnsFrom<F>(0);
  let row: usize = 0;
  do {
    const column = load<u32>(truth + row * 4),
      end = scores + width * sizeof<F>();
    const given = v128.load_splat<F>(scores + column * sizeof<F>()),
      trueColumn = i32x4.splat(column);
    let highest = given,
      columns = first,
      ahead = i32x4.splat(0);
    do {
      // Lanes past the row's end take the true score, which does not outrank itself from there.
      let lanes = v128.load(scores);
      if (scores + 16 > end) lanes = v128.bitselect(lanes, given, i32x4.gt_s(widths, columns));
      const isTiedBefore = v128.and(v128.eq<F>(lanes, given), i32x4.gt_s(trueColumn, columns));
      ahead = i32x4.sub(ahead, v128.or(v128.gt<F>(lanes, given), isTiedBefore));
      highest = v128.pmax<F>(highest, lanes);
      columns = i32x4.add(columns, step);
    } while ((scores += 16) < end);
    scores = end;
    store<u32>(ranks + row * 4, countLanes<F>(ahead));
    store<f64>(highests + row * 8, <f64>v128.extract_lane<F>(greatestLane<F>(highest), 0));
  } while (++row < rows);
}

export function rankRows(
  size: i32,
  scores: usize,
  truth: usize,
  rows: usize,
  width: usize,
  highests: usize,
  ranks: usize,
): void {
  if (size == 4) rankRowsOf<f32>(scores, truth, rows, width, highests, ranks);
  else rankRowsOf<f64>(scores, truth, rows, width, highests, ranks);
}

// @ts-ignore: decorator
@inline
function sumRowsOf<F>(
  logits: bool,
  scores: usize,
  truth: usize,
  rows: usize,
  width: usize,
  roots: usize,
  highests: usize,
  totals: usize,
  likelihoods: usize,
  errors: usize,
  confidences: usize,
): f64 {
  const two = i32x4.splat(2),
    first = columnsFrom<f64>(0);
  let furthest = i32x4.splat(0);
  let row: usize = 0;
  do {
    const column = load<u32>(truth + row * 4),
      end = scores + width * sizeof<F>();
    const highest = v128.load64_splat(highests + row * 8),
      trueColumn = i32x4.splat(column);
    // [ the true class | the top one ]
    let chosen = f64x2.replace_lane(highest, 0, <f64>load<F>(scores + column * sizeof<F>()));
    let columns = first,
      sums = i32x4.splat(0),
      squares = sums;
    do {
      let masses = logits ? massOf(loadPair<F>(scores), highest, roots) : loadPair<F>(scores);
      if (scores + sizeof<F>() == end) masses = f64x2.replace_lane(masses, 1, 0);
      // The true column is set aside, so that its error is not the difference of two large sums.
      const wrong = v128.andnot(logits ? masses : clip(masses), i32x4.eq(columns, trueColumn));
      sums = f64x2.add(sums, masses);
      squares = f64x2.add(squares, f64x2.mul(wrong, wrong));
      columns = i32x4.add(columns, two);
    } while ((scores += 2 * sizeof<F>()) < end);
    scores = end;
    const total = sumPair(sums);
    chosen = logits ? f64x2.div(massOf(chosen, highest, roots), f64x2.splat(total)) : clip(chosen);
    const miss = 1 - f64x2.extract_lane(chosen, 0);
    if (logits) store<f64>(totals + row * 8, total);
    else furthest = f64x2.max(furthest, f64x2.splat(abs(total - 1)));
    v128.store64_lane(likelihoods + row * 8, chosen, 0);
    v128.store64_lane(confidences + row * 8, chosen, 1);
    store<f64>(errors + row * 8, (logits ? sumPair(squares) / (total * total) : sumPair(squares)) + miss * miss);
  } while (++row < rows);
  return f64x2.extract_lane(furthest, 0);
}

/**
 * For each row, given its highest score: the likelihood, the squared error summed over classes, and the top probability.
 * Returns the furthest that a row's sum is from 1. With `roots`, the scores are logits, and `totals` gets Σ e^(logit - highest).
 */
export function sumRows(
  size: i32,
  scores: usize,
  truth: usize,
  rows: usize,
  width: usize,
  roots: usize,
  highests: usize,
  totals: usize,
  likelihoods: usize,
  errors: usize,
  tops: usize,
): f64 {
  if (size == 4 && roots)
    return sumRowsOf<f32>(true, scores, truth, rows, width, roots, highests, totals, likelihoods, errors, tops);
  if (size == 4) return sumRowsOf<f32>(false, scores, truth, rows, width, 0, highests, 0, likelihoods, errors, tops);
  if (roots)
    return sumRowsOf<f64>(true, scores, truth, rows, width, roots, highests, totals, likelihoods, errors, tops);
  return sumRowsOf<f64>(false, scores, truth, rows, width, 0, highests, 0, likelihoods, errors, tops);
}
