// Every metric once: its name, title, direction, range and meaning, what it needs, where it is shown, and how it is read
// from the evidence. The report, gates, tuning, gaps, intervals, tests and help all go through this list.

import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { suggestion } from '../options/suggestion.js';
import type { Options } from '../options/types.js';
import { answerMetrics } from './answer-metrics.js';
import { labelMetrics, multilabelMetrics, positiveClassMetrics } from './label-metrics.js';
import type { Metric, MetricInfo, Prominence } from './metric.js';
import * as rates from './rates.js';
import { probabilityMetrics, rankingMetrics } from './score-metrics.js';

const defineAll = () => [
  ...labelMetrics(),
  ...answerMetrics(),
  ...positiveClassMetrics(),
  ...rankingMetrics(),
  ...probabilityMetrics(),
  ...multilabelMetrics(),
];

export type NamesIn<List extends () => readonly Metric[]> = ReturnType<List>[number]['name'];
export type MetricName = NamesIn<typeof defineAll>;

let catalogue: Map<string, Metric<MetricName>> | undefined;

/** By name, in the order that reports list them. */
export function allMetrics(): ReadonlyMap<string, Metric<MetricName>> {
  catalogue ??= new Map(defineAll().map((metric) => [metric.name, metric]));
  return catalogue;
}

/** The metrics that a list picks, in its order. */
export function prominentIn(list: keyof Prominence): Metric[] {
  const placeOf = ({ prominence }: Metric): number => prominence?.[list] ?? 0;
  return [...allMetrics().values()].filter(placeOf).sort((a, b) => placeOf(a) - placeOf(b));
}

export const metricTitle = (name: string): string => allMetrics().get(name)?.title ?? name;

/** What other tools call a metric. */
const OTHER_NAMES: [RegExp, string][] = [
  [/^(ap|prauc|aucpr|auprc)$/i, 'averagePrecision'],
  [/^(auc|auroc)$/i, 'rocAuc'],
  [/^(tpr|sensitivity)$/i, 'recall'],
  [/^ppv$/i, 'precision'],
  [/^tnr$/i, 'specificity'],
];

export function findMetric(name: string): Metric<MetricName> {
  const metric = allMetrics().get(name);
  if (metric) return metric;
  const ours = OTHER_NAMES.find(([names]) => names.test(name.replace(/[\s_-]/g, '')))?.[1];
  const advice = ours ? `Did you mean ${show(ours)}?` : suggestion(name, [...allMetrics().keys()]);
  throw new AciertoError('invalid-option', `There is no metric ${show(name)}.`, advice);
}

/** For a bound that lies past all of a metric's values. */
export const percentageHint = ({ name, range }: Metric, bound: number): string =>
  bound > range[1] ? ` ${name} is at most ${range[1]}: write a share as 0.9, not as 90.` : '';

/** What a report shows for a metric's value. */
export function shown({ fallback }: Metric, value: number, options: Options): number {
  return fallback === undefined ? value : rates.filled(value, fallback === 0 ? 0 : options.zeroDivision);
}

/** Every metric's name, direction, range and meaning. */
export function listMetrics(): MetricInfo<MetricName>[] {
  return [...allMetrics().values()].map(({ name, needs, better, range, meaning }) => ({
    name,
    needs,
    better,
    range: [...range],
    meaning,
  }));
}
