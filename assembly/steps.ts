// Blocks of the threshold table, from unweighted rows' marks (see sort.ts). Entry 0 of each column is the row before the block.

import { greatestLane, sumPair } from './floats';

/** Writes a row for each distinct score in [start, end): `flagged` as i32, `tps` and `fps` as float64. Returns how many. */
export function listSteps(marks: usize, start: u32, end: u32, positives: u32, found: usize, flagged: usize, tps: usize, fps: usize): usize {
  let next: usize = 4;
  for (let row = start; row < end; ) {
    const mark = <u32>load<u8>(marks + row++);
    positives += mark & 1;
    store<u32>(found + next, positives);
    store<u32>(flagged + next, row);
    next += (mark & 2) << 1;
  }
  store<u32>(found, positives);
  for (let at: usize = 4; at < next; at += 8) {
    const tp = f64x2.convert_low_i32x4_s(v128.load64_zero(found + at));
    v128.store(tps + at * 2, tp);
    v128.store(fps + at * 2, f64x2.sub(f64x2.convert_low_i32x4_s(v128.load64_zero(flagged + at)), tp));
  }
  return (next >> 2) - 1;
}

/** Three float64 at `result`: Σ Δfp·(tp + tp before), Σ Δtp·precision, and the greatest |tp·N - fp·P|. */
export function sumSteps(tps: usize, fps: usize, count: usize, positives: f64, negatives: f64, result: usize): void {
  // A step that repeats the last one adds nothing, and makes the count even.
  store<f64>(tps + count * 8, load<f64>(tps + count * 8), 8);
  store<f64>(fps + count * 8, load<f64>(fps + count * 8), 8);
  const allPositives = f64x2.splat(positives), allNegatives = f64x2.splat(negatives);
  let area = i32x4.splat(0), precisions = area, widest = area;
  for (let at: usize = 0; at < count * 8; at += 16) {
    const tpBefore = v128.load(tps + at), tp = v128.load(tps + at, 8), fp = v128.load(fps + at, 8);
    area = f64x2.add(area, f64x2.mul(f64x2.sub(fp, v128.load(fps + at)), f64x2.add(tp, tpBefore)));
    precisions = f64x2.add(precisions, f64x2.div(f64x2.mul(f64x2.sub(tp, tpBefore), tp), f64x2.add(tp, fp)));
    widest = f64x2.pmax(widest, f64x2.abs(f64x2.sub(f64x2.mul(tp, allNegatives), f64x2.mul(fp, allPositives))));
  }
  store<f64>(result, sumPair(area));
  store<f64>(result, sumPair(precisions), 8);
  store<f64>(result, f64x2.extract_lane(greatestLane<f64>(widest), 0), 16);
}
