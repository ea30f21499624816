// The one interface that every format has.

import type { Use } from '../dataset/inputs/types.js';
import type { AciertoError, FileLocation } from '../errors/error.js';
import type { BadRows } from '../tally/provenance.js';
import type { RawColumn } from './raw-cells.js';

export interface Wanted {
  /** One of the table's `columns`, or a path into one; or `#3` for the third, where its name is not unique. */
  column: string;
  /** An id is read as a label is, but may have as many distinct values as there are rows. */
  use: Use | 'id';
  /** Which of the files of a joined table holds it. */
  file?: number;
  /** A text format may give the cells undecoded, as a `RawColumn`. A typed one goes by `use`. */
  raw?: boolean;
  /** A cell that cannot be read is listed among the chunk's `faults` and not refused, since its row may be filtered out. */
  defersFaults?: boolean;
  /** False for stored bounds between which no value is of interest. A reader may then pass over those rows. */
  mayMatch?(least: unknown, greatest: unknown): boolean;
}

/** A cell that could not be read. Its column holds some other value there. */
export interface Fault {
  row: number;
  /** Its column's place among those wanted. */
  wanted: number;
  /** Whether `skipBadRows` passes over it. */
  isBadRow?: boolean;
  refusal(): AciertoError;
}

/**
 * A line that is not plainly a row, which a join by order must know of to keep its files in step. A `blank` line and a
 * `bad` row were passed over just before `row`. An `empty` one is `row` itself, and is data only if another file has some.
 */
export interface Gap {
  row: number;
  kind: 'blank' | 'bad' | 'empty';
}

export interface Chunk {
  rows: number;
  /** In the order wanted, as the file has them. Their arrays are lent until the next chunk is asked for. */
  columns: RawColumn[];
  /** Only of the columns that defer them. */
  faults?: Fault[];
  /** With `skipBadRows`: those passed over since the chunk before. A chunk may then have no rows. */
  badRows?: BadRows;
  /** In the file's order. Only a file that holds one role needs to list them. */
  gaps?: Gap[];
  /** Where a row lies. It stays usable after later chunks. */
  locate(row: number, wanted: number): FileLocation;
}

/** A piece of a table that one thread can read: bytes of text, or row groups. */
export interface Span {
  start: number;
  end: number;
  /** Set when `start` is known to begin a row. Otherwise the reader guesses where the first row after it begins. */
  firstLine?: number;
}

/** What a wrapper of a table gives as its `read`. */
export type Chunks = AsyncGenerator<Chunk, Covered | undefined>;

/** What a span turned out to cover. Spans that were guessed rightly join end to start. */
export interface Covered {
  start: number;
  end: number;
  lines: number;
}

export type Format = 'csv' | 'jsonl' | 'json' | 'parquet' | 'arrow' | 'npy' | 'xlsx' | 'several files';

export interface Table {
  readonly name: string;
  readonly format: Format;
  readonly columns: readonly string[];
  /** Whether columns may hold objects and lists, to be reached by paths such as `out[0].label`. */
  readonly isNested?: boolean;
  /** The columns that its schema shows to hold something other than one plain value in each row. */
  readonly compounds?: readonly string[];
  /** What was worked out about the file, where that is not the obvious reading: `cells split by spaces`. */
  readonly guesses?: readonly string[];
  /** The keys and values that a typed format stores beside its schema. */
  readonly metadata?: ReadonlyMap<string, string>;
  /** In order. Absent if the table is read from front to back. */
  spans?(): Span[];
  read(wanted: readonly Wanted[], span?: Span): Chunks;
  /** A table of only these rows, which count from 0 and ascend. Absent unless the format can seek to a row. */
  only?(rows: readonly number[]): Table;
  /** Gives back what reading borrowed. The source stays open. */
  close?(): void;
}

/** The table with other columns or rows. `wrapPart` does the same for a table of only some rows. */
export function wrapTable(
  table: Table,
  { columns, read }: Pick<Table, 'columns' | 'read'>,
  wrapPart: (part: Table) => Table,
): Table {
  const pick = table.only?.bind(table);
  const only = pick && ((rows: readonly number[]) => wrapPart(pick(rows)));
  return Object.create(table, { columns: { value: columns }, read: { value: read }, only: { value: only } });
}

/** Spans shorten toward the end, so that there are few of them and threads still finish together. */
export function byteSpans(first: number, size: number, firstLine: number): Span[] {
  const spans: Span[] = [];
  for (let start = first; start < Infinity; start = spans[spans.length - 1].end) {
    const step = Math.min(2 ** 26, Math.max(2 ** 21, Math.ceil((size - start) / 4)));
    spans.push({
      start,
      end: start + 2 * step < size ? start + step : Infinity,
      firstLine: start === first ? firstLine : undefined,
    });
  }
  return spans;
}

/** A chunk holds about this many cells. */
export const CHUNK_CELLS = 2 ** 20;

export const MAX_LINE = 2 ** 24;
export const LINE_TOO_LONG = 'this line is longer than 16 MiB, which is the limit.';

export const rowLocator =
  (file: string, firstRow: number) =>
  (row: number): FileLocation => ({ file, row: firstRow + row + 1 });

/** Places in chunks laid end to end. It keeps none of their cells. */
export function locateAmong(chunks: readonly Pick<Chunk, 'rows' | 'locate'>[]): Chunk['locate'] {
  const places = chunks.map(({ rows, locate }) => ({ rows, locate }));
  return (row, wanted) => {
    let [index, rest] = [0, row];
    while (rest >= places[index].rows) rest -= places[index++].rows;
    return places[index].locate(rest, wanted);
  };
}
