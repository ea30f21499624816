// Rows of one cluster are not independent, so a variance is summed over clusters and not over rows.

import type { Clusters } from '../../dataset/clusters.js';
import type { Dataset } from '../../dataset/dataset.js';
import { Clustering, type Spread } from '../../inference/clusters/clustering.js';
import { total } from '../../tally/cells.js';
import type { Losses } from './losses.js';

/** For each cluster, Σw and Σwx of some of its rows. */
export interface ClusterSums {
  weights: Float64Array;
  losses: Float64Array;
}

export const emptyClusterSums = ({ size }: Clusters): ClusterSums => ({
  weights: new Float64Array(size),
  losses: new Float64Array(size),
});

/** Leaves out the rows that are marked in `covered`. */
export function addByCluster(
  sums: ClusterSums,
  { ids }: Clusters,
  { states, byState, values, weights }: Losses,
  rows: Uint32Array,
  covered: Uint8Array,
): void {
  for (const row of rows) {
    const loss = byState[states[row]];
    if (loss === undefined || covered[row]) continue;
    const weight = weights ? weights[row] : 1;
    sums.weights[ids[row]] += weight;
    sums.losses[ids[row]] += weight * (values ? values[row] : loss);
  }
}

/**
 * The difference between a part's mean loss and the rest's, over its standard error. Residuals are taken from the mean
 * of the whole, as if there were no difference, which keeps the test to its level with few clusters: k of them cannot
 * give more than √k.
 */
export function contrastByCluster(part: ClusterSums, whole: ClusterSums): number {
  const [weight, wholeWeight] = [total(part.weights), total(whole.weights)];
  const centre = total(whole.losses) / wholeWeight;
  let [difference, variance] = [0, 0];
  for (let cluster = 0; cluster < part.weights.length; cluster++) {
    const inPart = part.losses[cluster] - centre * part.weights[cluster];
    const inRest = whole.losses[cluster] - centre * whole.weights[cluster] - inPart;
    const influence = inPart / weight - inRest / (wholeWeight - weight);
    difference += influence;
    variance += influence * influence;
  }
  return Math.max(0, difference / Math.sqrt(variance)) || 0;
}

/** Of the mean loss of a slice's rows, whose counted weight is `weight`, as a report on them would find it. */
export function spreadByCluster(slice: Dataset, losses: Losses, mean: number, weight: number): Spread {
  const { states, byState, values, frequencyWeights } = losses;
  const influences = Float64Array.from(states, (state, row) =>
    byState[state] === undefined ? 0 : ((values?.[row] ?? byState[state]) - mean) / weight,
  );
  return new Clustering(slice, frequencyWeights).spreadOf({ values: influences });
}
