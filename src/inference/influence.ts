// A row's influence on a metric is the metric's derivative by that row's weight. Σ (w·influence)² is the variance
// that a bootstrap of the rows would find, to first order, and for AUC it is DeLong's. Both areas' influences are
// read off the sorted rows, so they need no resampling and no second sort.

import type { FloatArray } from '../engine/arrays.js';
import { STEP_BLOCK as BLOCK, type Steps } from '../engine/types.js';
import type { AreaName } from '../metrics/metric.js';
import type { Areas } from '../ranking/areas.js';
import type { Ranked } from '../ranking/ranked.js';
import { effectiveRows, type Settings } from './settings.js';

/** Takes the influences of `count` sorted rows from `start`, as pairs of (AUC, AP), lent for one call. */
type UseInfluences = (influences: Float64Array, start: number, count: number) => void;

/** Takes two such pairs for each step: a negative row's, then a positive's. */
type UseSteps = (influences: Float64Array, steps: Steps) => void;

/** The effective numbers of rows. */
export interface Sides {
  positives: number;
  negatives: number;
}

/** What a row adds to a variance for each unit of squared influence: `first[row] * second[row]`, with 1 for an absent one. */
type Masses = [first: FloatArray | undefined, second: FloatArray | undefined];

export function massesOf({ weights, squares }: Pick<Ranked, 'weights'> & Partial<Ranked>, settings: Settings): Masses {
  if (settings.frequencyWeights) return [weights, undefined];
  return squares ? [squares, undefined] : [weights, weights];
}

export function sidesOf(ranked: Ranked, settings: Settings): Sides {
  const { positives, negatives } = ranked;
  if (!ranked.weights || settings.frequencyWeights) return { positives, negatives };
  const { fn, tn } = ranked.squaresAt(Infinity);
  return { positives: effectiveRows(positives, fn), negatives: effectiveRows(negatives, tn) };
}

/** Scales an influence so that its variance has n - 1 below it, as DeLong's has. */
export const unbiasing = (rows: number): number => (rows > 1 ? 1 / Math.sqrt(1 - 1 / rows) : 1);

let spare: [ofSteps: Float64Array, block: Float64Array] | undefined;

/** Ten thousand small groups would spend more on allocating these than on filling them. */
function scratch(): NonNullable<typeof spare> {
  spare ??= [new Float64Array(4 * BLOCK), new Float64Array(2 * BLOCK)];
  return spare;
}

/**
 * With P and N the classes' weights, a positive row's influence on AUC is (the share of negatives below it - AUC)/P,
 * and a negative's is (the share of positives above it - AUC)/N, ties counting half.
 *
 * AP·P is Σ Δtp·tp/(tp + fp) over the steps, and a row is counted in its own step and every later one. So with sums
 * over those steps, a positive's influence is (its precision - AP + Σ Δtp·fp/(tp + fp)²)/P, and a negative's is
 * -(Σ Δtp·tp/(tp + fp)²)/P.
 */
export function eachStepInfluence(ranked: Ranked, areas: Areas, sides: Sides, use: UseSteps): void {
  const { positives, negatives } = ranked;
  const scales: Scales = {
    rocAuc: areas.rocAuc,
    averagePrecision: areas.averagePrecision,
    perPositive: unbiasing(sides.positives) / positives,
    perNegative: unbiasing(sides.negatives) / negatives,
    halfPerPositive: 0.5 / positives,
    halfPerNegative: 0.5 / negatives,
    excess: Math.max(0, negatives / sides.negatives - positives / sides.positives),
  };
  const later = new Float64Array(2);
  ranked.eachSteps((steps) => addPulls(steps, scales.excess, later));

  const [ofSteps] = scratch();
  ranked.eachSteps((steps) => {
    stepInfluences(steps, scales, later, ofSteps);
    use(ofSteps, steps);
  });
}

/** Hands the influences of a block of steps on as those of their rows. */
export function byRow({ marks }: Ranked, use: UseInfluences): UseSteps {
  const [, block] = scratch();
  return (ofSteps, { flagged, count: stepCount }) => {
    for (let start = flagged[0], step = 0; start < flagged[stepCount]; start += BLOCK) {
      const count = Math.min(BLOCK, flagged[stepCount] - start);
      step = spread(ofSteps, step, marks, start, count, block);
      use(block, start, count);
    }
  };
}

export const eachInfluence = (ranked: Ranked, areas: Areas, sides: Sides, use: UseInfluences): void =>
  eachStepInfluence(ranked, areas, sides, byRow(ranked, use));

type Scales = Record<`${'per' | 'halfPer'}${'Positive' | 'Negative'}` | AreaName | 'excess', number>;

/** Takes each step's pulls off `later`. */
function stepInfluences({ count, tp, fp }: Steps, scales: Scales, later: Float64Array, out: Float64Array): void {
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
function spread(
  ofSteps: Float64Array,
  firstStep: number,
  marks: Uint8Array,
  start: number,
  count: number,
  block: Float64Array,
): number {
  let step = firstStep | 0;
  for (let at = 0; at < count; at++) {
    const mark = marks[start + at];
    const from = (step << 2) | ((mark & 1) << 1);
    block[2 * at] = ofSteps[from];
    block[2 * at + 1] = ofSteps[from + 1];
    step = (step + (mark >> 1)) | 0;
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
function addPulls({ count, tp, fp }: Steps, excess: number, sums: Float64Array): void {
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

/** Adds to `variances` those of AUC and AP, from `count` pairs of influences whose masses begin at `start`. */
export function addVariances(
  variances: Float64Array,
  influences: Float64Array,
  [first, second]: Masses,
  start: number,
  count: number,
): void {
  let auc = 0;
  let ap = 0;
  for (let at = 0; at < count; at++) {
    const mass = (first ? first[start + at] : 1) * (second ? second[start + at] : 1);
    auc += mass * influences[2 * at] * influences[2 * at];
    ap += mass * influences[2 * at + 1] * influences[2 * at + 1];
  }
  variances[0] += auc;
  variances[1] += ap;
}

/** The same without a look at the rows, where each one's mass is its weight. */
export function addStepVariances(variances: Float64Array, influences: Float64Array, { count, tp, fp }: Steps): void {
  let auc = 0;
  let ap = 0;
  for (let at = 1, from = 0; at <= count; at++, from += 4) {
    const alarms = fp[at] - fp[at - 1];
    const found = tp[at] - tp[at - 1];
    auc += alarms * influences[from] * influences[from] + found * influences[from + 2] * influences[from + 2];
    ap += alarms * influences[from + 1] * influences[from + 1] + found * influences[from + 3] * influences[from + 3];
  }
  variances[0] += auc;
  variances[1] += ap;
}

/** The variances of AUC and AP from every row's pair of influences, or of their differences from `other`'s. */
export function variancesOfRows(influences: Float64Array, masses: Masses, other?: Float64Array): Float64Array {
  const variances = new Float64Array(2);
  const [, block] = scratch();
  for (let start = 0; start < influences.length; start += 2 * BLOCK) {
    const length = Math.min(2 * BLOCK, influences.length - start);
    for (let at = 0; at < length; at++) block[at] = influences[start + at] - (other ? other[start + at] : 0);
    addVariances(variances, block, masses, start / 2, length / 2);
  }
  return variances;
}
