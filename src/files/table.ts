// The one interface that every format has.

import type { Values } from '../columns/inputs.js';

/** What a column is wanted for. Only text formats need telling; typed ones give what they hold. */
export type Use = 'label' | 'number' | 'id';

export interface Wanted {
  /** One of the table's `columns`, or a path into one. */
  column: string;
  use: Use;
  /** Which of the files of a joined table holds it. */
  file?: number;
}

/** A column of a chunk, as the file has it. Its arrays are lent until the next chunk is asked for. */
export type Cells = Pick<Values, 'data' | 'categories' | 'width'>;

export interface Chunk {
  rows: number;
  /** In the order wanted. */
  columns: Cells[];
  /** As in `run.csv, line 7`. It stays usable after later chunks. */
  placeOf(row: number, wanted: number): string;
}

/** A piece of a table that one thread can read: bytes of text, or row groups. */
export interface Span {
  start: number;
  end: number;
  /** Set when `start` is known to begin a row. Otherwise the reader guesses where the first row after it begins. */
  firstLine?: number;
}

/** What a span turned out to cover. Spans that were guessed rightly join end to start. */
export interface Covered {
  start: number;
  end: number;
  lines: number;
}

export type Format = 'csv' | 'jsonl' | 'json' | 'parquet' | 'arrow' | 'npy' | 'several files';

export interface Table {
  readonly name: string;
  readonly format: Format;
  readonly columns: readonly string[];
  /** Whether columns may hold objects and lists, to be reached by paths such as `out[0].label`. */
  readonly isNested?: boolean;
  /** In order. Absent if the table is read from front to back. */
  spans?(): Span[];
  read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered | undefined>;
  /** Gives back what reading borrowed. The source stays open. */
  close?(): void;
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

export const rowPlace =
  (name: string, firstRow: number) =>
  (row: number): string =>
    `${name}, row ${firstRow + row + 1}`;

/** Places in chunks laid end to end. It keeps none of their cells. */
export function placeAmong(chunks: readonly Pick<Chunk, 'rows' | 'placeOf'>[]): Chunk['placeOf'] {
  const places = chunks.map(({ rows, placeOf }) => ({ rows, placeOf }));
  return (row, wanted) => {
    let [index, rest] = [0, row];
    while (rest >= places[index].rows) rest -= places[index++].rows;
    return places[index].placeOf(rest, wanted);
  };
}
