import type { FloatArray } from '../engine/arrays.js';
import { copyOf, F32, F64, I64, typeOf } from '../engine/arrays.js';
import type { Extent } from '../engine/types.js';
import type { ErrorCode } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { keyOf } from '../label.js';
import type { DeclaredType, NamedColumn } from './column.js';
import { placeOfValue, showShape, valueAt } from './column.js';
import type { FloatType } from './floats.js';
import { asMatrix, tooDeep } from './nesting.js';

/** A probability may lie this far outside [0, 1], and is then clipped. */
const PROBABILITY_SLACK = 1e-4;

export const UNIT_RANGE: Extent = { least: -PROBABILITY_SLACK, greatest: 1 + PROBABILITY_SLACK };

export const liesInUnitRange = ({ least, greatest }: Extent): boolean =>
  least >= UNIT_RANGE.least && greatest <= UNIT_RANGE.greatest;

/** Scores, confidences or weights: floats, row-major, with NaN for a missing one. */
export interface NumberColumn extends NamedColumn {
  values: FloatArray;
  width: number;
}

/** Float arrays keep their type, and are borrowed unless they have gaps to fill. Everything else is copied to float64. */
export function asNumbers(given: NamedColumn, code: ErrorCode = 'invalid-score'): NumberColumn {
  if (given.itemShape) throw tooDeep(given);
  const column = asMatrix(given);
  const { argument, rows, width = 1, type } = column;
  return { argument, rows, width, type, values: floatsOf(column, code) };
}

export function asOneNumber(column: NamedColumn, code?: ErrorCode): NumberColumn {
  const numbers = asNumbers(column, code);
  if (numbers.width === 1) return numbers;
  throw new AciertoError(
    'invalid-column',
    `${column.argument} has shape ${showShape(numbers.rows, numbers.width)}, but must be one number a row.`,
  );
}

export const floatTypeOf = (values: FloatArray, declared?: DeclaredType): FloatType =>
  declared === 'float16' || declared === 'float32' ? declared : typeOf(values) === F64 ? 'float64' : 'float32';

function floatsOf(column: NamedColumn, code: ErrorCode): FloatArray {
  const { values, dictionary, validity } = column;
  const isFloat = typeOf(values) >= F32;
  if (dictionary || (!isFloat && typeOf(values) >= I64)) return convertEach(column, code);
  if (isFloat && !validity) return values as FloatArray;
  const floats = isFloat ? copyOf(values as FloatArray) : new Float64Array(values as Int32Array);
  for (let at = validity?.indexOf(0) ?? -1; at >= 0; at = (validity as Uint8Array).indexOf(0, at + 1))
    floats[at] = Number.NaN;
  return floats;
}

function convertEach(column: NamedColumn, code: ErrorCode): Float64Array {
  const floats = new Float64Array(column.values.length);
  for (let at = 0; at < floats.length; at++) {
    const value = valueAt(column, at) ?? Number.NaN;
    const isExact = typeof value === 'bigint' ? keyOf(Number(value)) === keyOf(value) : typeof value === 'boolean';
    if (typeof value === 'number' || isExact) {
      floats[at] = Number(value);
      continue;
    }
    const [reason, advice] =
      typeof value === 'bigint'
        ? ['which a float64 cannot hold exactly.', 'Rescale the column.']
        : ['which is not a number.', 'Convert the column first.'];
    throw new AciertoError(code, reason, advice, { place: placeOfValue(column, at), value });
  }
  return floats;
}
