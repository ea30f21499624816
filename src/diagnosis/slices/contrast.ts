// Whether some rows have a greater mean loss than the others. Results are in standard errors, and 0 if they have not.
// A search tests thousands of slices, so these must hold far into the tail, where a normal approximation does not.

import { wilson } from '../../inference/intervals/proportions.js';
import { LEAST_ROWS } from '../../inference/means.js';
import { effectiveRows, type Interval } from '../../inference/settings.js';
import { type Losses, ROWS, type Sums, V, VX, VXX, W, WX } from './losses.js';

export const meanOf = (sums: Sums): number => sums[WX] / sums[W];

export const without = (whole: Sums, part: Sums): Sums => whole.map((sum, term) => sum - part[term]);

/** Σv(x - centre)² */
const spreadAbout = (sums: Sums, centre: number): number =>
  Math.max(0, sums[VXX] - 2 * centre * sums[VX] + centre * centre * sums[V]);

export const varianceOfMean = (sums: Sums): number => spreadAbout(sums, meanOf(sums)) / sums[W] ** 2;

const relativeEntropy = (a: number, b: number): number => (a > 0 ? a * Math.log(a / b) : 0) - a + b;

/** Half the deviance of a mean from `centre`, for one row: binomial if losses have a bound, and else Poisson's. */
const deviance = (mean: number, centre: number, greatest: number): number =>
  relativeEntropy(mean, centre) + (greatest < Infinity ? relativeEntropy(greatest - mean, greatest - centre) : 0);

/**
 * The root of a likelihood ratio, with Kish's numbers of rows, a dispersion from all the rows, and Yates's correction.
 * For plain counts of mistakes that is the G-test. Other losses and weights may vary more within the part than in the
 * whole, so the result is then at most the difference over its own standard error.
 */
export function contrast(part: Sums, whole: Sums, losses: Losses): number {
  const centre = meanOf(whole);
  if (!(meanOf(part) > centre) || part[ROWS] >= whole[ROWS]) return 0;
  const rest = without(whole, part);
  const [rows, restRows] = [effectiveRows(part[W], part[V]), effectiveRows(rest[W], rest[V])];
  // What subtraction leaves of weights by rounding is no row.
  if (!(rows >= LEAST_ROWS && rest[W] > 1e-12 * whole[W] && rest[V] > 0)) return 0;

  const { greatest } = losses;
  const dispersion = spreadAbout(whole, centre) / whole[V] / (centre * (1 - centre / greatest));
  const mean = meanOf(part) - dispersion / 2 / rows;
  const restMean = Math.max(0, meanOf(rest)) + dispersion / 2 / restRows;
  if (!(mean > restMean && dispersion > 1e-12 * centre)) return 0;
  const pooled = (rows * mean + restRows * restMean) / (rows + restRows);
  const ratio = rows * deviance(mean, pooled, greatest) + restRows * deviance(restMean, pooled, greatest);
  const root = Math.sqrt((2 * ratio) / dispersion) || 0;
  if (areMistakes(losses) && (!losses.weights || losses.frequencyWeights)) return root;
  return Math.min(root, (meanOf(part) - meanOf(rest)) / Math.sqrt(varianceOfMean(part) + varianceOfMean(rest)));
}

/** Whether every loss is 0 or the greatest. */
const areMistakes = ({ values, byState, greatest }: Losses): boolean =>
  !values && byState.every((loss) => !loss || loss === greatest);

/** Wilson's for a share, with as many rows as would give its variance. Otherwise symmetric on a scale of logarithms. */
export function intervalOfMean(sums: Sums, variance: number, losses: Losses, z: number): Interval {
  const [mean, { greatest }] = [meanOf(sums), losses];
  if (!areMistakes(losses)) {
    const factor = Math.exp((z * Math.sqrt(variance)) / mean);
    return [mean / factor, Math.min(greatest, mean * factor)];
  }
  const share = Math.min(1, mean / greatest);
  const rows = share < 1 - 1e-12 && variance > 0 ? (mean * (greatest - mean)) / variance : Number.NaN;
  const [low, high] = wilson(share, rows || effectiveRows(sums[W], sums[V]), z);
  return [low * greatest, Math.min(1, high) * greatest];
}
