// Every interval of one report. The catalogue says which method each metric takes.

import type { ClassAverage } from '../../metrics/averages.js';
import { allMetrics } from '../../metrics/catalogue.js';
import type { Evidence, Metric } from '../../metrics/metric.js';
import type { Cells } from '../../tally/cells.js';
import type { Moments } from '../../tally/moments.js';
import { type AreaErrors, areaInterval } from '../area-errors.js';
import { meanInterval } from '../means.js';
import type { Interval, Omission, Settings } from '../settings.js';
import { topKTable } from '../tables.js';
import { labelIntervals } from './label-intervals.js';
import { proportionsOf } from './proportions.js';

/** Of the one ranking that binary metrics describe, and of averages over several. */
export type RankingErrors = Partial<Record<'binary' | 'pairwise' | ClassAverage, AreaErrors>>;

export interface Sample {
  evidence: Evidence;
  /** The cells behind `evidence.counts`. */
  cells?: Cells;
  /** A class index, or -1. */
  positive: number;
  errors: RankingErrors;
}

export interface Intervals {
  intervals: Record<string, Interval>;
  /** The names of the metrics that are left without one, by reason. */
  omitted: Map<Omission, string[]>;
}

/** Makes an interval allow for what its method takes for granted. */
type Adjustment = (interval: Interval, value: number, metric: Metric) => Interval | Omission;

export function intervalsOf(sample: Sample, settings: Settings, adjust?: Adjustment): Intervals {
  const { evidence, cells, positive } = sample;
  const values = new Map<Metric, number>();
  for (const metric of allMetrics().values()) {
    const value = metric.interval === 'none' ? undefined : metric.of(evidence);
    if (value !== undefined && !Number.isNaN(value)) values.set(metric, value);
  }
  const counted = [...values.keys()].filter(({ interval }) => interval === 'counts');
  const ofCounts = cells && labelIntervals(counted, evidence, cells, positive, settings);

  const result: Intervals = { intervals: {}, omitted: new Map() };
  for (const [metric, value] of values) {
    const plain = settled(ofCounts?.get(metric) ?? scoreInterval(metric, value, sample, settings), value, metric);
    const found = adjust && typeof plain !== 'string' ? settled(adjust(plain, value, metric), value, metric) : plain;
    if (typeof found === 'string') result.omitted.set(found, [...(result.omitted.get(found) ?? []), metric.name]);
    else result.intervals[metric.name] = found;
  }
  return result;
}

function scoreInterval(metric: Metric, value: number, sample: Sample, settings: Settings): Interval | Omission {
  const { evidence, errors } = sample;
  switch (metric.interval) {
    case 'mean':
      return meanInterval(metric.moments?.(evidence) as Moments, metric.range[1], settings);
    case 'topK':
      return proportionsOf(topKTable(evidence, evidence.topK as Float64Array, settings), settings.z)(metric, evidence);
    case 'rocAuc':
    case 'averagePrecision': {
      const own = errorsFor(metric, errors);
      if (!own) return 'rows-not-kept';
      return areaInterval(metric.interval, value, own, settings);
    }
    default:
      return 'biased';
  }
}

export const errorsFor = ({ name, average }: Metric, errors: RankingErrors): AreaErrors | undefined =>
  errors[name === 'pairwiseRocAuc' ? 'pairwise' : (average ?? 'binary')];

/** An interval holds its estimate and stays within the metric's range. */
function settled(found: Interval | Omission, value: number, { range }: Metric): Interval | Omission {
  if (typeof found === 'string') return found;
  const [low, high] = found;
  if (!(high - low > 1e-13 * Math.abs(value))) return 'zero-width';
  return [Math.max(range[0], Math.min(low, value)), Math.min(range[1], Math.max(high, value))];
}
