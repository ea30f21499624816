// A row's influence on a metric is the metric's derivative by that row's weight. Summed by cluster they give a variance
// that allows for clusters, and their differences between two models give a paired test.

import { encodeRows } from '../../dataset/encode-rows.js';
import type { FloatArray } from '../../engine/arrays.js';
import { eachLabelRanks } from '../../engine/rank.js';
import type { Metric } from '../../metrics/metric.js';
import { total } from '../../tally/cells.js';
import { eachLosses } from '../../tally/probabilities.js';
import { errorsFor } from '../intervals/intervals.js';
import { labelInfluences, MOST_CLASSES } from './labels.js';
import type { RowSample } from './sample.js';

/** Row r has values[codes[r]], or with no codes values[r * stride]. They are known up to a constant. */
export interface RowValues {
  values: Float64Array;
  codes?: Int32Array;
  stride?: number;
}

/** Undefined for a metric that has none. */
export type Influences = (metric: Metric) => RowValues | undefined;

/** Each kind is worked out when it is first asked for. */
export function influencesOf(sample: RowSample): Influences {
  let ofLabels: ReturnType<typeof labelInfluences> | undefined;
  let ofMeans: Float64Array[] | undefined;
  return (metric) => {
    if (metric.interval === 'counts') {
      if (sample.classes.keys.length > MOST_CLASSES) return undefined;
      ofLabels ??= labelInfluences(sample);
      return ofLabels(metric);
    }
    if (metric.byRow) {
      ofMeans ??= termsOfMeans(sample, metric.byRow.of);
      return { values: ofMeans[metric.byRow.index] };
    }
    const isArea = metric.interval === 'rocAuc' || metric.interval === 'averagePrecision';
    const pairs = isArea ? errorsFor(metric, sample.errors)?.influences : undefined;
    return pairs && { values: pairs.subarray(+(metric.interval !== 'rocAuc')), stride: 2 };
  };
}

/** The three values that each row has, over the rows' total weight. */
function termsOfMeans({ dataset }: RowSample, kind: 'losses' | 'labelRanks'): Float64Array[] {
  const { engine, options } = dataset.codebook;
  const { weights, inTopK } = dataset.columns;
  const share = 1 / (weights ? total(weights.values) : dataset.rows);
  const terms = [0, 1, 2].map(() => new Float64Array(dataset.rows));
  if (inTopK)
    return terms.with(
      2,
      terms[2].map((_, row) => share * Number(inTopK.values[row])),
    );
  const { rows } = encodeRows(dataset);
  const keep = (start: number, blocks: readonly Float64Array[]): void => {
    for (const [index, block] of blocks.entries()) scaleInto(terms[index], start, block, share);
  };
  if (kind === 'labelRanks') {
    eachLabelRanks(engine, rows.truth as Uint8Array, rows.scores as FloatArray, rows.length, keep);
    return terms;
  }
  eachLosses(engine, rows, !!options.logits, ({ start, count, logLosses, squaredErrors, ranks }) => {
    keep(start, [logLosses.subarray(0, count), squaredErrors.subarray(0, count)]);
    for (let at = 0; options.topK && at < count; at++) terms[2][start + at] = ranks[at] < options.topK ? share : 0;
  });
  return terms;
}

function scaleInto(target: Float64Array, start: number, values: Float64Array, factor: number): void {
  for (let at = 0; at < values.length; at++) target[start + at] = values[at] * factor;
}
