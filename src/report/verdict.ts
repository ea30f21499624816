// Which of the compared models is best, and whether the rows show it.

import { isTestable } from '../inference/paired/choose.js';
import { findMetric, prominentIn } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import { definedValue } from './gaps.js';
import type { Comparison, Difference, Report, Verdict } from './types.js';
import { byValue } from './weakness.js';

/** 1 if more is better, and -1 if less is. */
export const directionOf = (metric: string): number => (findMetric(metric).better === 'lower' ? -1 : 1);

/** The metric that the caller's goal, costs or beta point to, if every report has it. */
export function metricOfGoal(reports: readonly Report[]): Metric | undefined {
  const goal = reports.find((report) => report.goal)?.goal;
  return [goal && (goal.maximize ?? 'cost'), 'cost', 'fBeta', 'macroFBeta']
    .flatMap((name) => (name && reports.every(({ metrics }) => name in metrics) ? [findMetric(name)] : []))
    .find(isTestable);
}

/** The first of the catalogue's choices that most pairs were tested on. */
export function usualMetric(differences: readonly Difference[]): string | undefined {
  const pairs = (name: string): number =>
    differences.reduce((sum, row) => sum + (row.metric !== name ? 0 : Number.isNaN(row.pValue) ? 0.5 : 1), 0);
  const names = prominentIn('verdict').map(({ name }) => name);
  return names.filter((name) => pairs(name) > 0).sort((a, b) => pairs(b) - pairs(a))[0];
}

type Compared = Pick<Comparison, 'models' | 'differences' | 'level'>;

/** The models' names, best first. */
export function rankedBy({ models }: Compared, metric: string | null): string[] {
  const names = Object.keys(models);
  if (!metric) return names;
  const badness = (name: string): number => -directionOf(metric) * definedValue(models[name], metric);
  return names.sort((a, b) => byValue(badness(a), badness(b)));
}

export const rankedModels = (comparison: Comparison): string[] => rankedBy(comparison, comparison.verdict.metric);

/** The differences of `model` from every other, each as `model` less the other. */
export function differencesFrom({ differences }: Compared, model: string): Difference[] {
  return differences.flatMap((row): Difference[] => {
    if (row.b !== model) return row.a === model ? [row] : [];
    const [low, high] = row.interval;
    return [{ ...row, a: row.b, b: row.a, difference: 0 - row.difference, interval: [0 - high, 0 - low] }];
  });
}

export const isClear = ({ adjustedPValue }: Difference, { level }: Compared): boolean => adjustedPValue < 1 - level;

/** The best model wins if its lead over every other is clear. */
export function verdictOn(compared: Compared, metric: string | null): Verdict {
  const [best, ...others] = rankedBy(compared, metric);
  const clear = differencesFrom(compared, best).filter((row) => row.metric === metric && isClear(row, compared));
  return { metric, winner: clear.length === others.length ? best : null };
}
