// What a path leads to in a batch, as an array that the decoder knows. Only the fields on the way are read.

import { ArrowDecoder } from '../../../dataset/inputs/arrow.js';
import type { ArrowArray } from '../../../dataset/inputs/arrow-array.js';
import * as arrow from '../../../dataset/inputs/arrow-array.js';
import { checkCodes, isKnown, isValid, readArray } from './arrays.js';
import type { Batch } from './batch.js';
import { type Field, startOfPath } from './schema.js';

/** The batches that make up a dictionary, and what each path leads to in those that have been read. */
export interface Dictionary {
  batches: Batch[];
  selected: Map<string, { data: ArrowArray[]; size: number }>;
}

export type Dictionaries = Map<number, Dictionary>;

const NO_VALUES = /* @__PURE__ */ new Uint8Array(0);

const bare = (typeId: number, length: number): ArrowArray => ({
  type: { typeId },
  length,
  nullCount: 0,
  values: NO_VALUES,
  children: [],
});

/** A path that leads nowhere gives nulls, and a type that is not known gives an array that `canDecode` turns down. */
export async function select(batch: Batch, field: Field, path: string, known: Dictionaries): Promise<ArrowArray> {
  if (!isKnown(field.type)) return bare(arrow.UNION, 0);
  const array = await readArray(batch, field);
  const [{ type, children, dictionary }, { length }] = [field, array];
  if (length === 0) return bare(arrow.NULL, 0);
  const inner = async (child: Field, rest: string, least = 0): Promise<ArrowArray> => {
    if (batch.node(child).length < least) throw new Error('a column has fewer values than it declares');
    return select(batch, child, rest, known);
  };
  if (dictionary) {
    const entries = await entriesOf(dictionary, path, known);
    checkCodes(array, entries.size);
    return { ...array, type: { typeId: arrow.DICTIONARY, ordered: dictionary.ordered }, dictionary: entries };
  }
  switch (type.typeId) {
    case arrow.STRUCT: {
      const start = startOfPath(children, path);
      return start ? masked(await inner(...start, length), array) : path ? bare(arrow.NULL, length) : array;
    }
    case arrow.RUN_ENDS:
      return taken(await inner(children[1], path), expandRuns(await inner(children[0], ''), length));
    case arrow.MAP: {
      if (!path) return array;
      const [keys, values] = children[0].children;
      const [, key, rest] = /^\[?([^.[\]]*)\]?\.?(.*)$/s.exec(path) as string[];
      const { length: size } = batch.node(children[0]);
      return taken(await inner(values, rest, size), findKey(array, await inner(keys, '', size), key));
    }
    case arrow.LIST:
    case arrow.LARGE_LIST:
    case arrow.FIXED_LIST:
    case arrow.LIST_VIEW:
    case arrow.LARGE_LIST_VIEW: {
      const [, bracketed, dotted, rest = path] = /^(?:\[(\d+)\]|(\d+)(?![^.[]))\.?(.*)$/s.exec(path) ?? [];
      const items = await inner(children[0], rest, length * (type.stride ?? 0));
      const lists = type.typeId >= arrow.LIST_VIEW ? listsOfViews(array, items) : { ...array, children: [items] };
      const index = bracketed ?? dotted;
      return index ? taken(lists.children[0], findItem(lists, Number(index))) : lists;
    }
    default:
      return path ? bare(arrow.NULL, length) : array;
  }
}

/** Each batch of a dictionary is read once, however many batches of rows use it. */
async function entriesOf({ id }: NonNullable<Field['dictionary']>, path: string, known: Dictionaries) {
  // A batch that is all null may come before its dictionary.
  const { batches, selected }: Dictionary = known.get(id) ?? { batches: [], selected: new Map() };
  const entries = selected.get(path) ?? { data: [], size: 0 };
  selected.set(path, entries);
  for (const batch of batches.slice(entries.data.length)) {
    entries.data.push(await select(batch, batch.fields[0], path, known));
    entries.size += batch.rows;
  }
  return entries;
}

/** A struct's field is null wherever the struct is. */
function masked(child: ArrowArray, { length, nullCount, validity }: ArrowArray): ArrowArray {
  if (nullCount === 0 || !validity) return { ...child, length };
  const own = child.nullCount > 0 ? child.validity : undefined;
  return { ...child, length, nullCount, validity: own ? validity.map((bits, at) => bits & own[at]) : validity };
}

/** The values at some indexes, and null for -1. The decoder looks up any array but a dictionary's that has a `dictionary`. */
function taken(source: ArrowArray, indexes: Int32Array): ArrowArray {
  const validity = new Uint8Array(Math.ceil(indexes.length / 8)).fill(255);
  let nullCount = 0;
  for (let row = indexes.indexOf(-1); row >= 0; row = indexes.indexOf(-1, row + 1), nullCount++)
    validity[row >>> 3] ^= 1 << (row & 7);
  const array = { ...bare(arrow.INT, indexes.length), values: indexes, nullCount, validity };
  if (source.type.typeId !== arrow.UNION) checkCodes(array, source.length);
  return { ...array, dictionary: { data: [source] } };
}

function findItem(lists: ArrowArray, index: number): Int32Array {
  const [{ offsets, stride = 0 }, found] = [lists, new Int32Array(lists.length)];
  for (let row = 0; row < found.length; row++) {
    const first = offsets ? (offsets[row] as number) : row * stride;
    const end = offsets ? (offsets[row + 1] as number) : first + stride;
    found[row] = first + index < end && isValid(lists, row) ? first + index : -1;
  }
  return found;
}

function findKey(maps: ArrowArray, keys: ArrowArray, key: string): Int32Array {
  const [offsets, found] = [maps.offsets as Int32Array, new Int32Array(maps.length).fill(-1)];
  const { values, dictionary } = new ArrowDecoder('label').decode(keys);
  const wanted = dictionary ? dictionary.findIndex((entry) => String(entry) === key) : Number(key);
  for (let row = 0; row < found.length; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++)
      if (Number(values[at]) === wanted && isValid(maps, row)) found[row] = at;
  return found;
}

/** The run that each row lies in. */
function expandRuns({ values: ends }: ArrowArray, rows: number): Int32Array {
  if (!(ends[ends.length - 1] >= rows)) throw new Error('a column has fewer values than it declares');
  const runs = new Int32Array(rows);
  for (let run = 0, row = 0; row < rows; run++)
    for (const end = Math.min(rows, Number(ends[run])); row < end; ) runs[row++] = run;
  return runs;
}

/** Views of lists may overlap, and come in any order. */
function listsOfViews(views: ArrowArray, items: ArrowArray): ArrowArray {
  const [starts, sizes] = [views.offsets, views.values] as Int32Array[];
  const offsets = new Int32Array(views.length + 1);
  for (let row = 0; row < views.length; row++) {
    const size = isValid(views, row) ? sizes[row] : 0;
    if (size < 0 || (size > 0 && (starts[row] < 0 || starts[row] + size > items.length)))
      throw new Error('an offset lies outside its column');
    offsets[row + 1] = offsets[row] + size;
  }
  const indexes = new Int32Array(offsets[views.length]);
  for (let row = 0; row < views.length; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) indexes[at] = starts[row] + at - offsets[row];
  return { ...views, type: { typeId: arrow.LIST }, offsets, children: [taken(items, indexes)] };
}
