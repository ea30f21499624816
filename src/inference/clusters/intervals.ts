// Intervals for clustered rows. Each is the interval that independent rows would have, with its corrections for small
// and skewed samples, stretched by the design effect: the ratio of the two variances.

import type { Metric } from '../../metrics/metric.js';
import { influencesOf } from '../by-row/influences.js';
import type { RowSample } from '../by-row/sample.js';
import { studentFromNormal } from '../distributions.js';
import type { Intervals } from '../intervals/intervals.js';
import { intervalsOf } from '../intervals/intervals.js';
import type { Interval, Settings } from '../settings.js';
import type { Clustering } from './clustering.js';

/** With more, the misses that skew adds on one side are made up for on the other, and its correction fades. */
const FEW_CLUSTERS = 30;

export function clusteredIntervals(sample: RowSample, clustering: Clustering, settings: Settings): Intervals {
  const influences = influencesOf(sample);
  return intervalsOf(sample, settings, (interval, value, metric) => {
    const rows = influences(metric);
    if (!rows) return 'many-classes';
    const spread = clustering.spreadOf(rows);
    if (!clustering.isEnough(spread)) return 'few-clusters';
    // Rows that are all right, or all wrong, do not show how alike a cluster's are. They are taken to be all alike.
    const design = spread.independent > 0 ? spread.variance / spread.independent : clustering.greatestEffect;
    // Scores have long tails, which few clusters tend to miss. The correction is made twice, as the jackknife makes it.
    const effect = metric.interval === 'counts' ? design : design * (1 + 1 / spread.freedom);
    const t = studentFromNormal(settings.z, spread.freedom);
    // Cornish and Fisher's term for a skewed mean. It lengthens the side of the long tail, and never shortens the other.
    const lean = (Math.min(1, FEW_CLUSTERS / clustering.count) * (spread.skewness * (2 * t * t + 1))) / 6;
    return interval.map((end, isUpper) => {
      const reach = t + Math.max(0, isUpper ? lean : -lean);
      return stretched(end, value, (Math.sqrt(effect) * reach) / settings.z, metric.range);
    }) as Interval;
  });
}

/** An end `factor` times as far from the estimate, on a scale that has no bounds: logits, or logarithms where only one side has one. */
function stretched(end: number, value: number, factor: number, [least, greatest]: Metric['range']): number {
  // From a bound, as in the rule of three, the reach goes with the variance and not with its root.
  if (value === least || value === greatest) return value + factor * factor * (end - value);
  if (end <= least || end >= greatest || least === -Infinity) return value + factor * (end - value);
  const odds = (point: number): number => (point - least) / (greatest === Infinity ? 1 : greatest - point);
  const far = odds(value) * (odds(end) / odds(value)) ** factor;
  return greatest === Infinity ? least + far : greatest - (greatest - least) / (1 + far);
}
