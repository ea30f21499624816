// Adding the rows' influences to their clusters' sums.

import type { FloatArray } from '../../engine/arrays.js';
import type { RowValues } from '../by-row/influences.js';

/** Over all rows. A row's mass is what it adds to a variance: its weight squared, or for a frequency the weight itself. */
export interface RowMoments {
  sum: number;
  mass: number;
  massTimesValue: number;
  massTimesSquare: number;
}

export function addUnweighted(
  sums: Float64Array,
  ids: Int32Array,
  { values, codes, stride = 1 }: RowValues,
): RowMoments {
  let sum = 0;
  let square = 0;
  for (let row = 0; row < ids.length; row++) {
    const value = values[codes ? codes[row] : row * stride];
    sums[ids[row]] += value;
    sum += value;
    square += value * value;
  }
  return { sum, mass: ids.length, massTimesValue: sum, massTimesSquare: square };
}

export function addWeighted(
  sums: Float64Array,
  ids: Int32Array,
  { values, codes, stride = 1 }: RowValues,
  weights: FloatArray,
  areFrequencies: boolean,
): RowMoments {
  const moments = { sum: 0, mass: 0, massTimesValue: 0, massTimesSquare: 0 };
  for (let row = 0; row < ids.length; row++) {
    const value = values[codes ? codes[row] : row * stride];
    const weight = weights[row];
    const mass = areFrequencies ? weight : weight * weight;
    sums[ids[row]] += weight * value;
    moments.sum += weight * value;
    moments.mass += mass;
    moments.massTimesValue += mass * value;
    moments.massTimesSquare += mass * value * value;
  }
  return moments;
}
