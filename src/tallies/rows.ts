import { concatenate } from '../columns/inputs.js';
import type { LabelSets } from '../columns/label-sets.js';
import { asUnits } from '../columns/take.js';
import { arrayLike, F32, type FloatArray, isNumericArray, type NumericArray, typeOf } from '../engine/arrays.js';
import type { Readable } from '../engine/engine.js';
import { AciertoError, showCount } from '../errors.js';

/** Checked rows, ready for the kernels. Each column is row-major. */
export interface Rows {
  length: number;
  /** 1 for a positive row (or, beside a confidence, a right one); a matrix's true column; or multilabel sets. */
  truth: Int32Array | LabelSets;
  /** Multilabel only. */
  predicted?: LabelSets;
  scores?: FloatArray;
  weights?: FloatArray;
  groups?: Int32Array;
}

type Column = NumericArray | number[][];
type ColumnName = Exclude<keyof Rows, 'length'>;

function mapColumns(
  rows: Rows,
  length: number,
  change: (column: Column, width: number, name: ColumnName) => Column,
): Rows {
  const changed = <T extends Column | undefined>(column: T, name: ColumnName): T =>
    (column && change(column, column.length / rows.length, name)) as T;
  return {
    length,
    truth: changed(rows.truth, 'truth'),
    predicted: changed(rows.predicted, 'predicted'),
    scores: changed(rows.scores, 'scores'),
    weights: changed(rows.weights, 'weights'),
    groups: changed(rows.groups, 'groups'),
  };
}

/** A Node `Buffer`'s own `slice` would share its memory. */
export const copyRows = (rows: Rows): Rows =>
  mapColumns(rows, rows.length, (column) =>
    isNumericArray(column) ? Uint8Array.prototype.slice.call(column) : column,
  );

export function sliceRows(rows: Rows, start: number, end: number): Rows {
  return mapColumns(rows, end - start, (column, width) =>
    isNumericArray(column) ? column.subarray(start * width, end * width) : column.slice(start, end),
  );
}

export const totalLength = (parts: readonly { length: number }[]): number =>
  parts.reduce((sum, { length }) => sum + length, 0);

/** Float32 stays float32 only if every part is. */
function joinRows(parts: readonly Rows[]): Rows {
  return mapColumns(parts[0], totalLength(parts), (first, _, name) => {
    const columns = parts.map((part) => part[name] as NumericArray);
    const mixed = columns.some((column) => typeOf(column) !== typeOf(first as NumericArray));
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
export function eachGroup(rows: Rows, groupCount: number, visit: (group: number, rows: Rows) => void): void {
  const { groups } = rows;
  if (!groups || groupCount === 1) {
    visit(0, rows);
    return;
  }
  const starts = startsOf(groups, groupCount);
  const grouped = mapColumns({ ...rows, groups: undefined }, rows.length, (column, width) =>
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
function deal(column: Column, width: number, groups: Int32Array, next: Uint32Array): Column {
  if (!isNumericArray(column)) {
    const lists = [...column];
    for (const [row, list] of column.entries()) lists[next[groups[row]]++] = list;
    return lists;
  }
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

/** What one sort holds in WebAssembly's 4 GiB. Weights and pairwise AUC make it carry row numbers too. */
const MAX_RANKED = 240_000_000;
const MAX_RANKED_WITH_ROWS = 160_000_000;
const MAX_SCORES = 2 ** 31 - 1;

/** Many small batches are joined as they come, so that their number stays small. */
const SMALL_PART = 2 ** 14;
const SMALL_PARTS = 256;

/** The rows that exact ranking keeps until the report. */
export class RowStore {
  parts: Rows[] = [];
  length = 0;
  private small = 0;

  /** Refuses `more` rows that would pass a limit. `sorted` is how many of a row's `width` scores go into one sort. */
  checkRoom(more: number, width: number, sorted: number, withRows: boolean): void {
    const most = Math.floor(Math.min((withRows ? MAX_RANKED_WITH_ROWS : MAX_RANKED) / sorted, MAX_SCORES / width));
    if (this.length + more <= most) return;
    throw new AciertoError(
      'limit-exceeded',
      `Exact ranking holds at most ${showCount(most)} rows of this kind. For more, rank in fixed memory with \`binned\`.`,
    );
  }

  add(rows: Rows): void {
    this.parts.push(rows);
    this.length += rows.length;
    this.small = rows.length < SMALL_PART ? this.small + 1 : 0;
  }

  /** Joins a run of small parts. Call it only when nothing will be undone. */
  tidy(): void {
    if (this.small < SMALL_PARTS) return;
    const joined = joinRows(this.parts.slice(-this.small));
    this.parts.splice(-this.small, this.small, joined);
    this.small = 0;
  }

  /** Returns a function that forgets whatever was added after this call. */
  checkpoint(): () => void {
    const { length, small } = this;
    const partCount = this.parts.length;
    return () => {
      this.parts.length = partCount;
      this.length = length;
      this.small = small;
    };
  }

  all(): Rows {
    if (this.parts.length > 1) this.parts = [joinRows(this.parts)];
    this.small = 0;
    return this.parts[0];
  }
}
