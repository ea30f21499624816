import { ROW_SUM_SLACK } from '../dataset/encode-rows.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import { type FloatArray, rowsOf } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { addMoments, binaryLosses, calibrate, matrixLosses, sumLosses } from '../engine/rank.js';
import type { RowLosses } from '../engine/types.js';
import { binCount, type Options } from '../options/types.js';
import { MOMENT_PLACES } from './moments.js';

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

export const emptyProbabilitySums = (options: Options): Float64Array =>
  new Float64Array(FIRST_BIN + 3 * binCount(options));

/** Lends each block of rows' losses. `rows.truth` is bytes for one score column and column numbers for several. */
export function eachLosses(
  engine: Engine,
  rows: EncodedRows,
  logits: boolean,
  use: (block: RowLosses) => void,
): number {
  const scores = rows.scores as FloatArray;
  const width = scores.length / rows.length;
  if (width > 1) return matrixLosses(engine, scores, width, rows.truth as Int32Array, logits, use);
  binaryLosses(engine, scores, rows.truth as Uint8Array, logits, use);
  return 0;
}

/** A product of likelihoods rounds by 1e-16 a row, so a smaller mean loss than this is summed row by row. */
const SMALL_LOSS = 1e-4;

/** The summed losses of unweighted binary probabilities, with no logarithm a row. Undefined where that would lose digits. */
function plainLosses(engine: Engine, rows: EncodedRows): ReturnType<typeof sumLosses> | undefined {
  const losses = sumLosses(engine, rows.scores as FloatArray, rows.truth as Uint8Array);
  return losses.logLoss >= SMALL_LOSS * rows.length ? losses : undefined;
}

/** `sums` may end before its bins, if calibration is not wanted. `normalisers` is filled with those of a softmax. */
export function addProbabilities(
  engine: Engine,
  sums: Float64Array,
  rows: EncodedRows,
  logits: boolean,
  options: Options,
  normalisers?: Float64Array,
): void {
  const scores = rows.scores as FloatArray;
  const isMatrix = scores.length > rows.length;
  const bins = sums.length > FIRST_BIN ? sums.subarray(FIRST_BIN) : undefined;
  // A state in fixed memory may be asked for intervals later, when its rows are gone.
  const withMoments = Boolean(options.intervals || options.binned);
  addWeights(engine, sums, rows);
  if (!isMatrix && !logits) {
    if (bins) calibrate(engine, scores, rows.truth as Uint8Array, rows.weights, bins);
    const plain = rows.weights || withMoments ? undefined : plainLosses(engine, rows);
    if (plain) {
      sums[LOG_LOSS] += plain.logLoss;
      sums[SQUARED_ERROR] += plain.squaredError;
      return;
    }
  }
  const furthest = eachLosses(engine, rows, logits, (block) => {
    const { start, count } = block;
    if (normalisers) copyNormalisers(block, normalisers);
    const weights = rows.weights?.subarray(start, start + count);
    addMoments(engine, sums, LOG_LOSS, rowsOf(block.logLosses, 0, count), weights);
    addMoments(engine, sums, SQUARED_ERROR, rowsOf(block.squaredErrors, 0, count), weights);
    if (!bins || (!isMatrix && !logits)) return;
    const cameTrue = isMatrix
      ? addTopK(sums, block, options.topK ?? 1, weights)
      : (rows.truth as Uint8Array).subarray(start, start + count);
    calibrate(engine, block.confidences.subarray(0, count), cameTrue, weights, bins);
  });
  if (!(furthest <= ROW_SUM_SLACK)) sums[MISFITS]++;
}

function copyNormalisers({ start, count, highests, totals }: RowLosses, normalisers: Float64Array): void {
  for (let at = 0; at < count; at++) {
    normalisers[2 * (start + at)] = highests[at];
    normalisers[2 * (start + at) + 1] = Math.log(totals[at]);
  }
}

function addWeights(engine: Engine, sums: Float64Array, { length, weights }: EncodedRows): void {
  // Taken as values of weight 1, their first two moments are Σw and Σw².
  const moments = weights && new Float64Array(MOMENT_PLACES);
  if (moments) addMoments(engine, moments, 0, weights, undefined);
  sums[WEIGHT] += moments?.[0] ?? length;
  sums[SQUARE] += moments?.[1] ?? length;
}

/** Returns whether each row's top label is right. */
function addTopK(
  sums: Float64Array,
  { count, ranks }: RowLosses,
  k: number,
  weights: FloatArray | undefined,
): Uint8Array {
  const isRight = new Uint8Array(count);
  let sum = 0;
  let square = 0;
  for (let at = 0; at < count; at++) {
    const weight = +(ranks[at] < k) * (weights ? weights[at] : 1);
    sum += weight;
    square += weight * weight;
    isRight[at] = +(ranks[at] === 0);
  }
  sums[IN_TOP_K] += sum;
  sums[IN_TOP_K + 1] += square;
  return isRight;
}
