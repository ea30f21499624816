// Typed arrays, plain arrays and arrays of rows, as columns.

import { isNumericArray } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import { isMissing } from '../../label.js';
import type { Column, Lists } from '../column.js';
import { flatColumn, placeOfValue, productOf } from '../column.js';
import { encodeValues } from '../encode-values.js';
import { columnOfHalves } from '../floats.js';
import { joinColumns } from '../join-columns.js';
import type { Use } from './types.js';

type TypedArray = ArrayBufferView & ArrayLike<number | bigint>;

export const isTypedArray = (value: unknown): value is TypedArray => ArrayBuffer.isView(value) && 'length' in value;

/** The one typed array that the kernels do not know is Float16Array. */
export function columnOfTypedArray(array: TypedArray): Column {
  if (isNumericArray(array)) return flatColumn(array);
  return columnOfHalves(new Uint16Array(array.buffer, array.byteOffset, array.length));
}

export const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || isTypedArray(value);

const firstPresent = (values: readonly unknown[]): unknown => values.find((value) => !isMissing(value));

/** Going by the first value that is there. */
export const holdsLists = (values: readonly unknown[]): boolean => isList(firstPresent(values));

export function columnOfArray(values: readonly unknown[], argument: string, use: Use): Column {
  return holdsLists(values) ? columnOfRows(values, argument, use) : columnOfValues(values);
}

function columnOfValues(values: readonly unknown[]): Column {
  return (typeof (firstPresent(values) ?? 0) === 'number' && columnOfNumbers(values)) || encodeValues(values);
}

// Each of these copies from `from` on for as long as values fit, and returns the index where that ends.
// One loop for all three arrays would be several times slower.

function copyBytes(values: readonly unknown[], from: number, bytes: Uint8Array): number {
  for (let at = from; at < bytes.length; at++) {
    const value = values[at];
    if (typeof value !== 'number' || (value & 255) !== value) return at;
    bytes[at] = value;
  }
  return bytes.length;
}

function copyIntegers(values: readonly unknown[], from: number, integers: Int32Array): number {
  for (let at = from; at < integers.length; at++) {
    const value = values[at];
    if (typeof value !== 'number' || (value | 0) !== value) return at;
    integers[at] = value;
  }
  return integers.length;
}

function copyFloats(values: readonly unknown[], from: number, floats: Float64Array): number {
  for (let at = from; at < floats.length; at++) {
    const value = values[at];
    if (typeof value !== 'number') return at;
    floats[at] = value;
  }
  return floats.length;
}

/** In the narrowest of three arrays that holds them. Undefined if some value is neither a number nor missing. */
function columnOfNumbers(given: readonly unknown[]): Column | undefined {
  const rows = given.length;
  let values: Uint8Array | Int32Array | Float64Array = new Uint8Array(rows);
  let validity: Uint8Array | undefined;
  for (let at = 0; ; ) {
    if (values instanceof Uint8Array) at = copyBytes(given, at, values);
    else at = values instanceof Int32Array ? copyIntegers(given, at, values) : copyFloats(given, at, values);
    if (at === rows) return { rows, values, validity };
    const value = given[at];
    if (typeof value === 'number') {
      const narrower = values.subarray(0, at);
      values = (value | 0) === value ? new Int32Array(rows) : new Float64Array(rows);
      values.set(narrower);
    } else if (isMissing(value)) {
      validity ??= new Uint8Array(rows).fill(1);
      validity[at++] = 0;
    } else return undefined;
  }
}

function columnOfRows(rows: readonly unknown[], argument: string, use: Use): Column {
  const lists: Lists = { offsets: new Int32Array(rows.length + 1) };
  const present: ArrayLike<unknown>[] = [];
  for (let row = 0; row < rows.length; row++) {
    const cells = rows[row];
    lists.offsets[row + 1] = lists.offsets[row] + (isList(cells) ? cells.length : 0);
    if (isList(cells)) present.push(cells);
    else if (isMissing(cells)) {
      lists.validity ??= new Uint8Array(rows.length).fill(1);
      lists.validity[row] = 0;
    } else {
      const [code, items] =
        use === 'label' ? (['invalid-label', 'labels'] as const) : (['invalid-column', 'numbers'] as const);
      throw new AciertoError(code, `but must be a list of ${items}, as in the other rows.`, '', {
        place: { argument, row },
        value: cells,
      });
    }
  }
  const first = present.find(({ length }) => length > 0);
  if (!first || !isList(first[0]))
    return { ...columnOfItems(present, lists.offsets[rows.length]), rows: rows.length, lists };
  return listsOfArrays(
    present.flatMap((items) => Array.from(items)),
    lists,
    argument,
    use,
  );
}

/** Rows whose items are themselves arrays, all of one shape. */
function listsOfArrays(items: readonly unknown[], { offsets, validity }: Lists, argument: string, use: Use): Column {
  const { length } = items[0] as ArrayLike<unknown>;
  const odd = items.findIndex((item) => !isList(item) || item.length !== length);
  if (odd >= 0) {
    const place = placeOfValue({ argument, ...flatColumn(offsets), rows: offsets.length - 1, lists: { offsets } }, odd);
    throw new AciertoError(
      'invalid-column',
      `is not a list of ${length}, as the first item is.`,
      'Only the outermost lists may differ in length.',
      { place },
    );
  }
  const inner = columnOfRows(items, argument, use);
  const itemShape = [length, ...(inner.itemShape ?? [])];
  const lists = { offsets: offsets.map((offset) => offset * productOf(itemShape)), validity };
  return { ...inner, rows: offsets.length - 1, lists, itemShape };
}

/** A plain array of more values than this is slow to make. */
const ITEMS_AT_ONCE = 2 ** 16;

/** The values of some lists, end to end. Typed lists keep their type. */
function columnOfItems(lists: readonly ArrayLike<unknown>[], length: number): Column {
  const [first] = lists;
  if (isTypedArray(first) && lists.every((list) => list.constructor === first.constructor)) {
    const whole = new (first.constructor as Float64ArrayConstructor)(length);
    for (let index = 0, at = 0; index < lists.length; at += lists[index++].length)
      whole.set(lists[index] as Float64Array, at);
    return columnOfTypedArray(whole);
  }
  const parts: Column[] = [];
  for (let index = 0; index < lists.length; ) {
    const items: unknown[] = [];
    for (; index < lists.length && items.length < ITEMS_AT_ONCE; index++)
      for (let at = 0, list = lists[index]; at < list.length; at++) items.push(list[at]);
    parts.push(columnOfValues(items));
  }
  return joinColumns(parts);
}
