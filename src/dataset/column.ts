// The one form that every file format and every kind of input is read into.

import type { NumericArray } from '../engine/arrays.js';
import type { Place } from '../errors/error.js';
import { isMissing } from '../label.js';

/** What a source declared, where the array alone does not show it. */
export type DeclaredType =
  /** Half-precision floats, widened into a Float32Array. Thresholds are rounded to them. */
  | 'float16'
  /** Float32 values were joined with wider ones. */
  | 'float32'
  /** An ordered categorical: the dictionary lists the classes from lowest to highest. */
  | 'ordered'
  /** Times read for use as numbers: milliseconds since 1970, in UTC. Read as labels, they are ISO 8601 text. */
  | 'time'
  /** The numbers of one batch's rows, which mean other rows in the next batch. */
  | 'rowNumbers';

/** Rows that each hold a list, of any length. */
export interface Lists {
  /** Row r holds the values from offsets[r] up to offsets[r + 1]. The first is 0, and the last the number of values. */
  offsets: Int32Array;
  /** A byte a row: 0 where the list itself is missing. Such a row holds no values. */
  validity?: Uint8Array;
}

/** A row holds one value, unless there is a `width` or there are `lists`. Nothing changes a column's arrays once it is made. */
export interface Column {
  rows: number;
  /** Numbers, or codes into `dictionary`. NaN, and a code that is no index into the dictionary, are missing values. */
  values: NumericArray;
  /** It may hold entries twice, or that no row uses. One that several columns share only ever grows. */
  dictionary?: readonly unknown[];
  /** A byte a value: 0 where it is missing. */
  validity?: Uint8Array;
  /** The values in each row of a row-major matrix. */
  width?: number;
  lists?: Lists;
  /** Where each item of a row is itself an array: its shape. `width` and `lists` still count single values. */
  itemShape?: readonly number[];
  type?: DeclaredType;
}

export interface NamedColumn extends Column {
  /** As refusals name it, such as `predicted` or `models.old.scores`. */
  argument: string;
}

export const flatColumn = (values: NumericArray, dictionary?: readonly unknown[]): Column => ({
  rows: values.length,
  values,
  dictionary,
});

export const BOOLEANS: readonly boolean[] = [false, true];

/** Whether a row holds several values. */
export const isNested = ({ width, lists }: Column): boolean => width !== undefined || lists !== undefined;

/** What the source had at an index of `values`. */
export function valueAt({ values, dictionary, validity }: Column, index: number): unknown {
  if (validity?.[index] === 0) return null;
  return dictionary ? dictionary[Number(values[index])] : values[index];
}

/** The first index of `values` that a row holds. */
export const startOfRow = ({ lists, width = 1 }: Column, row: number): number => lists?.offsets[row] ?? row * width;

/** The row that an index of `values` belongs to. */
export function rowOfValue({ lists, width = 1, rows }: Column, index: number): number {
  if (!lists) return Math.floor(index / width);
  let low = 0;
  for (let high = rows - 1; low < high; ) {
    const middle = (low + high) >> 1;
    if (lists.offsets[middle + 1] <= index) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function placeOfValue(column: NamedColumn, index: number): Place {
  const [{ argument }, row] = [column, rowOfValue(column, index)];
  return isNested(column) ? { argument, row, column: index - startOfRow(column, row) } : { argument, row };
}

/** The first value that is not missing. */
export function firstValue(column: Column): unknown {
  for (let index = 0; index < column.values.length; index++) {
    const value = valueAt(column, index);
    if (!isMissing(value)) return value;
  }
  return undefined;
}

/** `[rows, width]`, or `[rows]`, for messages. */
export const showShape = (rows: number, width?: number): string =>
  `[${rows}${width === undefined ? '' : `, ${width}`}]`;

export const productOf = (sizes: readonly number[]): number => sizes.reduce((product, size) => product * size, 1);
