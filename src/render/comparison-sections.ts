// A comparison as blocks: the models ranked, a verdict, and the differences behind it.

import {
  plural,
  showAmount,
  showGroup,
  showGroupColumns,
  showLabel,
  showMetric,
  showPercent,
  showPValue,
  showThreshold,
} from '../report/format.js';
import type { Comparison, Report } from '../report/types.js';
import { type Block, heading, paragraph } from './blocks.js';
import { headline, MAX_GROUP_ROWS, noteSection, showInterval, weakestGroups } from './sections.js';
import { decidingMetric, differencesFrom, rankedModels, showValue, tunedMetric, verdict } from './verdict.js';

const TEST_NAMES = { mcnemar: 'McNemar', delong: 'DeLong', bootstrap: 'bootstrap' };

export function rankingSection(comparison: Comparison): Block[] {
  const deciding = decidingMetric(comparison);
  const tested = comparison.differences.map(({ metric }) => metric);
  const metrics = [...new Set(deciding ? [deciding, ...tested] : tested)];
  const withInterval = !!deciding && Object.values(comparison.models).some(({ intervals }) => intervals);
  const rows = rankedModels(comparison).map((name) => {
    const report = comparison.models[name];
    const values = metrics.map((metric) => showValue(report, metric));
    if (withInterval) values.splice(1, 0, showInterval(report.intervals?.[metrics[0]]));
    return [showLabel(name), ...values];
  });
  const header = ['model', ...(withInterval ? metrics.toSpliced(1, 0, 'interval') : metrics)];
  return [heading(deciding ? `Models, best ${deciding} first` : 'Models'), { kind: 'table', header, rows }];
}

/** What each model does at its threshold, where there is a positive class. */
export function thresholdSection(comparison: Comparison): Block[] {
  const { models, goal } = comparison;
  const tuned = tunedMetric(comparison);
  const reports = Object.values(models);
  if (!reports.some(({ threshold }) => typeof threshold === 'number')) return [];
  const named = [tuned ?? [], Object.keys(goal?.subjectTo ?? {}), 'precision', 'recall', 'fpr', 'fBeta', 'cost'].flat();
  const metrics = [...new Set(named)].filter((metric) => reports.some((report) => metric in report.metrics));
  const rows = rankedModels(comparison, tuned).map((name) => {
    const { threshold } = models[name];
    const values = metrics.map((metric) => showValue(models[name], metric));
    return [showLabel(name), typeof threshold === 'number' ? showThreshold(threshold) : '', ...values];
  });
  return metrics.length > 0
    ? [heading('At the threshold'), { kind: 'table', header: ['model', 'threshold', ...metrics], rows }]
    : [];
}

/** The deciding metric in each group, the best model's weakest first. Every model has the same groups, in the same order. */
export function modelsByGroupSection(comparison: Comparison): Block[] {
  const metric = tunedMetric(comparison) ?? decidingMetric(comparison);
  const names = rankedModels(comparison, metric);
  const best = comparison.models[names[0]];
  const { groups } = best;
  if (!metric || !groups) return [];
  const rows = weakestGroups(best, metric)
    .slice(0, MAX_GROUP_ROWS)
    .map((group) => {
      const own = names.map((name) => comparison.models[name].groups?.[groups.indexOf(group)] as Report);
      return [showGroup(group.group), showAmount(group.samples), ...own.map((report) => showValue(report, metric))];
    });
  const title =
    groups.length > rows.length
      ? `${metric} in the ${rows.length} weakest of ${plural(groups.length, 'group')}`
      : `${metric} by group`;
  const header = [showGroupColumns(groups[0].group), 'rows', ...names.map(showLabel)];
  return [heading(title), { kind: 'table', header, rows }];
}

/** The best model against each other one. The other pairs are in the comparison's `differences`. */
export function differenceSection(comparison: Comparison): Block[] {
  const [best, ...others] = rankedModels(comparison);
  const all = differencesFrom(comparison, best);
  if (all.length === 0) return [];
  const rows = others
    .flatMap((name) => all.filter(({ b }) => b === name))
    .map(({ b, metric, difference, interval, adjustedPValue, test }) => [
      showLabel(b),
      metric,
      showMetric(difference),
      Number.isNaN(interval[0]) ? '' : showInterval(interval),
      showPValue(adjustedPValue),
      TEST_NAMES[test],
    ]);
  const p = others.length > 1 ? 'p (Holm)' : 'p';
  const header = ['other', 'metric', 'difference', `${showPercent(comparison.level)} interval`, p, 'test'];
  return [heading(`${showLabel(best)} minus the other`), { kind: 'table', header, rows, textColumns: [1, 5] }];
}

export function comparisonBlocks(comparison: Comparison): Block[] {
  const reports = Object.values(comparison.models);
  const thresholds = new Set(reports.flatMap(({ threshold }) => threshold ?? []));
  const [threshold] = thresholds.size === 1 ? thresholds : [];
  return [
    paragraph(`${plural(reports.length, 'model')} on ${headline({ ...reports[0], threshold })}`),
    ...rankingSection(comparison),
    ...thresholdSection(comparison),
    ...differenceSection(comparison),
    ...modelsByGroupSection(comparison),
    heading('Verdict'),
    paragraph(verdict(comparison)),
    ...noteSection(comparison),
  ];
}
