/** A feature as a byte a row. A code of `size - 1` or more counts as `size - 1`. */
export interface Coded {
  codes: Uint8Array;
  size: number;
}

/** Features that are counted into one table, of at most 2^16 cells. */
export type Block = readonly Coded[];

export const cellsIn = (block: Block): number => block.reduce((cells, { size }) => cells * size, 1);

/** The rows whose code lies from `first` to `last`, both included. */
export interface CodeRange {
  codes: Uint8Array;
  first: number;
  last: number;
}

/** How many float64 each row adds to its cell. */
export const TERMS = 6;

/** Fills `terms` for the rows from `start` on. It may not call the engine. */
export type WriteTerms = (start: number, terms: Float64Array) => void;

/** Whole 64-bit words, with a bit for each row. */
export const emptyBits = (rows: number): Int32Array => new Int32Array(2 * Math.ceil(rows / 64));
