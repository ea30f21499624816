// A comparison as blocks: the models ranked, a verdict, and the differences behind it.

import {
  formatOf,
  plural,
  showAmount,
  showGroup,
  showGroupColumns,
  showInterval,
  showLabel,
  showPercent,
  showPValue,
  showThreshold,
} from '../report/format.js';
import type { Comparison, Report } from '../report/types.js';
import { differencesFrom, rankedModels } from '../report/verdict.js';
import { weakestGroups } from '../report/weakness.js';
import { type Block, heading, paragraph } from './blocks.js';
import { changeSection } from './diagnosis-sections.js';
import { MAX_GROUP_ROWS } from './group-sections.js';
import { headline, noteSection } from './sections.js';
import { showValue, verdictInWords } from './verdict.js';

const TEST_NAMES = { mcnemar: 'McNemar', delong: 'DeLong', bootstrap: 'bootstrap', influence: 'influence' };

export function rankingSection(comparison: Comparison): Block[] {
  const deciding = comparison.verdict.metric;
  // Those that hang on a threshold's trade-off have a table of their own.
  const tested = comparison.differences
    .map(({ metric }) => metric)
    .filter((name) => !atThreshold(comparison).includes(name));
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

function atThreshold({ models, goal }: Comparison): string[] {
  const reports = Object.values(models);
  if (!reports.some(({ threshold }) => typeof threshold === 'number')) return [];
  const named = [
    goal?.maximize ?? [],
    Object.keys(goal?.subjectTo ?? {}),
    'precision',
    'recall',
    'fpr',
    'fBeta',
    'cost',
  ].flat();
  return [...new Set(named)].filter((metric) => reports.some((report) => metric in report.metrics));
}

/** What each model does at its threshold, where there is a positive class. */
export function thresholdSection(comparison: Comparison): Block[] {
  const { models } = comparison;
  const metrics = atThreshold(comparison);
  const rows = rankedModels(comparison).map((name) => {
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
  const { metric } = comparison.verdict;
  const names = rankedModels(comparison);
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

/** The deciding metric's mean and SD across folds. */
export function modelsByFoldSection(comparison: Comparison): Block[] {
  const { metric } = comparison.verdict;
  const { folds } = Object.values(comparison.models)[0];
  if (!metric || !folds) return [];
  const rows = rankedModels(comparison).map((name) => {
    const { mean = Number.NaN, sd = Number.NaN } = comparison.models[name].folds?.metrics[metric] ?? {};
    return [showLabel(name), ...[mean, sd].map(formatOf(metric))];
  });
  return [
    heading(`${metric} across ${plural(folds.count, 'fold')}`),
    { kind: 'table', header: ['model', 'mean', 'SD'], rows },
  ];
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
      formatOf(metric)(difference),
      Number.isNaN(interval[0]) ? '' : interval.map(formatOf(metric)).join(' to '),
      showPValue(adjustedPValue),
      TEST_NAMES[test],
    ]);
  const p = others.length > 1 ? 'p (Holm)' : 'p';
  const header = ['other', 'metric', 'difference', `${showPercent(comparison.level)} interval`, p, 'test'];
  return [heading(`${showLabel(best)} minus the other`), { kind: 'table', header, rows, textColumns: [1, 5] }];
}

/** What the best model fixes and breaks, against each other one. */
export function changesSection(comparison: Comparison): Block[] {
  const [best] = rankedModels(comparison);
  return comparison.changes.filter(({ a, b }) => a === best || b === best).flatMap((change) => changeSection(change));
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
    ...changesSection(comparison),
    ...modelsByFoldSection(comparison),
    ...modelsByGroupSection(comparison),
    heading('Verdict'),
    paragraph(verdictInWords(comparison)),
    ...noteSection(comparison),
  ];
}
