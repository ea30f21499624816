// A comparison as blocks: the models ranked, a verdict, and the differences behind it.

import type { Change } from '../diagnosis/changes.js';
import { findMetric } from '../metrics/catalogue.js';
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
import type { Comparison, Difference, Report } from '../report/types.js';
import { differencesFrom, rankedModels } from '../report/verdict.js';
import { listedGroups } from '../report/weakness.js';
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
  if (metrics.length === 0) return [];
  const blocks: Block[] = [
    heading('At the threshold'),
    { kind: 'table', header: ['model', 'threshold', ...metrics], rows },
  ];
  if (Object.values(models).some(({ folds }) => folds?.thresholds))
    blocks.push(
      paragraph(
        'These thresholds are tuned on all the rows, and are the ones to deploy. The metrics judge each fold at a threshold tuned on the other folds.',
      ),
    );
  return blocks;
}

/** A part's cost is smaller than the whole's, and follows its size. */
const totalIn = (metric: string, part: string): string =>
  findMetric(metric).isAmount ? `, as each ${part}'s total` : '';

/** The deciding metric in each group, listed as the best model's report lists them. Every model has the same groups, in the same order. */
export function modelsByGroupSection(comparison: Comparison): Block[] {
  const { metric } = comparison.verdict;
  const names = rankedModels(comparison);
  const best = comparison.models[names[0]];
  const { groups } = best;
  if (!metric || !groups) return [];
  const listed = listedGroups(best, MAX_GROUP_ROWS, metric);
  const rows = listed.groups.map((group) => {
    const own = names.map((name) => comparison.models[name].groups?.[groups.indexOf(group)] as Report);
    return [showGroup(group.group), showAmount(group.samples), ...own.map((report) => showValue(report, metric))];
  });
  const title = groups.length > rows.length ? `${metric} in ${listed.title.toLowerCase()}` : `${metric} by group`;
  const header = [showGroupColumns(groups[0].group), 'rows', ...names.map(showLabel)];
  return [heading(title + totalIn(metric, 'group')), { kind: 'table', header, rows }];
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
    heading(`${metric} across ${plural(folds.count, 'fold')}${totalIn(metric, 'fold')}`),
    { kind: 'table', header: ['model', 'mean', 'SD'], rows },
  ];
}

/** Each model against the baseline. With none, the best against the second, and against the rest on the deciding metric. */
function shownDifferences(comparison: Comparison): [model: string, row: Difference][] {
  const { baseline, verdict } = comparison;
  const [best, ...others] = rankedModels(comparison);
  const decides = ({ metric }: Difference): number => +(metric === verdict.metric);
  const between = (model: string, other: string): Difference[] =>
    differencesFrom(comparison, model)
      .filter(({ b }) => b === other)
      .sort((x, y) => decides(y) - decides(x));
  const rows =
    baseline === undefined
      ? others.flatMap((name, rank) => between(best, name).filter((row) => rank === 0 || decides(row)))
      : [best, ...others].flatMap((name) => between(name, baseline));
  return rows.map((row) => [baseline === undefined ? row.b : row.a, row]);
}

/** The other pairs and metrics are in the comparison's `differences`. */
export function differenceSection(comparison: Comparison): Block[] {
  const { baseline, level } = comparison;
  const names = rankedModels(comparison);
  const rows = shownDifferences(comparison).map(([model, { metric, difference, interval, adjustedPValue, test }]) => [
    showLabel(model),
    metric,
    formatOf(metric)(difference),
    Number.isNaN(interval[0]) ? '' : interval.map(formatOf(metric)).join(' to '),
    showPValue(adjustedPValue),
    TEST_NAMES[test],
  ]);
  if (rows.length === 0) return [];
  const [title, first] =
    baseline === undefined
      ? [`${showLabel(names[0])} minus the other`, 'other']
      : [`Each model minus the baseline, ${showLabel(baseline)}`, 'model'];
  const p = names.length > 2 ? 'p (Holm)' : 'p';
  const header = [first, 'metric', 'difference', `${showPercent(level)} interval`, p, 'test'];
  return [heading(title), { kind: 'table', header, rows, textColumns: [1, 5] }];
}

const swapped = <T extends { onlyA: number; onlyB: number }>(counts: T): T => ({
  ...counts,
  onlyA: counts.onlyB,
  onlyB: counts.onlyA,
});

const reversed = (change: Change): Change => ({
  ...swapped(change),
  a: change.b,
  b: change.a,
  classes: change.classes.map(swapped),
});

/** What each model fixes and breaks from the baseline. With none, between the best two, in the order given. */
export function changesSection(comparison: Comparison): Block[] {
  const { baseline, changes } = comparison;
  const bestTwo = rankedModels(comparison).slice(0, 2);
  const shown =
    baseline === undefined
      ? changes.filter(({ a, b }) => bestTwo.includes(a) && bestTwo.includes(b))
      : changes.map((change) => (change.b === baseline ? reversed(change) : change)).filter(({ a }) => a === baseline);
  const isWeighted = shown.some(({ onlyA, onlyB }) => !Number.isInteger(onlyA) || !Number.isInteger(onlyB));
  return [...shown.flatMap(changeSection), ...(isWeighted ? [paragraph('Rows count by their weight.')] : [])];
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
