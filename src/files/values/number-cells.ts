// A file's cells as scores and weights.

import type { Column, NamedColumn } from '../../dataset/column.js';
import { isNested, placeOfValue, rowOfValue, valueAt } from '../../dataset/column.js';
import { asNumbers } from '../../dataset/numbers.js';
import type { NumericArray } from '../../engine/arrays.js';
import { arrayLike, I64, typeOf, U64 } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { parseNumber } from './spelling.js';
import { Translation } from './translation.js';

/** NaN for a missing value, and undefined for what is no number. */
function numberIn(cell: unknown): number | undefined {
  if (typeof cell === 'string') return parseNumber(cell);
  return typeof cell === 'object' && cell !== null ? undefined : Number(cell ?? Number.NaN);
}

/** So many rows of a few columns are written at a time, so that their lines of the matrix stay in the cache. */
const BLOCK_ROWS = 256;

/** Four columns a pass, since each pass over a block touches a line of memory for each row. */
function interleave(columns: readonly Float64Array[], matrix: Float64Array, start: number, end: number): void {
  const width = columns.length;
  let index = 0;
  for (; index + 4 <= width; index += 4) {
    const [a, b, c, d] = [columns[index], columns[index + 1], columns[index + 2], columns[index + 3]];
    for (let row = start, at = start * width + index; row < end; row++, at += width) {
      matrix[at] = a[row];
      matrix[at + 1] = b[row];
      matrix[at + 2] = c[row];
      matrix[at + 3] = d[row];
    }
  }
  for (; index < width; index++) {
    const column = columns[index];
    for (let row = start, at = start * width + index; row < end; row++, at += width) matrix[at] = column[row];
  }
}

function asDoubles(values: NumericArray): Float64Array {
  const isWide = typeOf(values) === I64 || typeOf(values) === U64;
  return isWide ? Float64Array.from(values as Int32Array, Number) : new Float64Array(values as Int32Array);
}

export class NumberCells {
  private readonly translation = new Translation(numberIn);
  /** By argument. A fresh matrix for each chunk would cost more in page faults than filling it does. */
  private readonly matrices = new Map<string, NumericArray>();

  /** Floats with NaN for a missing one, and any lists as they are. Text that spells a number is read as one. */
  numbers(column: NamedColumn, index?: number): Column {
    if (!column.dictionary)
      return column.validity && !isNested(column) ? { ...asNumbers(column), width: undefined } : column;
    const values = this.parse(column, (at) => {
      throw new AciertoError(
        'invalid-score',
        'which is not a number.',
        say`Correct it, choose another column, or pass over such rows with ${option('skipBadRows')}.`,
        { place: { column: index, ...placeOfValue(column, at) }, value: valueAt(column, at) },
      );
    });
    return { ...column, values, dictionary: undefined, validity: undefined };
  }

  /** Adds the rows that hold something other than a number. */
  findBadRows(column: Column, rows: Set<number>): void {
    if (column.dictionary) this.parse(column, (at) => rows.add(rowOfValue(column, at)));
  }

  /** Columns side by side, as a row-major matrix that is lent until the next call. Their type stays if all have the same. */
  matrix(given: readonly Column[], argument: string): Column {
    const columns = given.map((column, index) => this.numbers({ ...column, argument }, index));
    const nested = columns.findIndex(isNested);
    if (nested >= 0) {
      const place = { argument, row: 0, column: nested };
      const reason = 'holds a list, so it cannot be one of several columns.';
      throw new AciertoError('invalid-column', reason, 'Name it alone.', { place });
    }
    const [{ rows, values: first, type }, width] = [columns[0], columns.length];
    const isAlike = columns.every((column) => typeOf(column.values) === typeOf(first) && column.type === type);
    const arrays = columns.map(({ values }) => (isAlike ? values : asDoubles(values))) as Float64Array[];
    const matrix = this.room(argument, arrays[0], rows * width) as Float64Array;
    for (let start = 0; start < rows; start += BLOCK_ROWS)
      interleave(arrays, matrix, start, Math.min(rows, start + BLOCK_ROWS));
    return { rows, values: matrix, width, type: isAlike ? type : undefined };
  }

  private room(argument: string, like: NumericArray, length: number): NumericArray {
    const kept = this.matrices.get(argument);
    const fits = kept && kept.length >= length && typeOf(kept) === typeOf(like);
    // Chunks differ a little in length.
    const matrix = fits ? kept : arrayLike(like, length + (length >> 2));
    this.matrices.set(argument, matrix);
    return matrix.subarray(0, length);
  }

  private parse({ values: codes, validity, dictionary = [] }: Column, onFault: (at: number) => void): Float64Array {
    const numbers = this.translation.of(dictionary);
    const values = new Float64Array(codes.length);
    for (let at = 0; at < values.length; at++) {
      const code = Number(codes[at]);
      const value = code >= 0 && code < numbers.length && validity?.[at] !== 0 ? numbers[code] : Number.NaN;
      if (value === undefined) onFault(at);
      else values[at] = value;
    }
    return values;
  }
}
