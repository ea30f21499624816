import { F32, F64, type FloatArray, I64, isNumericArray, typeOf } from '../engine/arrays.js';
import { AciertoError } from '../errors.js';
import { flatten, readValues, showShape, toNumber, type Values, valueAt } from './inputs.js';

/** A probability may lie this far outside [0, 1], and is then clipped. */
export const PROBABILITY_SLACK = 1e-4;

/** Scores, confidences or weights, row-major, with NaN for a missing one. */
export interface Numbers {
  argument: string;
  rows: number;
  width: number;
  data: FloatArray;
}

/** Float arrays are borrowed; everything else is copied to float64. */
export function readNumbers(input: unknown, argument: string): Numbers {
  const values = flatten(readValues(input, argument));
  return { argument, rows: values.rows, width: values.width ?? 1, data: toFloats(values) };
}

export function readNumberColumn(input: unknown, argument: string): Numbers {
  const numbers = readNumbers(input, argument);
  if (numbers.width === 1) return numbers;
  throw new AciertoError(
    'invalid-column',
    `${argument} has shape ${showShape(numbers.rows, numbers.width)}, but must be one number a row.`,
  );
}

function toFloats(values: Values): FloatArray {
  const { argument, data, categories, width } = values;
  if (isNumericArray(data) && !categories) {
    const type = typeOf(data);
    if (type === F32 || type === F64) return data as FloatArray;
    if (type < I64) return new Float64Array(data as Int32Array);
  }
  const floats = new Float64Array(data.length);
  for (let at = Array.isArray(data) ? copyNumbers(data, floats) : 0; at < floats.length; at++) {
    const value = valueAt(values, at);
    floats[at] =
      typeof value === 'number' ? value : toNumber(value, argument, Math.floor(at / (width ?? 1)), width && at % width);
  }
  return floats;
}

/** Copies for as long as values are numbers, and returns how many were. */
function copyNumbers(values: readonly unknown[], floats: Float64Array): number {
  for (let at = 0; at < floats.length; at++) {
    const value = values[at];
    if (typeof value !== 'number') return at;
    floats[at] = value;
  }
  return floats.length;
}
