// Influences on AUC and AP, two steps at a time. src/inference/influence.ts gives the formulas. A pair is (AUC, AP).

import { constant, ONE } from '../constants';
import { sumPair } from '../count/floats';
import { claim } from './partition';
import { repeatLastStep } from './steps';

/** The precision without the weight by which a negative exceeds a positive. */
// @ts-ignore: decorator
@inline
function precisionWithout(tp: v128, fp: v128, excess: f64, precision: v128): v128 {
  if (excess <= 0) return precision;
  const zero = i32x4.splat(0);
  const lightened = f64x2.div(tp, f64x2.add(tp, f64x2.pmax(f64x2.sub(fp, f64x2.splat(excess)), zero)));
  return v128.bitselect(lightened, precision, f64x2.gt(tp, zero));
}

/** Two float64 at `result`: Σ Δtp·fp/(tp + fp)² and Σ Δtp·tp/(tp + fp)². */
export function sumPulls(tps: usize, fps: usize, count: usize, excess: f64, result: usize): void {
  repeatLastStep(tps, fps, count);
  let gains = i32x4.splat(0),
    losses = gains;
  let at: usize = 0;
  do {
    const tp = v128.load(tps + at, 8),
      fp = v128.load(fps + at, 8);
    const inverse = f64x2.div(constant(ONE), f64x2.add(tp, fp));
    const precision = f64x2.mul(tp, inverse),
      pull = f64x2.mul(f64x2.sub(tp, v128.load(tps + at)), inverse);
    gains = f64x2.add(gains, f64x2.mul(pull, f64x2.sub(constant(ONE), precision)));
    losses = f64x2.add(losses, f64x2.mul(pull, precisionWithout(tp, fp, excess, precision)));
  } while ((at += 16) < count * 8);
  store<f64>(result, sumPair(gains));
  store<f64>(result, sumPair(losses), 8);
}

/**
 * Writes two pairs for each step: a negative row's, then a positive's. `scales` holds the float64 of `InfluenceScales`
 * in order, then the two sums of pulls from this block on, which are brought up to date.
 */
export function stepInfluences(tps: usize, fps: usize, count: usize, scales: usize, out: usize): void {
  repeatLastStep(tps, fps, count);
  const one = constant(ONE),
    zero = i32x4.splat(0),
    excess = load<f64>(scales, 48);
  let gain = constant(scales, 7),
    loss = constant(scales, 8);
  let at: usize = 0;
  do {
    const rocAuc = constant(scales, 0),
      perPositive = constant(scales, 2);
    const tpBefore = v128.load(tps + at),
      tp = v128.load(tps + at, 8),
      fp = v128.load(fps + at, 8);
    const inverse = f64x2.div(one, f64x2.add(tp, fp));
    const precision = f64x2.mul(tp, inverse),
      pull = f64x2.mul(f64x2.sub(tp, tpBefore), inverse);
    const gains = f64x2.mul(pull, f64x2.sub(one, precision)),
      losses = f64x2.mul(pull, precisionWithout(tp, fp, excess, precision));
    // The second step has the first one's pulls behind it.
    const ownGain = f64x2.sub(gain, v128.shuffle<f64>(zero, gains, 0, 2)),
      ownLoss = f64x2.sub(loss, v128.shuffle<f64>(zero, losses, 0, 2));
    gain = f64x2.sub(gain, f64x2.add(gains, v128.shuffle<f64>(gains, gains, 1, 0)));
    loss = f64x2.sub(loss, f64x2.add(losses, v128.shuffle<f64>(losses, losses, 1, 0)));

    const above = f64x2.mul(f64x2.add(tpBefore, tp), constant(scales, 4)),
      below = f64x2.sub(one, f64x2.mul(f64x2.add(v128.load(fps + at), fp), constant(scales, 5)));
    const negativeAuc = f64x2.mul(f64x2.sub(above, rocAuc), constant(scales, 3)),
      negativeAp = f64x2.mul(f64x2.neg(ownLoss), perPositive),
      positiveAuc = f64x2.mul(f64x2.sub(below, rocAuc), perPositive),
      positiveAp = f64x2.mul(f64x2.add(f64x2.sub(precision, constant(scales, 1)), ownGain), perPositive);
    v128.store(out, v128.shuffle<f64>(negativeAuc, negativeAp, 0, 2));
    v128.store(out, v128.shuffle<f64>(positiveAuc, positiveAp, 0, 2), 16);
    v128.store(out, v128.shuffle<f64>(negativeAuc, negativeAp, 1, 3), 32);
    v128.store(out, v128.shuffle<f64>(positiveAuc, positiveAp, 1, 3), 48);
    out += 64;
  } while ((at += 16) < count * 8);
  v128.store(scales, v128.shuffle<f64>(gain, loss, 0, 2), 56);
}

/** Gives each row its step's pair. Returns the next row's step. */
export function spreadInfluences(ofSteps: usize, step: usize, marks: usize, count: usize, out: usize): usize {
  const end = marks + count;
  do {
    const mark = <usize>load<u8>(marks);
    v128.store(out, v128.load(ofSteps + (step << 5) + ((mark & 1) << 4)));
    step += mark >> 1;
    out += 16;
  } while (++marks < end);
  return step;
}

/** Appends each pair to the bucket of its row, which spans 2^bits rows, and with it the row's place in that span. */
export function dealPairs(
  pairs: usize,
  rows: usize,
  count: usize,
  bits: u32,
  cursors: usize,
  dealt: usize,
  places: usize,
): void {
  const end = rows + count * 4;
  do {
    const row = load<u32>(rows);
    const place = claim(cursors + ((row >> bits) << 2));
    v128.store(dealt + (place << 4), v128.load(pairs));
    store<u16>(places + (place << 1), <u16>(row & ((1 << bits) - 1)));
    pairs += 16;
  } while ((rows += 4) < end);
}

/** Puts a bucket's pairs in the order of their rows. */
export function orderPairs(dealt: usize, places: usize, count: usize, ordered: usize): void {
  for (let at: usize = 0; at < count; at++)
    v128.store(ordered + (usize(load<u16>(places + at * 2)) << 4), v128.load(dealt + at * 16));
}

/** The pair Σ mass·(a bucket's pair - the same row's in `ordered`)², at `result`. A mass is 1, the weight, or its square. */
export function sumSquaredGaps(
  dealt: usize,
  places: usize,
  count: usize,
  ordered: usize,
  weights: usize,
  power: i32,
  result: usize,
): void {
  let sums = i32x4.splat(0);
  for (let at: usize = 0; at < count; at++) {
    const place = <usize>load<u16>(places + at * 2);
    const gap = f64x2.sub(v128.load(dealt + at * 16), v128.load(ordered + (place << 4)));
    const weighted = power > 0 ? f64x2.mul(gap, v128.load64_splat(weights + (place << 3))) : gap;
    sums = f64x2.add(sums, f64x2.mul(weighted, power > 1 ? weighted : gap));
  }
  v128.store(result, sums);
}
