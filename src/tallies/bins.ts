// Ranking in fixed memory. A score is rounded down to the lower edge of its bin, and rows are counted by bin and truth.
// A bin that holds the threshold is split at it, so that the counts there stay exact.

import { type FloatArray, rowsOf } from '../engine/arrays.js';
import { lowerEdge, TOP_BIN } from '../engine/bins.js';
import { type Axis, type Engine, LAST_OF_SCORE } from '../engine/engine.js';
import type { Cells, CellTable } from './cells.js';
import { Ranked } from './ranked.js';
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
  const least = cutoff(threshold, scores);
  let window = new Int32Array(0);
  const keys: Axis = {
    length: truth.length,
    idOf: (key) => Number(key) - (TOP_BIN << 2),
    read(start, end) {
      if (window.length !== end - start) window = new Int32Array(end - start);
      engine.binKeys(rowsOf(scores, start, end), rowsOf(truth, start, end), least, window);
      return window;
    },
  };
  engine.tabulate([keys], weights, {
    add: (key, _b, _c, rows, weight, square) => table.add(column, key, 0, rows, weight, square),
  });
  table.tidy();
}

/** One column's sorted cells as weighted rows, each at the least score that its bin can hold. */
export function rankedBins(engine: Engine, { b: keys, weight, square }: Cells, threshold: number): Ranked {
  const scores = new Float64Array(keys.length);
  const marks = new Uint8Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const edge = lowerEdge(0 - (keys[at] >> 2));
    scores[at] = keys[at] & 2 ? edge : Math.max(edge, threshold);
    marks[at] = keys[at] & 1;
  }
  for (let at = 0; at < keys.length; at++) if (scores[at] !== scores[at + 1]) marks[at] |= LAST_OF_SCORE;
  return new Ranked(engine.stepper, { scores, marks, positives: 0, weights: weight }, square);
}

/** The same bins with their columns and thresholds forgotten. */
export function poolBins(cells: Cells, table: CellTable): Cells {
  return table.absorb({ ...cells, b: cells.b.map((key) => key | 2) }, { a: 0 }).sorted();
}
