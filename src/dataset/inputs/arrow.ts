// Arrow data as columns, from a caller's vectors and from files alike. Numbers and codes are taken as they lie in memory.

import { isRecord } from '../../options/check.js';
import type { Column } from '../column.js';
import { BOOLEANS, flatColumn, valueAt } from '../column.js';
import { takeRows } from '../column-rows.js';
import { columnOfHalves } from '../floats.js';
import { joinColumns } from '../join-columns.js';
import { columnOfArray } from './arrays.js';
import type { ArrowArray } from './arrow-array.js';
import * as arrow from './arrow-array.js';
import { encodeBytes, scaledNumbers, spellerOf } from './arrow-values.js';
import { ByteDictionary } from './byte-dictionary.js';
import { listsOfLists } from './inner-lists.js';
import type { ArrowVector, Use } from './types.js';

export function columnOfArrow(vector: ArrowVector, argument: string, use: Use): Column {
  const [chunks, decoder] = [vector.data as ArrowArray[], new ArrowDecoder(use)];
  if (chunks.every((chunk) => canDecode(chunk))) return joinColumns(chunks.map((chunk) => decoder.decode(chunk)));
  // Unions and the like are left to the vector's own library. A cell that holds a list is itself a vector.
  const plain = (cell: unknown): unknown =>
    isRecord(cell) && Symbol.iterator in cell ? Array.from(cell as Iterable<unknown>) : cell;
  return columnOfArray(Array.from(vector, plain), argument, use);
}

const isList = (typeId: number): boolean =>
  typeId === arrow.LIST || typeId === arrow.LARGE_LIST || typeId === arrow.FIXED_LIST;

/** Whether each row is a value, or lists of values to any depth. */
export function canDecode({ type, children, dictionary }: ArrowArray): boolean {
  const { typeId } = type;
  if (dictionary) return dictionary.data.every((chunk) => canDecode(chunk));
  if (isList(typeId)) return canDecode(children[0]);
  return typeId <= arrow.TIMESTAMP || typeId === arrow.DURATION || !!spellerOf(type);
}

/** What a dictionary's first `chunks` hold, as plain values or as columns. */
interface Entries {
  chunks: number;
  values: unknown[];
  parts: Column[];
}

/** Decodes the chunks of one column, which share what it has learnt of their distinct values. */
export class ArrowDecoder {
  distinct?: ByteDictionary;
  private readonly entries = new WeakMap<object, Entries>();

  constructor(private readonly use: Use) {}

  decode(array: ArrowArray, start = 0, end = array.length): Column {
    const rows = end - start;
    if (rows === 0 || array.type.typeId === arrow.NULL)
      return { ...flatColumn(new Uint8Array(rows)), validity: new Uint8Array(rows) };
    const bits = array.nullCount > 0 && (array.nullBitmap ?? array.validity);
    const validity = bits ? arrow.unpackBits(bits, (array.offset ?? 0) + start, rows) : undefined;
    const column = this.valuesOf(array, start, end, validity);
    return validity ? withGaps(column, validity) : column;
  }

  private valuesOf(array: ArrowArray, start: number, end: number, validity?: Uint8Array): Column {
    const { type, values, dictionary } = array;
    const [{ typeId }, rows] = [type, end - start];
    if (isList(typeId)) return this.listsOf(array, start, end);
    if (typeId === arrow.BOOL)
      return flatColumn(arrow.unpackBits(values as Uint8Array, (array.offset ?? 0) + start, rows), BOOLEANS);
    if (this.use === 'number' && typeId >= arrow.DECIMAL && typeId <= arrow.TIMESTAMP)
      return scaledNumbers(array, start, rows);
    const spell = spellerOf(type);
    if (spell) {
      const codes = new Int32Array(rows);
      this.distinct ??= new ByteDictionary(spell);
      encodeBytes(array, start, codes, this.distinct, validity);
      return flatColumn(codes, this.distinct.values);
    }
    const numbers = values.subarray(start, end);
    if (!dictionary)
      return typeId === arrow.FLOAT && numbers.BYTES_PER_ELEMENT === 2
        ? columnOfHalves(numbers as Uint16Array)
        : flatColumn(numbers);
    // Scores keep their precision, and lists their offsets, only if they are looked up.
    const looksUp = typeId !== arrow.DICTIONARY || this.use === 'number' || isList(dictionary.data[0]?.type.typeId);
    const entries = this.entriesOf(dictionary, looksUp);
    if (!looksUp)
      return { ...flatColumn(numbers, entries.values), type: type.ordered || type.isOrdered ? 'ordered' : undefined };
    const order = new Uint32Array(rows);
    for (let row = 0; row < rows; row++) order[row] = validity?.[row] === 0 ? 0 : Number(numbers[row]);
    entries.parts = [joinColumns(entries.parts)];
    return takeRows(entries.parts[0], order);
  }

  private listsOf(array: ArrowArray, start: number, end: number): Column {
    const { stride = 0, children } = array;
    const bounds = array.valueOffsets ?? array.offsets;
    const own = bounds && arrow.narrowed(bounds, start, end + 1);
    const [first, rows] = [own ? own[0] : start * stride, end - start];
    const offsets = new Int32Array(rows + 1);
    for (let row = 1; row <= rows; row++) offsets[row] = own ? own[row] - first : row * stride;
    const items = this.decode(children[0], first, first + offsets[rows]);
    if (items.lists) return listsOfLists(items, items.lists, offsets);
    const { shape = [] } = array.type;
    return { ...items, rows, lists: { offsets }, itemShape: shape.length > 1 ? shape.slice(1) : undefined };
  }

  private entriesOf(dictionary: { data: readonly ArrowArray[] }, asColumns: boolean): Entries {
    const entries = this.entries.get(dictionary) ?? { chunks: 0, values: [], parts: [] };
    this.entries.set(dictionary, entries);
    while (entries.chunks < dictionary.data.length) {
      const column = this.decode(dictionary.data[entries.chunks++]);
      if (asColumns) entries.parts.push(column);
      else for (let at = 0; at < column.rows; at++) entries.values.push(valueAt(column, at));
    }
    return entries;
  }
}

/** Whatever a null row holds in memory is dropped. */
function withGaps(column: Column, validity: Uint8Array): Column {
  const { rows, values, dictionary, lists } = column;
  if (lists) {
    const [offsets, present] = [new Int32Array(rows + 1), new Uint32Array(rows)];
    let count = 0;
    for (let row = 0; row < rows; row++) {
      validity[row] &= lists.validity?.[row] ?? 1;
      offsets[row + 1] = offsets[row] + validity[row] * (lists.offsets[row + 1] - lists.offsets[row]);
      if (validity[row]) present[count++] = row;
    }
    const kept = offsets[rows] === values.length ? column : takeRows(column, present.subarray(0, count));
    return { ...kept, rows, lists: { offsets, validity } };
  }
  for (let row = 0; column.validity && row < rows; row++) validity[row] &= column.validity[row];
  if (!dictionary) return { ...column, validity };
  const codes = new Int32Array(rows);
  for (let row = 0; row < rows; row++) codes[row] = validity[row] ? Number(values[row]) : -1;
  return { ...column, values: codes, validity: undefined };
}
