// Ranking in fixed memory. A score is rounded down to the lower edge of its bin, and rows are counted by bin and truth.
// Bins follow the float's exponent, 1,024 an octave: of 1 - p from 0.5 to 1, and of the magnitude elsewhere.
// A bin that holds the threshold is split at it, so that the counts there stay exact.

import { axisOfIds } from '../columns/axis.js';
import type { FloatArray } from '../engine/arrays.js';
import { type Axis, type Engine, LAST_OF_SCORE } from '../engine/engine.js';
import type { Cells, CellTable } from './cells.js';
import { Ranked } from './ranked.js';
import { cutoff } from './score-columns.js';

const float = /* @__PURE__ */ new Float64Array(2);
const words = /* @__PURE__ */ new Int32Array(float.buffer);

function edgeOf(code: number): number {
  words[0] = 0;
  words[1] = code << 10;
  return float[0];
}

/** The code of 0.5, and room for the 53 octaves of 1 - p. */
const HALF = 1022 << 10;
const NEAR_ONE = 53 << 10;

/**
 * Rises with the score. A magnitude's code is its exponent and first ten bits, rounded up where the bins run backwards.
 * Cases are chosen by products with 0 and 1, since real scores would make a branch unpredictable.
 */
function binOf(score: number): number {
  const isOver = +(score >= 1);
  const isNearOne = +(score >= 0.5) - isOver;
  const isBackwards = isNearOne | +(score < 0);
  float[0] = Math.abs(score);
  float[1] = 1 - score;
  const high = words[2 * isNearOne + 1];
  const code = (high >> 10) + (isBackwards & +(((high & 1023) | words[2 * isNearOne]) !== 0));
  return (Math.imul(isNearOne, 2 * HALF) + Math.imul(isOver, NEAR_ONE) + Math.imul(1 - 2 * isBackwards, code)) | 0;
}

function lowerEdge(bin: number): number {
  if (bin < 0) return -edgeOf(-bin);
  if (bin < HALF) return edgeOf(bin);
  return bin < HALF + NEAR_ONE ? 1 - edgeOf(2 * HALF - bin) : edgeOf(bin - NEAR_ONE);
}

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
    ...axisOfIds(truth),
    read(start, end) {
      if (window.length !== end - start) window = new Int32Array(end - start);
      fillKeys(scores, truth, least, start, window);
      return window;
    },
  };
  engine.tabulate([keys], weights, {
    add: (key, _b, _c, rows, weight, square) => table.add(column, key, 0, rows, weight, square),
  });
  table.tidy();
}

function fillKeys(scores: FloatArray, truth: Uint8Array, least: number, start: number, keys: Int32Array): void {
  for (let at = 0; at < keys.length; at++) {
    const score = scores[start + at];
    keys[at] = ((0 - binOf(score)) << 2) | (+!(score >= least) << 1) | truth[start + at];
  }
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
