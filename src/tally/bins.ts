// Ranking in fixed memory. A score is rounded down to the lower edge of its bin, and rows are counted by bin and truth.
// A bin that holds the threshold is split at it, so that the counts there stay exact.

import { type FloatArray, rowsOf } from '../engine/arrays.js';
import { TOP_BIN } from '../engine/bins.js';
import { tabulate } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { binKeys } from '../engine/rank.js';
import type { Axis } from '../engine/types.js';
import type { CellTable } from './cells.js';
import { cutoff } from './score-columns.js';

/** Adds cells of (column, key), where a key is [ -bin | below the threshold | truth ] and so sorts from the highest score. */
export function addToBins(
  engine: Engine,
  table: CellTable,
  column: number,
  scores: FloatArray,
  truth: Uint8Array,
  weights: FloatArray | undefined,
  threshold: number,
): void {
  const least = cutoff(threshold);
  let window = new Int32Array(0);
  const keys: Axis = {
    length: truth.length,
    idOf: (key) => Number(key) - (TOP_BIN << 2),
    read(start, end) {
      if (window.length !== end - start) window = new Int32Array(end - start);
      binKeys(engine, rowsOf(scores, start, end), rowsOf(truth, start, end), least, window);
      return window;
    },
  };
  tabulate(engine, [keys], weights, {
    add: (key, _b, _c, rows, weight, square) => table.add(column, key, 0, rows, weight, square),
  });
  table.tidy();
}
