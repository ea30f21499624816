// How far apart the groups are on each metric.

import { widestGapInterval } from '../inference/intervals/widest-gap.js';
import type { Settings } from '../inference/settings.js';
import { findMetric } from '../metrics/catalogue.js';
import type { Gap, GroupReport, Report } from './types.js';

/** A metric's value, or NaN where the report's number only stands in for a 0/0. */
export function definedValue(report: Report, name: string): number {
  return report.undefinedMetrics?.includes(name) ? Number.NaN : report.metrics[name];
}

/** The gap in `selectionRate` is demographic parity's; those in `recall` and `fpr` make up equalised odds. */
export function gapsBetween(groups: readonly GroupReport[], settings: Settings | undefined): Record<string, Gap> {
  const gaps: Record<string, Gap> = {};
  for (const name of Object.keys(groups[0].metrics)) {
    const defined = groups.filter((group) => !Number.isNaN(definedValue(group, name)));
    if (defined.length === 0) continue;
    const lowest = defined.reduce((best, group) => (group.metrics[name] < best.metrics[name] ? group : best));
    const highest = defined.reduce((best, group) => (group.metrics[name] > best.metrics[name] ? group : best));
    const [least, greatest] = [lowest.metrics[name], highest.metrics[name]];
    const ratio = least >= 0 ? least / greatest : Number.NaN;
    gaps[name] = { difference: greatest - least, ratio, lowest: lowest.group, highest: highest.group };
    if (!settings || defined.length < 2 || !defined.every(({ intervals }) => intervals?.[name])) continue;
    const estimates = defined.map(({ metrics, intervals = {} }) => ({
      value: metrics[name],
      interval: intervals[name],
    }));
    gaps[name].interval = widestGapInterval(estimates, findMetric(name).range, settings);
  }
  return gaps;
}
