import type { Options } from '../columns/options.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine, RowLosses } from '../engine/engine.js';
import { addMoments } from './moments.js';
import type { Rows } from './rows.js';
import { ROW_SUM_SLACK } from './score-rows.js';

/** Places in a vector of sums over rows with probabilities. Vectors merge by adding. */
export const WEIGHT = 0;
/** Σw² */
export const SQUARE = 1;
/** Above 0 if some rows of a matrix do not sum to 1. */
export const MISFITS = 2;
/** Σw, then Σw², of rows whose true class is in the top k. */
export const IN_TOP_K = 3;
/** Each loss's sums, as moments.ts lays them out. */
export const LOG_LOSS = 5;
export const SQUARED_ERROR = 9;
/** For each calibration bin: Σw, Σw·confidence, and Σw of the rows that came true. */
export const FIRST_BIN = 13;

export const binCount = (options: Options): number => options.bins ?? 10;
export const emptyProbabilitySums = (options: Options): Float64Array =>
  new Float64Array(FIRST_BIN + 3 * binCount(options));

/** Lends each block of rows' losses. `rows.truth` is bytes for one score column and column numbers for several. */
export function eachLosses(engine: Engine, rows: Rows, logits: boolean, use: (block: RowLosses) => void): number {
  const scores = rows.scores as FloatArray;
  const width = scores.length / rows.length;
  if (width > 1) return engine.matrixLosses(scores, width, rows.truth as Int32Array, logits, use);
  engine.binaryLosses(scores, rows.truth as Uint8Array, logits, use);
  return 0;
}

export function addProbabilities(
  engine: Engine,
  sums: Float64Array,
  rows: Rows,
  logits: boolean,
  options: Options,
): void {
  const isMatrix = (rows.scores as FloatArray).length > rows.length;
  const bins = binCount(options);
  // A state in fixed memory may be asked for intervals later, when its rows are gone.
  const withMoments = Boolean(options.intervals || options.binned);
  const part = new Float64Array(sums.length);
  const furthest = eachLosses(engine, rows, logits, (block) => {
    const { start, count } = block;
    const weights = rows.weights?.subarray(start, start + count);
    addMoments(part, LOG_LOSS, block.logLosses, count, weights, withMoments);
    addMoments(part, SQUARED_ERROR, block.squaredErrors, count, weights, withMoments);
    addWeights(part, count, weights);
    if (isMatrix) addTopK(part, block, options.topK ?? 1, weights);
    const cameTrue = isMatrix
      ? Uint8Array.from(block.ranks, (rank) => +(rank === 0))
      : (rows.truth as Uint8Array).subarray(start);
    addToCalibration(part, bins, block, cameTrue, weights);
    // Summing each block apart keeps rounding small.
    for (let at = 0; at < part.length; at++) sums[at] += part[at];
    part.fill(0);
  });
  if (!(furthest <= ROW_SUM_SLACK)) sums[MISFITS]++;
}

function addWeights(sums: Float64Array, count: number, weights: FloatArray | undefined): void {
  let sum = weights ? 0 : count;
  let square = sum;
  for (let at = 0; weights && at < count; at++) {
    sum += weights[at];
    square += weights[at] * weights[at];
  }
  sums[WEIGHT] += sum;
  sums[SQUARE] += square;
}

function addTopK(sums: Float64Array, { count, ranks }: RowLosses, k: number, weights: FloatArray | undefined): void {
  for (let at = 0; at < count; at++) {
    const weight = +(ranks[at] < k) * (weights ? weights[at] : 1);
    sums[IN_TOP_K] += weight;
    sums[IN_TOP_K + 1] += weight * weight;
  }
}

/** Bins are equal in width and closed on the right; the first also holds 0. */
function addToCalibration(
  sums: Float64Array,
  bins: number,
  { count, confidences }: RowLosses,
  cameTrue: Uint8Array,
  weights: FloatArray | undefined,
): void {
  for (let at = 0; at < count; at++) {
    const confidence = confidences[at];
    let bin = (confidence * bins) | 0;
    if (confidence * bins - bin < 1e-9 && bin > 0 && confidence <= bin / bins) bin--;
    const weight = weights ? weights[at] : 1;
    const place = FIRST_BIN + 3 * bin;
    sums[place] += weight;
    sums[place + 1] += weight * confidence;
    sums[place + 2] += weight * cameTrue[at];
  }
}
