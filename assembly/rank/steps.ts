// Blocks of the threshold table, from rows' marks (see sort.ts). Entry 0 of each column is the row before the block.

import { greatestLane, sumPair } from '../count/floats';
import { compacted } from '../vectors';

/**
 * Writes a row for each distinct score among the marks of rows [start, end): `flagged` as i32, `tps` and `fps` as float64.
 * Returns how many, and leaves the positives through the last row at `found`.
 */
export function listSteps(
  marks: usize,
  start: u32,
  end: u32,
  positives: u32,
  found: usize,
  flagged: usize,
  tps: usize,
  fps: usize,
): usize {
  const stop = marks + end - start,
    zero = i32x4.splat(0),
    ones = i32x4.splat(1),
    four = i32x4.splat(4);
  let before = i32x4.splat(positives),
    rows = i32x4.add(i32x4.splat(start), i32x4(1, 2, 3, 4));
  let next: usize = 4;
  store<u32>(stop, 0);
  do {
    const lanes = i32x4.extend_low_i16x8_u(v128.load8x8_u(marks));
    let sums = v128.and(lanes, ones);
    sums = i32x4.add(sums, i64x2.shl(sums, 32));
    sums = i32x4.add(sums, v128.shuffle<i32>(zero, sums, 0, 1, 5, 5));
    const lasts = i32x4.bitmask(i32x4.shl(lanes, 30));
    v128.store(found + next, compacted(i32x4.add(before, sums), lasts));
    v128.store(flagged + next, compacted(rows, lasts));
    next += popcnt(lasts) << 2;
    before = i32x4.add(before, v128.shuffle<i32>(sums, sums, 3, 3, 3, 3));
    rows = i32x4.add(rows, four);
  } while ((marks += 4) < stop);
  v128.store32_lane(found, before, 0);
  for (let at: usize = 4; at < next; at += 8) {
    const tp = f64x2.convert_low_i32x4_s(v128.load64_zero(found + at));
    v128.store(tps + at * 2, tp);
    v128.store(fps + at * 2, f64x2.sub(f64x2.convert_low_i32x4_s(v128.load64_zero(flagged + at)), tp));
  }
  return (next >> 2) - 1;
}

const SIDES = memory.data<i64>([0, -1, -1, 0], 16);

/** A row's weight in its class's lane:   [ positive | negative ] */
// @ts-ignore: decorator
@inline
function onItsSide(weight: usize, mark: u32): v128 {
  return v128.and(v128.load64_splat(weight), v128.load((mark & 1) << 4, SIDES));
}

/** The weights of the positives and of the negatives, summed in order, as two float64 at `result`. */
export function sumClasses(marks: usize, weights: usize, count: usize, result: usize): void {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < count; at++) sums = f64x2.add(sums, onItsSide(weights + at * 8, load<u8>(marks + at)));
  v128.store(result, sums);
}

/** As `listSteps`, for rows with float64 weights. Their sums are those of `sumClasses`, added to the ones before the block. */
export function weighSteps(
  marks: usize,
  weights: usize,
  start: u32,
  end: u32,
  tpBefore: f64,
  fpBefore: f64,
  flagged: usize,
  tps: usize,
  fps: usize,
): usize {
  const before = f64x2(tpBefore, fpBefore);
  let sums = i32x4.splat(0);
  let next: usize = 1;
  do {
    const mark = <u32>load<u8>(marks++);
    sums = f64x2.add(sums, onItsSide(weights, mark));
    const through = f64x2.add(before, sums);
    v128.store64_lane(tps + next * 8, through, 0);
    v128.store64_lane(fps + next * 8, through, 1);
    store<u32>(flagged + next * 4, ++start);
    next += mark >> 1;
    weights += 8;
  } while (start < end);
  return next - 1;
}

/** A step that repeats the last one adds nothing, and makes the count even. */
export function repeatLastStep(tps: usize, fps: usize, count: usize): void {
  store<f64>(tps + count * 8, load<f64>(tps + count * 8), 8);
  store<f64>(fps + count * 8, load<f64>(fps + count * 8), 8);
}

/** Four float64 at `result`: Σ Δfp·(tp + tp before), Σ Δtp·precision in the two parts of `roundersFor`, and the greatest |tp·N - fp·P|. */
export function sumSteps(
  tps: usize,
  fps: usize,
  count: usize,
  positives: f64,
  negatives: f64,
  coarse: f64,
  fine: f64,
  result: usize,
): void {
  repeatLastStep(tps, fps, count);
  const coarses = f64x2.splat(coarse),
    fines = f64x2.splat(fine);
  const allPositives = f64x2.splat(positives),
    allNegatives = f64x2.splat(negatives);
  let area = i32x4.splat(0),
    precisions = area,
    remainders = area,
    widest = area;
  let at: usize = 0;
  do {
    const tpBefore = v128.load(tps + at),
      tp = v128.load(tps + at, 8),
      fp = v128.load(fps + at, 8);
    area = f64x2.add(area, f64x2.mul(f64x2.sub(fp, v128.load(fps + at)), f64x2.add(tp, tpBefore)));
    const term = f64x2.div(f64x2.mul(f64x2.sub(tp, tpBefore), tp), f64x2.add(tp, fp));
    const rounded = f64x2.sub(f64x2.add(term, coarses), coarses);
    precisions = f64x2.add(precisions, rounded);
    remainders = f64x2.add(remainders, f64x2.sub(f64x2.add(f64x2.sub(term, rounded), fines), fines));
    widest = f64x2.pmax(widest, f64x2.abs(f64x2.sub(f64x2.mul(tp, allNegatives), f64x2.mul(fp, allPositives))));
  } while ((at += 16) < count * 8);
  store<f64>(result, sumPair(area));
  store<f64>(result, sumPair(precisions), 8);
  store<f64>(result, sumPair(remainders), 16);
  store<f64>(result, f64x2.extract_lane(greatestLane<f64>(widest), 0), 24);
}
