import { prominentIn } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import type { Report } from './types.js';

/** What most readers want, in reading order. The rest is in the report's `metrics`. */
export function mainMetrics({ metrics, positive }: Report): string[] {
  const isRedundant = ({ average, needs }: Metric): boolean =>
    positive !== undefined && needs === 'labels' && !!average;
  return prominentIn('table')
    .filter((metric) => metric.name in metrics && (!isRedundant(metric) || metric.name === 'balancedAccuracy'))
    .map(({ name }) => name);
}
