// Metrics of the whole confusion matrix. They are written in each class's four outcomes, which avoids subtracting
// two large squares when one class is rare.

import type { LabelKey } from '../label.js';
import type { Cells } from '../tally/cells.js';
import type { ClassCounts, Outcomes } from '../tally/class-counts.js';

function sumOver({ classes }: ClassCounts, term: (outcomes: Outcomes) => number): number {
  let sum = 0;
  for (const outcomes of classes) sum += term(outcomes);
  return sum;
}

export const accuracy = (counts: ClassCounts): number => sumOver(counts, ({ tp }) => tp) / counts.total;

/** With `spans`, the last two classes hold the tokens with a right tag and those with a wrong one. */
export const tokensIn = ({ classes }: ClassCounts): number =>
  classes[classes.length - 2].tp + classes[classes.length - 1].fp;

export const tokenAccuracy = (counts: ClassCounts): number =>
  counts.classes[counts.classes.length - 2].tp / tokensIn(counts);

/** The mean recall of the classes in truth. */
export function balancedAccuracy(counts: ClassCounts): number {
  return sumOver(counts, ({ tp, fn }) => tp && tp / (tp + fn)) / sumOver(counts, ({ tp, fn }) => +(tp + fn > 0));
}

export function majorityAccuracy({ classes, total }: ClassCounts): number {
  return classes.reduce((most, { tp, fn }) => Math.max(most, tp + fn), 0) / total;
}

const covariance = (counts: ClassCounts): number => sumOver(counts, ({ tp, fp, fn, tn }) => tp * tn - fp * fn);

/** Gorodkin's form for any number of classes. NaN where the denominator is 0. */
export function mcc(counts: ClassCounts): number {
  const inTruth = sumOver(counts, ({ tp, fp, fn, tn }) => (tp + fn) * (fp + tn));
  const inPredicted = sumOver(counts, ({ tp, fp, fn, tn }) => (tp + fp) * (fn + tn));
  if (inTruth === 0 || inPredicted === 0) return Number.NaN;
  // The two spreads are not multiplied: that is a fourth power of the weights, which leaves float64 at 1e±77.
  return Math.max(-1, Math.min(1, covariance(counts) / inTruth / Math.sqrt(inPredicted / inTruth)));
}

export function kappa(counts: ClassCounts): number {
  return covariance(counts) / (sumOver(counts, ({ tp, fn, tn }) => (tp + fn) * (fn + tn)) || Number.NaN);
}

/** Where each class lies on an ordinal scale: at its value if all are numbers, and otherwise at its place in the order. */
export function scalePositions(keys: readonly LabelKey[]): number[] {
  const numeric = keys.every((key) => typeof key !== 'string');
  return keys.map((key, index) => (numeric ? Number(BigInt(key) - BigInt(keys[0])) : index));
}

/** 1 - observed / expected distance between truth and prediction, with distances raised to `power`. Linear in the classes. */
export function weightedKappa(
  counts: ClassCounts,
  { a, b, weight }: Pick<Cells, 'a' | 'b' | 'weight'>,
  positions: readonly number[],
  power: 1 | 2,
): number {
  let observed = 0;
  for (let at = 0; at < weight.length; at++)
    observed += weight[at] * Math.abs(positions[a[at]] - positions[b[at]]) ** power;
  const expected = (power === 1 ? expectedDistance : expectedSquare)(counts, positions);
  return 1 - observed / counts.total / (expected || Number.NaN);
}

/** Each gap between neighbouring classes counts as often as truth and prediction lie on different sides of it. */
function expectedDistance({ classes, total }: ClassCounts, positions: readonly number[]): number {
  const order = classes
    .map((_, index) => index)
    .filter((index) => classes[index].tp + classes[index].fp + classes[index].fn > 0);
  order.sort((left, right) => positions[left] - positions[right]);
  let [truthBelow, predictedBelow, expected] = [0, 0, 0];
  for (let place = 0; place + 1 < order.length; place++) {
    const { tp, fp, fn } = classes[order[place]];
    truthBelow += (tp + fn) / total;
    predictedBelow += (tp + fp) / total;
    const gap = positions[order[place + 1]] - positions[order[place]];
    expected += gap * (truthBelow * (1 - predictedBelow) + predictedBelow * (1 - truthBelow));
  }
  return expected;
}

/** The two variances, and the square of the distance between the two means. */
function expectedSquare({ classes, total }: ClassCounts, positions: readonly number[]): number {
  const [truth, predicted] = (['fn', 'fp'] as const).map((mistakes) => {
    const shares = classes.map((outcomes) => (outcomes.tp + outcomes[mistakes]) / total);
    const mean = shares.reduce((sum, share, index) => sum + share * positions[index], 0);
    return { mean, variance: shares.reduce((sum, share, index) => sum + share * (positions[index] - mean) ** 2, 0) };
  });
  return truth.variance + predicted.variance + (truth.mean - predicted.mean) ** 2;
}
