// Calibration that takes the rows themselves: bins of equal mass, and Cox's logistic regression on the logits.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { FloatArray } from '../engine/arrays.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { sortRows } from '../engine/rank.js';
import { CLIP, POSITIVE } from '../engine/types.js';
import { total } from '../tally/cells.js';
import { eachLosses } from '../tally/probabilities.js';
import type { ReliabilityBin } from './calibration.js';

/** What each row claimed, and whether it came true. */
interface Claims {
  confidences: FloatArray;
  cameTrue: Uint8Array;
}

function claimsOf(engine: Engine, rows: EncodedRows, logits: boolean): Claims {
  const isMatrix = (rows.scores as FloatArray).length > rows.length;
  if (!isMatrix && !logits) return { confidences: rows.scores as FloatArray, cameTrue: rows.truth as Uint8Array };
  const [confidences, cameTrue] = [
    new Float64Array(rows.length),
    isMatrix ? new Uint8Array(rows.length) : (rows.truth as Uint8Array),
  ];
  eachLosses(engine, rows, logits, (block) => {
    confidences.set(block.confidences.subarray(0, block.count), block.start);
    for (let at = 0; isMatrix && at < block.count; at++) cameTrue[block.start + at] = +(block.ranks[at] === 0);
  });
  return { confidences, cameTrue };
}

/**
 * From the lowest probability up, a bin ends with the score at which the weight so far reaches the next multiple of
 * 1/count of the whole. Equal scores share a bin, so there may be fewer. `lower` and `upper` are a bin's own extremes.
 */
export function quantileBins(engine: Engine, rows: EncodedRows, logits: boolean, count: number): ReliabilityBin[] {
  const { confidences, cameTrue } = claimsOf(engine, rows, logits);
  const extent = extentOf(engine, confidences);
  return sortRows(
    engine,
    { scores: confidences, truth: cameTrue, extent },
    rows.weights,
    ({ scores, marks, weights }) => {
      const share = (weights ? total(weights) : scores.length) / count;
      const bins: ReliabilityBin[] = [];
      let [first, before, weight, claimed, observed] = [scores.length - 1, 0, 0, 0, 0];
      for (let at = first; at >= 0; at--) {
        const own = weights ? weights[at] : 1;
        weight += own;
        claimed += own * Math.min(1, Math.max(0, scores[at]));
        observed += own * (marks[at] & POSITIVE);
        const isFull = before + weight >= (Math.floor(before / share + 1e-9) + 1 - 1e-9) * share;
        if (at > 0 && !(isFull && scores[at - 1] !== scores[at])) continue;
        bins.push({
          lower: scores[first],
          upper: scores[at],
          count: weight,
          confidence: claimed / weight,
          observed: observed / weight,
        });
        [first, before, weight, claimed, observed] = [at - 1, before + weight, 0, 0, 0];
      }
      return bins;
    },
  );
}

const MOST_STEPS = 60;

/** The slope of the truth on the logits, and the intercept with that slope held at 1. NaN where the classes are separated, and no fit is best. */
export function recalibrationOf(rows: EncodedRows, logits: boolean): { slope: number; intercept: number } {
  const limit = Math.log((1 - CLIP) / CLIP);
  const scores = rows.scores as FloatArray;
  const x = new Float64Array(scores.length);
  for (let row = 0; row < x.length; row++) {
    const probability = Math.min(1, Math.max(0, scores[row]));
    x[row] = Math.min(limit, Math.max(-limit, logits ? scores[row] : Math.log(probability / (1 - probability))));
  }
  const [intercept] = fit(x, rows, [0, 1], false);
  const [, slope] = fit(x, rows, [intercept || 0, 1], true);
  return { slope, intercept };
}

type Line = [intercept: number, slope: number];

/** Newton's method on the log-likelihood. A step that makes it worse is halved. */
function fit(x: Float64Array, rows: EncodedRows, start: Line, fitsSlope: boolean): Line {
  let [line, sums] = [start, sumsAt(x, rows, start)];
  for (let round = 0, length = 1; round < MOST_STEPS; round++) {
    const { loss, residual, residualX, spread, spreadX, spreadXX } = sums;
    const slopeStep = fitsSlope ? (residualX * spread - residual * spreadX) / (spreadXX * spread - spreadX ** 2) : 0;
    const step = [(residual - spreadX * slopeStep) / spread, slopeStep];
    if (!step.every(Number.isFinite)) break;
    const next: Line = [line[0] + length * step[0], line[1] + length * step[1]];
    if (Math.hypot(...step) < 1e-7) return next;
    const found = sumsAt(x, rows, next);
    if (found.loss <= loss * (1 + 1e-12)) [line, sums, length] = [next, found, 1];
    else length /= 2;
  }
  return [Number.NaN, Number.NaN];
}

function sumsAt(x: Float64Array, { truth, weights }: EncodedRows, [intercept, slope]: Line) {
  let [loss, residual, residualX, spread, spreadX, spreadXX] = [0, 0, 0, 0, 0, 0];
  for (let row = 0; row < x.length; row++) {
    const weight = weights ? weights[row] : 1;
    const isPositive = (truth as Uint8Array)[row];
    const logit = intercept + slope * x[row];
    const small = Math.exp(-Math.abs(logit));
    const probability = (logit < 0 ? small : 1) / (1 + small);
    const variance = (weight * small) / (1 + small) ** 2;
    loss += weight * (Math.log1p(small) + Math.max(0, logit) - isPositive * logit);
    residual += weight * (isPositive - probability);
    residualX += weight * (isPositive - probability) * x[row];
    spread += variance;
    spreadX += variance * x[row];
    spreadXX += variance * x[row] * x[row];
  }
  return { loss, residual, residualX, spread, spreadX, spreadXX };
}
