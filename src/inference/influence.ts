// A row's influence on a metric is the metric's derivative by that row's weight. Σ (w·influence)² is the variance
// that a bootstrap of the rows would find, to first order, and for AUC it is DeLong's. Both areas' influences are
// read off the sorted rows, so they need no resampling and no second sort.

import type { FloatArray } from '../engine/arrays.js';
import type { Steps } from '../engine/engine.js';
import type { Areas } from '../metrics/areas.js';
import type { Ranked } from '../tallies/ranked.js';
import { effectiveRows, type Settings } from './settings.js';

const BLOCK = 2048;

/** Takes the influences of `count` sorted rows from `start`, as pairs of (AUC, AP), lent for one call. */
type UseInfluences = (influences: Float64Array, start: number, count: number) => void;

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

let spareBlock: Float64Array | undefined;

/**
 * With P and N the classes' weights, a positive row's influence on AUC is (the share of negatives below it - AUC)/P,
 * and a negative's is (the share of positives above it - AUC)/N, ties counting half.
 *
 * AP·P is Σ Δtp·tp/(tp + fp) over the steps, and a row is counted in its own step and every later one. So with sums
 * over those steps, a positive's influence is (its precision - AP + Σ Δtp·fp/(tp + fp)²)/P, and a negative's is
 * -(Σ Δtp·tp/(tp + fp)²)/P.
 */
export function eachInfluence(ranked: Ranked, areas: Areas, sides: Sides, use: UseInfluences): void {
  const { marks, positives, negatives } = ranked;
  const { rocAuc, averagePrecision } = areas;
  const perPositive = unbiasing(sides.positives) / positives;
  const perNegative = unbiasing(sides.negatives) / negatives;
  const [halfPerPositive, halfPerNegative] = [0.5 / positives, 0.5 / negatives];
  const excess = Math.max(0, negatives / sides.negatives - positives / sides.positives);
  const later = new Float64Array(2);
  ranked.eachSteps((steps) => addPulls(steps, excess, later));

  spareBlock ??= new Float64Array(2 * BLOCK);
  const block = spareBlock;
  ranked.eachSteps(({ count, tp, fp, flagged }) => {
    let gain = later[0];
    let loss = later[1];
    let row = flagged[0];
    let filled = 0;
    for (let at = 1; at <= count; at++) {
      const inverse = 1 / (tp[at] + fp[at]);
      const precision = tp[at] * inverse;
      const aucIfPositive = (1 - (fp[at - 1] + fp[at]) * halfPerNegative - rocAuc) * perPositive;
      const aucIfNegative = ((tp[at - 1] + tp[at]) * halfPerPositive - rocAuc) * perNegative;
      const apIfPositive = (precision - averagePrecision + gain) * perPositive;
      const apIfNegative = -loss * perPositive;
      for (const end = flagged[at]; row < end; row++) {
        // Products with 0 and 1 choose without a branch, which real scores would make unpredictable.
        const positive = marks[row] & 1;
        block[2 * filled] = positive * aucIfPositive + (1 - positive) * aucIfNegative;
        block[2 * filled + 1] = positive * apIfPositive + (1 - positive) * apIfNegative;
        if (++filled < BLOCK) continue;
        use(block, row + 1 - BLOCK, BLOCK);
        filled = 0;
      }
      const found = (tp[at] - tp[at - 1]) * inverse;
      gain -= found * (1 - precision);
      loss -= found * precisionWithout(tp[at], fp[at], excess, precision);
    }
    if (filled > 0) use(block, row - filled, filled);
    later[0] = gain;
    later[1] = loss;
  });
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

/** The variances of AUC and AP from every row's pair of influences, or of their differences from `other`'s. */
export function variancesOfRows(influences: Float64Array, masses: Masses, other?: Float64Array): Float64Array {
  const variances = new Float64Array(2);
  spareBlock ??= new Float64Array(2 * BLOCK);
  const block = spareBlock;
  for (let start = 0; start < influences.length; start += 2 * BLOCK) {
    const length = Math.min(2 * BLOCK, influences.length - start);
    for (let at = 0; at < length; at++) block[at] = influences[start + at] - (other ? other[start + at] : 0);
    addVariances(variances, block, masses, start / 2, length / 2);
  }
  return variances;
}
