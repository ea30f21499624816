// Which of the compared models is best, and how sure that is.

import { findMetric } from '../metrics/catalogue.js';
import { formatOf, showLabel, showMetric, showPercent, showPValue } from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import type { Comparison, Difference, Report } from '../report/types.js';
import { byValue, showInterval } from './sections.js';

/** The first of these that most pairs were tested on ranks the models. */
const DECIDING = ['rocAuc', 'macroRocAuc', 'f1', 'macroF1', 'accuracy', 'mcc', 'logLoss'];

/** 1 if more is better, and -1 if less is. */
const directionOf = (metric: string): number => (findMetric(metric).better === 'lower' ? -1 : 1);

export function decidingMetric({ differences }: Comparison): string | undefined {
  const pairs = (name: string): number =>
    differences.reduce((sum, row) => sum + (row.metric !== name ? 0 : Number.isNaN(row.pValue) ? 0.5 : 1), 0);
  return DECIDING.filter((name) => pairs(name) > 0).sort((a, b) => pairs(b) - pairs(a))[0];
}

/** The models' names, best first. */
export function rankedModels(comparison: Comparison, metric = decidingMetric(comparison)): string[] {
  const names = Object.keys(comparison.models);
  if (!metric) return names;
  const badness = (name: string): number => -directionOf(metric) * definedValue(comparison.models[name], metric);
  return names.sort((a, b) => byValue(badness(a), badness(b)));
}

/** The differences of `model` from every other, each as `model` less the other. */
export function differencesFrom({ differences }: Comparison, model: string): Difference[] {
  return differences.flatMap((row): Difference[] => {
    if (row.b !== model) return row.a === model ? [row] : [];
    const [low, high] = row.interval;
    return [{ ...row, a: row.b, b: row.a, difference: 0 - row.difference, interval: [0 - high, 0 - low] }];
  });
}

export const showValue = (report: Report, metric: string): string =>
  metric in report.metrics ? formatOf(metric)(definedValue(report, metric)) : '';

/** The metric that thresholds were tuned for, if every model has it. */
export function tunedMetric({ goal, models }: Comparison): string | undefined {
  const metric = goal && (goal.maximize ?? 'cost');
  return metric && Object.values(models).every(({ metrics }) => metric in metrics) ? metric : undefined;
}

export function verdict(comparison: Comparison): string {
  const metric = tunedMetric(comparison);
  if (!metric) return testedVerdict(comparison);
  const [best, next] = rankedModels(comparison, metric);
  const [ours, theirs] = [best, next].map((name) => showValue(comparison.models[name], metric));
  const standing =
    ours === theirs
      ? `${showLabel(best)} and ${showLabel(next)} are level at ${ours}`
      : `${showLabel(best)} leads with ${ours} to ${showLabel(next)}'s ${theirs}`;
  return `On the goal, ${metric}, ${standing}, at thresholds chosen on these rows. ${testedVerdict(comparison)}`;
}

/** Which model wins and by how much, or that the data cannot tell. */
function testedVerdict(comparison: Comparison): string {
  const metric = decidingMetric(comparison);
  if (!metric) return 'The models have no metric in common, so they cannot be ranked.';
  const [best, ...others] = rankedModels(comparison);
  const all = differencesFrom(comparison, best);
  const isClear = ({ adjustedPValue }: Difference): boolean => adjustedPValue < 1 - comparison.level;
  const leads = others.flatMap((name) => all.filter((row) => row.b === name && row.metric === metric));
  if (leads.length === 0) return `${showLabel(best)} is first on ${metric}, but could not be tested against another.`;
  const names = (rows: Difference[]): string => rows.map(({ b }) => showLabel(b)).join(', ');
  const p = others.length > 1 ? 'Holm-adjusted p' : 'p';
  const margin = ({ difference, interval, adjustedPValue }: Difference): string =>
    Number.isNaN(adjustedPValue)
      ? `${showMetric(difference)}, on too few rows for a test`
      : `${showMetric(difference)} (${showPercent(comparison.level)} interval ${others.length > 1 ? 'for this pair alone ' : ''}${showInterval(interval)}, ${p} ${showPValue(adjustedPValue, '= ')})`;

  const [beaten, close] = [leads.filter(isClear), leads.filter((row) => !isClear(row))];
  const sentences =
    close.length === 0
      ? [`${showLabel(best)} wins on ${metric}: it beats ${showLabel(leads[0].b)} by ${margin(leads[0])}.`]
      : [
          `The data cannot tell ${showLabel(best)} from ${names(close)} on ${metric}: its lead over ${showLabel(close[0].b)} is ${margin(close[0])}.`,
        ];
  const rest = beaten.filter((row) => close.length > 0 || row !== leads[0]);
  if (rest.length > 0) sentences.push(`It ${close.length > 0 ? 'does beat' : 'also beats'} ${names(rest)}.`);

  // Another metric may separate the two nearest models, or point the other way.
  const rival = (close[0] ?? leads[0]).b;
  const clear = all.filter((row) => row.b === rival && row.metric !== metric && isClear(row));
  for (const [name, sign] of close.length > 0
    ? ([
        [best, 1],
        [rival, -1],
      ] as const)
    : ([[rival, -1]] as const)) {
    const won = clear.filter((row) => sign * directionOf(row.metric) * row.difference > 0).map((row) => row.metric);
    if (won.length > 0) sentences.push(`On ${won.join(', ')}, ${showLabel(name)} is the better of the two.`);
  }
  return sentences.join(' ');
}
