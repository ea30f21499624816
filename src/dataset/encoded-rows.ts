import { concatenate, F32, type FloatArray, type NumericArray, typeOf } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { copyForJobs } from '../engine/jobs.js';
import { dealToGroups, startsOfGroups } from '../engine/rank.js';
import type { Readable } from '../engine/types.js';
import type { LabelLists, LabelSets } from './label-sets.js';
import { areLists } from './label-sets.js';
import { rowNumbers, take } from './take.js';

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

export const copyRows = (rows: EncodedRows): EncodedRows => mapArrays(rows, rows.length, copyForJobs);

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
  if (pieces.length === 1) return pieces[0] as T & Readable<T>;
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
  engine: Engine,
  rows: EncodedRows,
  groupCount: number,
  visit: (group: number, rows: EncodedRows) => void,
): void {
  const { groups } = rows;
  if (!groups || groupCount === 1) {
    visit(0, rows);
    return;
  }
  const starts = startsOfGroups(engine, groups, groupCount);
  const grouped = deal(engine, { ...rows, groups: undefined }, groups, starts);
  for (let group = 0; group < groupCount; group++) {
    if (starts[group + 1] > starts[group]) visit(group, sliceRows(grouped, starts[group], starts[group + 1]));
  }
}

/** Columns of one value a row are dealt in one pass. Wider ones follow the dealt row numbers. */
function deal(engine: Engine, rows: EncodedRows, groups: Int32Array, starts: Uint32Array): EncodedRows {
  const { length } = rows;
  const [narrow, wide]: NumericArray[][] = [[], []];
  mapArrays(rows, length, (column, width) => {
    (width === 1 ? narrow : wide).push(column);
    return column;
  });
  const dealt = dealToGroups(engine, groups, starts, wide.length > 0 ? [...narrow, rowNumbers(length)] : narrow);
  const order = dealt[narrow.length] as Uint32Array;
  return mapArrays(rows, length, (column, width) =>
    width === 1 ? dealt[narrow.indexOf(column)] : take(column, order, width),
  );
}
