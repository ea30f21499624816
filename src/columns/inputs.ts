// The shapes that callers may pass, and their reduction to typed or plain arrays.

import { arrayLike, isNumericArray, type NumericArray, setValues } from '../engine/arrays.js';
import { AciertoError, show, showCount } from '../errors.js';
import { isMissing, keyOf, type Label } from './label.js';
import { isRecord } from './options.js';

/** Row-major values, as ONNX Runtime and Transformers.js return them. */
export type Tensor = { data: NumericArray | ArrayLike<number> } & (
  | { shape: readonly number[] }
  | { dims: readonly number[] }
);

/** A dictionary-encoded column. A code that is not an index into `categories` is a missing value. */
export interface Categorical {
  codes: NumericArray;
  categories: readonly unknown[];
}

/** A vector of Apache Arrow or a column of Flechette. */
export interface ArrowVector extends Iterable<unknown> {
  readonly length: number;
  readonly nullCount: number;
  readonly type: unknown;
  readonly data: readonly unknown[];
}

export type ColumnInput = NumericArray | readonly (Label | null | undefined)[] | Categorical | ArrowVector | Tensor;
export type MatrixInput = Tensor | readonly (ArrayLike<Label | null | undefined> | null | undefined)[] | ArrowVector;

/** Any input in one form. */
export interface Values {
  /** The argument's name, for messages. */
  argument: string;
  rows: number;
  /** Set for a tensor of two dimensions, whose `data` is then row-major. */
  width?: number;
  data: NumericArray | readonly unknown[];
  /** Set when `data` holds codes. */
  categories?: readonly unknown[];
}

export function readValues(input: unknown, argument: string): Values {
  if (isNumericArray(input) || Array.isArray(input)) return { argument, rows: input.length, data: input };
  // A typed array that the kernels do not know, such as Float16Array.
  if (ArrayBuffer.isView(input) && 'length' in input)
    return readValues(Float64Array.from(input as unknown as ArrayLike<number>), argument);
  if (isRecord(input)) {
    if (isNumericArray(input.codes) && Array.isArray(input.categories)) {
      return { argument, rows: input.codes.length, data: input.codes, categories: input.categories };
    }
    const shape = input.shape ?? input.dims;
    if (Array.isArray(shape) && input.data) return readTensor(readValues(input.data, argument), shape);
    if (Array.isArray(input.data) && 'nullCount' in input) return readArrow(input as unknown as ArrowVector, argument);
  }
  throw new AciertoError(
    'invalid-column',
    `${argument} is ${show(input)}. Pass an array, a typed array, an Arrow vector or { data, shape }.`,
  );
}

function readTensor(values: Values, shape: unknown[]): Values {
  const [rows, width = 1] = shape.map(Number);
  const wellFormed = shape.length <= 2 && Number.isInteger(rows) && rows >= 0 && Number.isInteger(width) && width > 0;
  if (!wellFormed || rows * width !== values.rows) {
    throw new AciertoError(
      'invalid-column',
      `${values.argument} has shape [${shape.join(', ')}] and ${showCount(values.rows)} values. A matrix is [rows, columns], with rows × columns values.`,
    );
  }
  return shape.length === 2 ? { ...values, rows, width } : values;
}

interface ArrowChunk {
  length: number;
  values: unknown;
  dictionary?: Iterable<unknown>;
}

const ARROW = { dictionary: -1, int: 2, float: 3, half: 0 };

/** Whole numbers, floats and dictionary codes are taken as they lie in memory; the rest is read value by value. */
function readArrow(vector: ArrowVector, argument: string): Values {
  const { typeId, precision } = vector.type as { typeId: number; precision?: number };
  const chunks = vector.data as ArrowChunk[];
  const dictionary = chunks[0]?.dictionary;
  const isRaw =
    typeId === ARROW.int ||
    (typeId === ARROW.float && precision !== ARROW.half) ||
    (typeId === ARROW.dictionary && chunks.every((chunk) => chunk.dictionary === dictionary));
  if (!isRaw || vector.nullCount > 0 || vector.length === 0)
    return { argument, rows: vector.length, data: Array.from(vector, plainCell) };
  const data = concatenate(chunks.map((chunk) => (chunk.values as NumericArray).subarray(0, chunk.length)));
  return { argument, rows: vector.length, data, categories: dictionary && Array.from(dictionary) };
}

