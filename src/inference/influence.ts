// A row's influence on a metric is the metric's derivative by that row's weight. Σ (w·influence)² is the variance
// that a bootstrap of the rows would find, to first order, and for AUC it is DeLong's. Both areas' influences are
// read off the sorted rows, so they need no resampling and no second sort.

import type { FloatArray } from '../engine/arrays.js';
import { STEP_BLOCK as BLOCK, type InfluenceScales, type Steps } from '../engine/types.js';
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
  const scales: InfluenceScales = {
    rocAuc: areas.rocAuc,
    averagePrecision: areas.averagePrecision,
    perPositive: unbiasing(sides.positives) / positives,
    perNegative: unbiasing(sides.negatives) / negatives,
    halfPerPositive: 0.5 / positives,
    halfPerNegative: 0.5 / negatives,
    excess: Math.max(0, negatives / sides.negatives - positives / sides.positives),
  };
  const later = new Float64Array(2);
  const { stepper } = ranked;
  ranked.eachSteps(() => stepper.addPulls(scales.excess, later));
  ranked.eachSteps((steps) => {
    stepper.findInfluences(scales, later);
    use(stepper.ofSteps, steps);
  });
}

/** Hands the influences of a block of steps on as those of their rows. */
function byRow({ marks, stepper }: Ranked, use: UseInfluences): UseSteps {
  return (_, { flagged, count: stepCount }) => {
    for (let start = flagged[0], step = 0; start < flagged[stepCount]; start += BLOCK) {
      const count = Math.min(BLOCK, flagged[stepCount] - start);
      step = stepper.spread(marks.subarray(start, start + count), step);
      use(stepper.ofRows, start, count);
    }
  };
}

export const eachInfluence = (ranked: Ranked, areas: Areas, sides: Sides, use: UseInfluences): void =>
  eachStepInfluence(ranked, areas, sides, byRow(ranked, use));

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
  const block = new Float64Array(Math.min(2 * BLOCK, influences.length));
  for (let start = 0; start < influences.length; start += 2 * BLOCK) {
    const length = Math.min(2 * BLOCK, influences.length - start);
    for (let at = 0; at < length; at++) block[at] = influences[start + at] - (other ? other[start + at] : 0);
    addVariances(variances, block, masses, start / 2, length / 2);
  }
  return variances;
}
