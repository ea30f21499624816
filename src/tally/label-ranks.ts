// How each multilabel row ranks its own labels.

import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { addMoments } from '../engine/rank.js';
import { MOMENT_PLACES } from './moments.js';

const BLOCK = 4096;

/**
 * Adds the moments of each row's coverage error, ranking loss and label ranking average precision, as scikit-learn defines
 * them: ties count against the model, and a row with no true label, or no false one, has no loss and full precision.
 */
export function addLabelRanks(
  engine: Engine,
  sums: Float64Array,
  truth: Uint8Array,
  scores: FloatArray,
  rows: number,
  weights: FloatArray | undefined,
): void {
  const width = scores.length / rows;
  // The true labels' scores, highest first, and how many false labels each is the first to be at or below.
  const trueScores = new Float64Array(width);
  const falseAhead = new Int32Array(width + 1);
  const values = [0, 1, 2].map(() => new Float64Array(Math.min(BLOCK, rows)));
  for (let row = 0; row < rows; row++) {
    const count = sortTrueScores(truth, scores, row * width, trueScores);
    falseAhead.fill(0, 0, count + 1);
    for (let at = row * width; count > 0 && at < (row + 1) * width; at++) {
      if (!truth[at]) falseAhead[firstAtOrBelow(trueScores, count, scores[at])]++;
    }
    let [ahead, inversions, precision, through] = [0, 0, 0, 0];
    for (let place = 0; place < count; place++) {
      ahead += falseAhead[place];
      while (through < count && trueScores[through] >= trueScores[place]) through++;
      inversions += ahead;
      precision += through / (through + ahead);
    }
    const at = row % BLOCK;
    values[0][at] = count + ahead;
    values[1][at] = inversions && inversions / (count * (width - count));
    values[2][at] = count ? precision / count : 1;
    if (at < BLOCK - 1 && row < rows - 1) continue;
    for (const [index, block] of values.entries())
      addMoments(engine, sums, index * MOMENT_PLACES, block.subarray(0, at + 1), weights?.subarray(row - at, row + 1));
  }
}

function sortTrueScores(truth: Uint8Array, scores: FloatArray, first: number, sorted: Float64Array): number {
  let count = 0;
  for (let at = first; at < first + sorted.length; at++) if (truth[at]) sorted[count++] = scores[at];
  if (count > 32) sorted.subarray(0, count).sort().reverse();
  for (let next = 1; next < count; next++) {
    const score = sorted[next];
    let to = next;
    for (; to > 0 && sorted[to - 1] < score; to--) sorted[to] = sorted[to - 1];
    sorted[to] = score;
  }
  return count;
}

function firstAtOrBelow(descending: Float64Array, count: number, score: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >> 1;
    if (descending[middle] > score) low = middle + 1;
    else high = middle;
  }
  return low;
}
