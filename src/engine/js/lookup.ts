import type { FloatArray } from '../arrays.js';
import { type Corners, isMasked, LAST_OF_SCORE, type Lookup, type Readable } from '../types.js';

export function countAbove(descending: FloatArray, score: number): number {
  let low = 0;
  for (let high = descending.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (descending[middle] > score) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Some scores, with NaN for those that are masked. */
export function maskedScores(
  scores: Readable<FloatArray>,
  masks: Readable<Uint8Array> | undefined,
  start: number,
  end: number,
): FloatArray {
  const [window, truth] = [scores.subarray(start, end), masks?.subarray(start, end)];
  return truth ? window.map((score, at) => (isMasked(truth[at]) ? Number.NaN : score)) : window;
}

export function cornersOf({ positives, sorted, classes, keepsSlots, ...column }: Lookup): Corners {
  const { length } = column.scores;
  const [scores, weights] = [maskedScores(column.scores, column.masks, 0, length), column.weights?.subarray(0, length)];
  const pivots = sorted.scores.filter((_, at) => sorted.marks[at] & LAST_OF_SCORE);
  // The positives' weight above each pivot, and then all of it.
  const found = new Float64Array(pivots.length + 1);
  for (let at = 0, next = 1, sum = 0; at < sorted.marks.length; at++) {
    sum += sorted.weights?.[at] ?? 1;
    if (sorted.marks[at] & LAST_OF_SCORE) found[next++] = sum;
  }

  const amounts = new Float64Array(2 * pivots.length + 1);
  const pairsLost = new Array<number>(classes?.count ?? 0).fill(0);
  const slotOfRow = new Int32Array(keepsSlots ? length : 0).fill(-1);
  for (let row = 0, next = 0; row < length; row++) {
    if (next < positives.length && positives[next] === row) {
      next++;
      continue;
    }
    if (Number.isNaN(scores[row])) continue;
    const above = countAbove(pivots, scores[row]);
    const isTied = +(above < pivots.length && pivots[above] === scores[row]);
    const weight = weights ? weights[row] : 1;
    amounts[2 * above + isTied] += weight;
    if (keepsSlots) slotOfRow[row] = 2 * above + isTied;
    if (classes)
      pairsLost[classes.ofRow[row]] += weight * (2 * found[pivots.length] - found[above] - found[above + isTied]);
  }

  const [tp, fp] = [0, 1].map(() => new Float64Array(amounts.length + 1));
  const slots = new Int32Array(amounts.length + 1);
  let count = 0;
  for (let slot = 0; slot < amounts.length; slot++) {
    if (slot % 2 === 0 && amounts[slot] === 0) continue;
    slots[++count] = slot;
    tp[count] = found[(slot + 1) >> 1];
    fp[count] = fp[count - 1] + amounts[slot];
  }
  const rowsIn = (wanted: readonly number[]): Uint32Array => {
    const isWanted = new Set(wanted);
    return new Uint32Array(length).map((_, row) => row).filter((row) => isWanted.has(slotOfRow[row]));
  };
  return { count, tp, fp, slots, pivots, pairsLost, rowsIn };
}
