import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import { arrayLike, type FloatArray } from '../engine/arrays.js';

/** One class's scores against the rest. Lent for one call. */
type VisitColumn = (column: number, scores: FloatArray, truth: Uint8Array) => void;

/** Columns are gathered this many at a time, so that each cache line of the matrix is read once. */
const STRIP = 16;

/** The least score that is flagged at a cut. Nothing passes Infinity, which NaN stands for. */
export const cutoff = (cut: number): number => (cut === Infinity ? Number.NaN : cut);

export const thresholdOf = (thresholds: number | readonly number[], column: number): number =>
  typeof thresholds === 'number' ? thresholds : thresholds[column];

/** 1 where `score >= threshold`. */
export function flagScores(
  scores: FloatArray,
  width: number,
  thresholds: number | readonly number[],
  type: FloatType,
): Uint8Array {
  const flags = new Uint8Array(scores.length);
  // A block stays in the cache while each of its columns is gone through.
  const block = width * Math.max(16, Math.ceil(4096 / width));
  for (let start = 0; start < scores.length; start += block) {
    const end = Math.min(scores.length, start + block);
    for (let column = 0; column < width; column++) {
      const least = cutoff(cutFor(thresholdOf(thresholds, column), type));
      for (let at = start + column; at < end; at += width) flags[at] = +(scores[at] >= least);
    }
  }
  return flags;
}

/** Each row's highest logit, and ln Σ e^(logit - highest). Log-softmax is a logit less both. */
function normalisers(logits: FloatArray, width: number): Float64Array {
  const pairs = new Float64Array((2 * logits.length) / width);
  for (let first = 0, at = 0; first < logits.length; first += width) {
    let highest = -Infinity;
    let sum = 0;
    for (let column = 0; column < width; column++)
      if (logits[first + column] > highest) highest = logits[first + column];
    for (let column = 0; column < width; column++) sum += Math.exp(logits[first + column] - highest || 0);
    pairs[at++] = highest;
    pairs[at++] = Math.log(sum);
  }
  return pairs;
}

/** Goes through the score columns. With `softmax`, they are logits and are ranked by their log-softmax. */
export function eachColumn(rows: EncodedRows, softmax: boolean, visit: VisitColumn): void {
  const { length } = rows;
  const [matrix, labels] = [rows.scores as FloatArray, rows.truth as Uint8Array | Int32Array];
  const width = matrix.length / length;
  if (width === 1) {
    visit(0, matrix, labels as Uint8Array);
    return;
  }
  const pairs = softmax ? normalisers(matrix, width) : undefined;
  // An odd multiple of 16, so that the strip's columns do not compete for the same cache sets.
  const stride = (Math.ceil(length / 16) | 1) * 16;
  const strip = pairs
    ? new Float64Array(stride * Math.min(STRIP, width))
    : arrayLike(matrix, stride * Math.min(STRIP, width));
  const truth = new Uint8Array(length);
  for (let first = 0; first < width; first += STRIP) {
    const count = Math.min(STRIP, width - first);
    gather(matrix, width, first, count, strip, stride);
    for (let column = first; column < first + count; column++) {
      const scores = strip.subarray((column - first) * stride, (column - first) * stride + length);
      if (pairs)
        for (let row = 0; row < length; row++) scores[row] = (scores[row] - pairs[2 * row] || 0) - pairs[2 * row + 1];
      markColumn(labels, width, column, truth);
      visit(column, scores, truth);
    }
  }
}

function gather(
  matrix: FloatArray,
  width: number,
  first: number,
  count: number,
  strip: FloatArray,
  stride: number,
): void {
  for (let row = 0, from = first; from < matrix.length; row++, from += width) {
    for (let column = 0, to = row; column < count; column++, to += stride) strip[to] = matrix[from + column];
  }
}

/** `labels` is a column number a row, or an indicator for each score. */
function markColumn(labels: Uint8Array | Int32Array, width: number, column: number, truth: Uint8Array): void {
  if (labels.length === truth.length)
    for (let row = 0; row < truth.length; row++) truth[row] = +(labels[row] === column);
  else for (let row = 0; row < truth.length; row++) truth[row] = labels[row * width + column];
}
