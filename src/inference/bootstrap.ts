// Rubin's Bayesian bootstrap, on a table. It gives each row a random exponential weight, and the sum of those in a
// cell is one gamma draw, so a resample costs the same for any number of rows. Unlike drawing whole rows, it takes
// weights as they are and never empties a rare class.

import { type Cells, total } from '../tally/cells.js';
import { studentFromNormal } from './distributions.js';
import { Random } from './random.js';
import { around, effectiveRows, type Interval, type Settings } from './settings.js';

const RESAMPLES = 1000;
/** A table of more cells than this has so many rows that its metrics are normal, and a few resamples give their spread. */
const LARGE_TABLE = 20_000;
const RESAMPLES_OF_LARGE = 100;
/** Fewer resamples than this say too little of their tails. */
const LEAST_FOR_PERCENTILES = 200;

/**
 * Each statistic's values over the resamples. A cell is drawn with mean Σw and variance Σw², and the table is scaled
 * back to its observed total. `read` turns a resample, lent for one call, into what the statistics take.
 */
export function resample<T>(
  { rows, weight, square }: Cells,
  settings: Settings,
  read: (amounts: Float64Array) => T,
  statistics: readonly ((resampled: T) => number | undefined)[],
): Float64Array[] {
  const count = settings.resamples ?? (weight.length > LARGE_TABLE ? RESAMPLES_OF_LARGE : RESAMPLES);
  const random = new Random(settings.seed);
  const shapes = weight.map((amount, at) => effectiveRows(amount, square[at]));
  const units = weight.map((amount, at) => amount / shapes[at]);
  const whole = total(weight.filter((_, at) => rows[at] > 0));
  const amounts = new Float64Array(weight.length);
  const all = new Float64Array(count * statistics.length);
  for (let round = 0; round < count; round++) {
    draw(random, shapes, units, whole, amounts);
    const resampled = read(amounts);
    for (let index = 0; index < statistics.length; index++)
      all[index * count + round] = statistics[index](resampled) ?? Number.NaN;
  }
  return statistics.map((_, index) => all.subarray(index * count, (index + 1) * count));
}

function draw(random: Random, shapes: Float64Array, units: Float64Array, whole: number, amounts: Float64Array): void {
  let sum = 0;
  for (let at = 0; at < amounts.length; at++) {
    amounts[at] = units[at] * random.gamma(shapes[at]);
    sum += amounts[at];
  }
  const scale = whole / sum;
  for (let at = 0; at < amounts.length; at++) amounts[at] *= scale;
}

export const meanOf = (values: Float64Array): number => total(values) / values.length;

export function varianceOf(values: Float64Array): number {
  const mean = meanOf(values);
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += (values[at] - mean) ** 2;
  return sum / (values.length - 1);
}

/** The range that holds the middle `level` of the values, which it reorders. NaN if any is not finite. */
export function middleRange(values: Float64Array, { level, z }: Settings): Interval {
  const { length } = values;
  const mean = meanOf(values);
  if (!Number.isFinite(mean)) return [Number.NaN, Number.NaN];
  // The kth smallest of n values has on average k/(n + 1) of their distribution below it.
  const rank = Math.round(((length + 1) * (1 - level)) / 2) - 1;
  if (length < LEAST_FOR_PERCENTILES || rank < 0)
    return around(mean, studentFromNormal(z, length - 1) * Math.sqrt(varianceOf(values)));
  return [select(values, rank), select(values, length - 1 - rank)];
}

/** Hoare's selection of the value that sorting would put at `rank`. */
function select(values: Float64Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high; ) {
    const pivot = values[rank];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank];
}
