import { prominentIn } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import type { Report } from './types.js';

/** Taggers are judged by whole entities. Only the accuracy is by token. */
const ENTITY_METRICS = ['microF1', 'microPrecision', 'microRecall', 'macroF1', 'weightedF1', 'accuracy'];

/** What most readers want, in reading order. The rest is in the report's `metrics`. */
export function mainMetrics({ metrics, positive, spans }: Report): string[] {
  if (spans) return ENTITY_METRICS.filter((name) => name in metrics);
  const isRedundant = ({ average, needs }: Metric): boolean =>
    positive !== undefined && needs === 'labels' && !!average;
  return prominentIn('table')
    .filter((metric) => metric.name in metrics && (!isRedundant(metric) || metric.name === 'balancedAccuracy'))
    .map(({ name }) => name);
}