/** A cell of a list column is itself a vector. */
const plainCell = (cell: unknown): unknown =>
  isRecord(cell) && Symbol.iterator in cell ? Array.from(cell as Iterable<unknown>) : cell;

/** Arrays of one type, end to end. A single one is returned as it is. */
export function concatenate<T extends NumericArray>(parts: readonly T[]): T {
  if (parts.length === 1) return parts[0];
  const whole = arrayLike(
    parts[0],
    parts.reduce((length, part) => length + part.length, 0),
  );
  let at = 0;
  for (const part of parts) {
    setValues(whole, part, at);
    at += part.length;
  }
  return whole;
}

export const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isNumericArray(value);

/** Whether this is an array of rows. */
export function isNested({ data, categories }: Values): boolean {
  const cells = categories ?? data;
  return Array.isArray(cells) && isList(cells.find((cell) => !isMissing(cell)));
}

/** Whether the rows are lists of text, going by the first value that is there. Lists that are all empty count as such. */
export function holdsTextLists(values: Values): boolean {
  for (let row = 0; row < values.rows; row++) {
    const cells = valueAt(values, row);
    if (isMissing(cells)) continue;
    if (!isList(cells)) return false;
    const first = Array.from(cells).find((cell) => !isMissing(cell));
    if (first !== undefined) return typeof first === 'string';
  }
  return true;
}

/** The caller's own value at an index of `data`. */
export function valueAt({ data, categories }: Values, index: number): unknown {
  return categories ? categories[Number(data[index])] : data[index];
}

/** `[rows, width]`, or `[rows]`, for messages. */
export const showShape = (rows: number, width?: number): string =>
  `[${rows}${width === undefined ? '' : `, ${width}`}]`;

/** An array of rows as a row-major matrix. A missing row becomes a row of missing values. */
export function flatten(values: Values): Values {
  if (!isNested(values)) return values;
  const { argument, rows } = values;
  let first = 0;
  while (!isList(valueAt(values, first))) first++;
  const width = (valueAt(values, first) as ArrayLike<unknown>).length;
  const sample = valueAt(values, first);
  let sameType = isNumericArray(sample);
  for (let row = 0; row < rows; row++) {
    const cells = valueAt(values, row);
    sameType &&= isNumericArray(cells) && cells.constructor === (sample as NumericArray).constructor;
    if (isMissing(cells) || (isList(cells) && cells.length === width && width > 0)) continue;
    const found = isList(cells) ? `has ${cells.length} values` : `is ${show(cells)}`;
    const advice = 'Rows of a matrix are equally long and not empty; for lists of numeric labels, set `labelLists`.';
    throw new AciertoError('invalid-column', `${found}, where the first row has ${width}. ${advice}`, {
      argument,
      row,
    });
  }
  if (sameType)
    return {
      argument,
      rows,
      width,
      data: concatenate(Array.from({ length: rows }, (_, row) => valueAt(values, row) as NumericArray)),
    };
  const data = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    const cells = valueAt(values, row) as ArrayLike<unknown> | null | undefined;
    for (let column = 0; column < width; column++) {
      const cell = cells?.[column];
      data[row * width + column] = typeof cell === 'number' ? cell : toNumber(cell, argument, row, column);
    }
  }
  return { argument, rows, width, data };
}

/** A score or weight that is not already a number. A missing one is NaN. */
export function toNumber(value: unknown, argument: string, row: number, column?: number): number {
  if (value === null || value === undefined) return Number.NaN;
  if (typeof value === 'boolean' || (typeof value === 'bigint' && keyOf(Number(value)) === keyOf(value)))
    return Number(value);
  const fault =
    typeof value === 'bigint'
      ? 'which a float64 cannot hold exactly. Rescale the column'
      : 'which is not a number. Convert the column first';
  throw new AciertoError(argument === 'weights' ? 'invalid-weight' : 'invalid-score', `is ${show(value)}, ${fault}.`, {
    argument,
    row,
    column,
  });
}
