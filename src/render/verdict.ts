// A comparison's verdict, in sentences.

import { formatOf, showLabel, showPercent, showPValue } from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import type { Comparison, Difference, Report } from '../report/types.js';
import { differencesFrom, directionOf, isClear, rankedModels } from '../report/verdict.js';

export const showValue = (report: Report, metric: string): string =>
  metric in report.metrics ? formatOf(metric)(definedValue(report, metric)) : '';

/** Which model wins and by how much, or that the data cannot tell. */
export function verdictInWords(comparison: Comparison): string {
  const { metric } = comparison.verdict;
  if (!metric) return 'The models have no metric in common, so they cannot be ranked.';
  const [best, ...others] = rankedModels(comparison);
  const all = differencesFrom(comparison, best);
  const leads = others.flatMap((name) => all.filter((row) => row.b === name && row.metric === metric));
  if (leads.length === 0) return `${showLabel(best)} is first on ${metric}, but could not be tested against another.`;
  const names = (rows: Difference[]): string => rows.map(({ b }) => showLabel(b)).join(', ');
  const p = others.length > 1 ? 'Holm-adjusted p' : 'p';
  const format = formatOf(metric);
  // A lead is given as a gain, also where lower is better.
  const gain = (difference: number): string => format(directionOf(metric) * difference + 0);
  const margin = ({ difference, interval, adjustedPValue }: Difference): string => {
    if (Number.isNaN(adjustedPValue)) return `${gain(difference)}, on too few rows for a test`;
    const ends = (directionOf(metric) > 0 ? interval : interval.toReversed()).map(gain).join(' to ');
    const scope = others.length > 1 ? 'for this pair alone ' : '';
    return `${gain(difference)} (${showPercent(comparison.level)} interval ${scope}${ends}, ${p} ${showPValue(adjustedPValue, '= ')})`;
  };

  const [beaten, close] = [
    leads.filter((row) => isClear(row, comparison)),
    leads.filter((row) => !isClear(row, comparison)),
  ];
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
  const clear = all.filter((row) => row.b === rival && row.metric !== metric && isClear(row, comparison));
  for (const [name, sign] of close.length > 0
    ? ([
        [best, 1],
        [rival, -1],
      ] as const)
    : ([[rival, -1]] as const)) {
    const won = clear.filter((row) => sign * directionOf(row.metric) * row.difference > 0).map((row) => row.metric);
    if (won.length > 0) sentences.push(`On ${won.join(', ')}, ${showLabel(name)} is the better of the two.`);
  }
  if (Object.values(comparison.models).some(({ goal, folds }) => goal && !folds))
    sentences.push('Thresholds were chosen on these rows.');
  return sentences.join(' ');
}
