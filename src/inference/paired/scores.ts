// Two models' scores are compared row by row. The variance of a paired bootstrap has a closed form here, exact for a
// mean and to first order for an area, so nothing is drawn.

import type { EncodedRows } from '../../dataset/encoded-rows.js';
import { sliceRows } from '../../dataset/encoded-rows.js';
import { addLossGaps, addMoments, MAX_GAP_ROWS, sumSquaredGaps } from '../../engine/rank.js';
import type { BinaryRows } from '../../engine/types.js';
import type { AreaName, Metric } from '../../metrics/metric.js';
import { MOMENT_PLACES, momentsAt } from '../../tally/moments.js';
import { eachLosses, SQUARE, WEIGHT } from '../../tally/probabilities.js';
import { type AreaErrors, estimateArea } from '../area-errors.js';
import { massesOf, variancesOfRows } from '../influence.js';
import { errorsFor } from '../intervals/intervals.js';
import { estimateMean, LEAST_ROWS } from '../means.js';
import type { Settings } from '../settings.js';
import { type ComparedModel, hasSamplingWeights } from './compared-model.js';
import { alike, type Tested, testEstimate, untested } from './tests.js';

type Pair = readonly [ComparedModel, ComparedModel];

/** `metrics` are the areas of one ranking, or their macro averages. */
export function testAreas(metrics: readonly Metric[], pair: Pair, settings: Settings): Tested[] {
  const [first, second] = pair;
  const [ours, theirs] = pair.map(({ errors }) => errorsFor(metrics[0], errors) as Required<AreaErrors>);
  const { rows, columns, codebook } = first.dataset;
  const weights = columns.weights?.values;
  const sources = [ours.sortedInfluences, theirs.sortedInfluences];
  const variances =
    sources.every(Boolean) && rows <= MAX_GAP_ROWS
      ? sumSquaredGaps(codebook.engine, rows, sources, weights, settings.frequencyWeights ? 1 : 2)
      : variancesOfRows(ours.influences, massesOf({ weights }, settings), theirs.influences);
  return metrics.map((metric) => {
    const isAuc = metric.interval === 'rocAuc';
    const value = (metric.of(first.evidence) as number) - (metric.of(second.evidence) as number);
    const test = isAuc && !hasSamplingWeights(first) ? 'delong' : 'influence';
    if (value === 0 && variances[+!isAuc] === 0) return alike(test);
    const estimate = estimateArea(metric.interval as AreaName, value, ours, variances);
    return estimate ? testEstimate(estimate, test, settings) : untested(test);
  });
}

/** Rows whose losses are held at once. */
const SLICE = 2 ** 14;

/** The moments of the differences in log loss, then of those in squared error. */
function momentsOfGaps(pair: Pair): Float64Array {
  const { engine, options, task, whole } = pair[0].ordered;
  const { length, weights } = whole.rows as EncodedRows;
  const sums = new Float64Array(2 * MOMENT_PLACES);
  if (task.kind === 'binary' && !options.logits) {
    addLossGaps(
      engine,
      sums,
      pair.map(({ ordered }) => ordered.whole.rows as BinaryRows),
      weights,
    );
    return sums;
  }
  const [logLosses, squaredErrors] = [0, 1].map(() => new Float64Array(Math.min(SLICE, length)));
  for (let start = 0; start < length; start += SLICE) {
    const end = Math.min(length, start + SLICE);
    for (const [side, { ordered }] of pair.entries()) {
      eachLosses(engine, sliceRows(ordered.whole.rows as EncodedRows, start, end), !!options.logits, (block) => {
        const join = side === 0 ? copyInto : subtractFrom;
        join(logLosses, block.start, block.logLosses, block.count);
        join(squaredErrors, block.start, block.squaredErrors, block.count);
      });
    }
    addMoments(engine, sums, 0, logLosses.subarray(0, end - start), weights?.subarray(start, end));
    addMoments(engine, sums, MOMENT_PLACES, squaredErrors.subarray(0, end - start), weights?.subarray(start, end));
  }
  return sums;
}

/** `metrics` are among log loss and the Brier score. */
export function testLosses(metrics: readonly Metric[], pair: Pair, settings: Settings): Tested[] {
  const sums = momentsOfGaps(pair);
  const totals = pair[0].evidence.losses?.sums as Float64Array;
  return metrics.map(({ name }) => {
    const moments = momentsAt(sums, name === 'logLoss' ? 0 : MOMENT_PLACES, totals[WEIGHT], totals[SQUARE]);
    const estimate = estimateMean(moments, settings);
    return testEstimate(estimate, 'influence', settings, estimate.rows >= LEAST_ROWS);
  });
}

function copyInto(target: Float64Array, start: number, values: Float64Array, count: number): void {
  target.set(values.subarray(0, count), start);
}

function subtractFrom(target: Float64Array, start: number, values: Float64Array, count: number): void {
  for (let at = 0; at < count; at++) target[start + at] -= values[at];
}
