import { arrayLike, concatenate, copyOf, F32, type FloatArray, type NumericArray, typeOf } from '../engine/arrays.js';
import type { Readable } from '../engine/types.js';
import type { LabelLists, LabelSets } from './label-sets.js';
import { areLists } from './label-sets.js';
import { asUnits } from './take.js';

/** Checked rows, ready for the kernels. Each column is row-major. */
export interface EncodedRows {
  length: number;
  /** 1 for a positive row (or, beside a confidence, a right one); a matrix's true column; or multilabel sets. */
  truth: Int32Array | LabelSets;
  /** Multilabel only. */
  predicted?: LabelSets;
  scores?: FloatArray;
  weights?: FloatArray;
  groups?: Int32Array;
}

type ArrayName = Exclude<keyof EncodedRows, 'length'>;

function mapArrays(
  rows: EncodedRows,
  length: number,
  change: (array: NumericArray, width: number, name: ArrayName) => NumericArray,
): EncodedRows {
  const changed = <T extends NumericArray | LabelLists | undefined>(array: T, name: ArrayName): T => {
    if (array && areLists(array)) return { ids: array.ids, ranges: change(array.ranges, 2, name) } as T;
    return (array && change(array, array.length / rows.length, name)) as T;
  };
  return {
    length,
    truth: changed(rows.truth, 'truth'),
    predicted: changed(rows.predicted, 'predicted'),
    scores: changed(rows.scores, 'scores'),
    weights: changed(rows.weights, 'weights'),
    groups: changed(rows.groups, 'groups'),
  };
}

export const copyRows = (rows: EncodedRows): EncodedRows => mapArrays(rows, rows.length, copyOf);

export function sliceRows(rows: EncodedRows, start: number, end: number): EncodedRows {
  return mapArrays(rows, end - start, (array, width) => array.subarray(start * width, end * width));
}

export const totalLength = (parts: readonly { length: number }[]): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

/** Float32 stays float32 only if every part is. */
export function joinRows(parts: readonly EncodedRows[]): EncodedRows {
  return mapArrays(parts[0], totalLength(parts), (first, _, name) => {
    const columns = parts.map((part) => part[name] as NumericArray);
    const mixed = columns.some((column) => typeOf(column) !== typeOf(first));
    return concatenate(
      columns.map((column) => (mixed && typeOf(column) === F32 ? new Float64Array(column as Float32Array) : column)),
    );
  });
}

/** Arrays of one type that read as one, without the copy that joining them takes. Reading is fastest in order. */
export function stitched<T extends NumericArray>(pieces: readonly T[]): Readable<T> {
  let [piece, first] = [0, 0];
  return {
    length: totalLength(pieces),
    BYTES_PER_ELEMENT: pieces[0].BYTES_PER_ELEMENT,
    subarray(start, end) {
      if (start < first) [piece, first] = [0, 0];
      while (first + pieces[piece].length <= start) first += pieces[piece++].length;
      const parts: T[] = [];
      for (let index = piece, at = first; at < end; at += pieces[index++].length)
        parts.push(pieces[index].subarray(Math.max(0, start - at), end - at) as T);
      return concatenate(parts);
    },
  };
}

/** Calls `visit` with each group that has rows. */
export function eachGroup(
  rows: EncodedRows,
  groupCount: number,
  visit: (group: number, rows: EncodedRows) => void,
): void {
  const { groups } = rows;
  if (!groups || groupCount === 1) {
    visit(0, rows);
    return;
  }
  const starts = startsOf(groups, groupCount);
  const grouped = mapArrays({ ...rows, groups: undefined }, rows.length, (column, width) =>
    deal(column, width, groups, starts.slice()),
  );
  for (let group = 0; group < groupCount; group++) {
    if (starts[group + 1] > starts[group]) visit(group, sliceRows(grouped, starts[group], starts[group + 1]));
  }
}

function startsOf(groups: Int32Array, groupCount: number): Uint32Array {
  const starts = new Uint32Array(groupCount + 1);
  for (let row = 0; row < groups.length; row++) starts[groups[row] + 1]++;
  for (let group = 1; group <= groupCount; group++) starts[group] += starts[group - 1];
  return starts;
}

/** Moves each row to the next place of its group. That reads in order and writes to a few cache lines, one a group. */
function deal(column: NumericArray, width: number, groups: Int32Array, next: Uint32Array): NumericArray {
  const dealt = arrayLike(column, column.length);
  const [source, target, units] = asUnits(column, dealt, width);
  dealUnits(source, target, units, groups, next);
  return dealt;
}

function dealUnits(
  source: Int32Array | Uint8Array,
  target: Int32Array | Uint8Array,
  width: number,
  groups: Int32Array,
  next: Uint32Array,
): void {
  if (width === 1) {
    for (let row = 0; row < groups.length; row++) target[next[groups[row]]++] = source[row];
    return;
  }
  for (let row = 0, from = 0; row < groups.length; row++) {
    for (let to = width * next[groups[row]]++, end = to + width; to < end; to++) target[to] = source[from++];
  }
}
