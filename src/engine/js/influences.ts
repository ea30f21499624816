// Influences on AUC and AP. src/inference/influence.ts gives the formulas.

import type { FloatArray } from '../arrays.js';
import type { InfluenceScales, PairSource, Steps } from '../types.js';

/** Takes each step's pulls off `later`. */
export function stepInfluences(
  { count, tp, fp }: Steps,
  scales: InfluenceScales,
  later: Float64Array,
  out: Float64Array,
): void {
  const { perPositive, perNegative, halfPerPositive, halfPerNegative, rocAuc, averagePrecision, excess } = scales;
  let gain = later[0];
  let loss = later[1];
  let tpBefore = tp[0];
  let fpBefore = fp[0];
  for (let at = 1, to = 0; at <= count; at++, to += 4) {
    const found = tp[at];
    const alarms = fp[at];
    const inverse = 1 / (found + alarms);
    const precision = found * inverse;
    out[to] = ((tpBefore + found) * halfPerPositive - rocAuc) * perNegative;
    out[to + 1] = -loss * perPositive;
    out[to + 2] = (1 - (fpBefore + alarms) * halfPerNegative - rocAuc) * perPositive;
    out[to + 3] = (precision - averagePrecision + gain) * perPositive;
    const pull = (found - tpBefore) * inverse;
    gain -= pull * (1 - precision);
    loss -= pull * precisionWithout(found, alarms, excess, precision);
    tpBefore = found;
    fpBefore = alarms;
  }
  later[0] = gain;
  later[1] = loss;
}

/** Gives each row its step's influences, with no branch: real scores would make one unpredictable. Returns the next row's step. */
export function spread(ofSteps: Float64Array, firstStep: number, marks: Uint8Array, block: Float64Array): number {
  let step = firstStep | 0;
  for (let at = 0; at < marks.length; at++) {
    const from = (step << 2) | ((marks[at] & 1) << 1);
    block[2 * at] = ofSteps[from];
    block[2 * at + 1] = ofSteps[from + 1];
    step = (step + (marks[at] >> 1)) | 0;
  }
  return step;
}

/**
 * A derivative understates what a heavy negative does at the top of a ranking. As in a jackknife, precision is taken
 * without the weight by which a negative exceeds a positive.
 */
const precisionWithout = (tp: number, fp: number, excess: number, precision: number): number =>
  excess > 0 && tp > 0 ? tp / (tp + Math.max(0, fp - excess)) : precision;

/** Adds Σ Δtp·fp/(tp + fp)² and Σ Δtp·tp/(tp + fp)². */
export function addPulls({ count, tp, fp }: Steps, excess: number, sums: Float64Array): void {
  let gain = 0;
  let loss = 0;
  for (let at = 1; at <= count; at++) {
    const inverse = 1 / (tp[at] + fp[at]);
    const precision = tp[at] * inverse;
    const found = (tp[at] - tp[at - 1]) * inverse;
    gain += found * (1 - precision);
    loss += found * precisionWithout(tp[at], fp[at], excess, precision);
  }
  sums[0] += gain;
  sums[1] += loss;
}

export function sumSquaredGaps(
  length: number,
  [first, second]: readonly PairSource[],
  weights: FloatArray | undefined,
  power: 1 | 2,
): Float64Array {
  const [ordered, sums] = [new Float64Array(2 * length), new Float64Array(2)];
  first((pairs, rows) => {
    for (let at = 0; at < 2 * rows.length; at++) ordered[2 * rows[at >> 1] + (at & 1)] = pairs[at];
  });
  second((pairs, rows) => {
    for (let at = 0; at < 2 * rows.length; at++) {
      const row = rows[at >> 1];
      sums[at & 1] += (weights ? weights[row] ** power : 1) * (pairs[at] - ordered[2 * row + (at & 1)]) ** 2;
    }
  });
  return sums;
}
