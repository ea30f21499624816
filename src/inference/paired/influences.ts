// A paired test of any metric, from the differences in each row's influence. It serves where rows come in clusters, and
// for metrics that have no test of their own.

import type { Metric } from '../../metrics/metric.js';
import type { Clustering } from '../clusters/clustering.js';
import { normalFromStudent, normalTails, studentFromNormal } from '../distributions.js';
import type { Settings } from '../settings.js';
import { around } from '../settings.js';
import type { ComparedModel } from './compared-model.js';
import type { Tested } from './tests.js';
import { alike, untested } from './tests.js';

export function testInfluences(
  metric: Metric,
  [first, second]: readonly [ComparedModel, ComparedModel],
  [clustering, other]: readonly Clustering[],
  { z }: Settings,
): Tested {
  const [ours, theirs] = [first.influences(metric), second.influences(metric)];
  if (!ours || !theirs) return untested('influence');
  const value = (metric.of(first.evidence) as number) - (metric.of(second.evidence) as number);
  const spread = clustering.spreadOfDifference(ours, theirs, other);
  if (value === 0 && spread.variance === 0) return alike('influence');
  if (!clustering.isEnough(spread) || !(spread.variance > 1e-28)) return untested('influence');
  const error = Math.sqrt(spread.variance);
  const pValue = normalTails(normalFromStudent(Math.abs(value) / error, spread.freedom));
  return { interval: around(value, studentFromNormal(z, spread.freedom) * error), pValue, test: 'influence' };
}
