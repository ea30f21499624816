// What each engine makes of a window of JSON text.

import type { Route } from '../../../engine/wasm/scan/json.js';
import type { RawColumn } from '../../raw-cells.js';
import type { Wanted } from '../../table.js';

/** Objects on lines, objects in an array, or an array of bare values, which is one column. */
export type Framing = 'lines' | 'objects' | 'values';

export interface Target extends Wanted {
  routes: readonly Route[];
  /** Where `routes` lead to a list of objects: the way on into each. Only a `ParsingReader` follows it. */
  itemRoutes?: readonly Route[];
  /** Whether a list gives its items. Otherwise it is a value like any other. */
  splitsLists: boolean;
  /** Where the first item in the file is itself a list: its shape, which every item must have. */
  itemShape?: readonly number[];
}

export interface JsonColumn extends RawColumn {
  /** By index of `values`, which has them as missing: what is not UTF-8, and among numbers whatever is no number. */
  strays: Map<number, unknown>;
}

export interface Records {
  rows: number;
  /** The offset in the window that has been read up to. */
  end: number;
  /** How many lines that took, or in an array how many records. */
  places: number;
  /** Which of those each row is, counting from 0, unless all are rows. */
  placeOfRow?: ArrayLike<number>;
  /** They own their arrays. */
  columns: JsonColumn[];
  /** The text of the rows that are not valid JSON, or not objects. */
  unread: Map<number, string>;
}

/**
 * Reads records between two offsets of the window, though perhaps not all. Lines are whole. In an array it stops before
 * a record that is cut short or not valid.
 */
export type ReadRecords = (from: number, to: number) => Records;

export interface RecordReader {
  /** The caller fills it. */
  readonly window: Uint8Array;
  /** It serves until the next call. */
  readerOf(targets: readonly Target[], framing: Framing): ReadRecords;
  close(): void;
}
