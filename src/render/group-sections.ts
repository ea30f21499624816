// A report's groups and folds, as blocks.

import {
  formatOf,
  plural,
  showAmount,
  showGroup,
  showGroupColumns,
  showInterval,
  showMetric,
  showThreshold,
} from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import { mainMetrics } from '../report/main-metrics.js';
import type { Report } from '../report/types.js';
import { groupMetrics, isSmallGroup, listedGroups, positiveRows } from '../report/weakness.js';
import type { Block } from './blocks.js';
import { heading, paragraph } from './blocks.js';

export const MAX_GROUP_ROWS = 20;

export function groupSection(report: Report, mostRows = MAX_GROUP_ROWS): Block[] {
  const { groups, intervals } = report;
  if (!groups) return [];
  const names = groupMetrics(report);
  const hasPositives = positiveRows(report) !== undefined;
  const { groups: listed, title } = listedGroups(report, mostRows);
  const rows = listed.map((group) => [
    showGroup(group.group),
    showAmount(group.samples) + (isSmallGroup(group) ? ' (few)' : ''),
    ...(hasPositives ? [showAmount(positiveRows(group) as number)] : []),
    ...names.flatMap((name, index) => [
      showMetric(definedValue(group, name)),
      ...(intervals && index === 0 ? [showInterval(group.intervals?.[name])] : []),
    ]),
  ]);
  const header = [
    showGroupColumns(groups[0].group),
    'rows',
    ...(hasPositives ? ['positives'] : []),
    ...names.flatMap((name, index) => (intervals && index === 0 ? [name, 'interval'] : [name])),
  ];
  return [heading(title), { kind: 'table', header, rows }, ...(groups.length > 1 ? gapSection(report, names) : [])];
}

function gapSection({ gaps = {}, intervals, notes }: Report, names: readonly string[]): Block[] {
  const rows = names
    .filter((name) => name in gaps)
    .map((name) => {
      const { difference, ratio, interval, lowest, highest } = gaps[name];
      const sizes = [showMetric(difference), ...(intervals ? [showInterval(interval)] : []), showMetric(ratio)];
      return [name, ...sizes, showGroup(lowest), showGroup(highest)];
    });
  const header = ['metric', 'gap', ...(intervals ? ['interval'] : []), 'ratio', 'lowest', 'highest'];
  const textColumns = [header.length - 2, header.length - 1];
  const blocks: Block[] = [heading('Gaps between groups'), { kind: 'table', header, rows, textColumns }];
  if (!(gaps.selectionRate && gaps.recall && gaps.fpr) || notes.some(({ code }) => code === 'groups-are-folds'))
    return blocks;
  const [parity, odds] = [gaps.selectionRate.difference, Math.max(gaps.recall.difference, gaps.fpr.difference)];
  return [
    ...blocks,
    paragraph(`Demographic parity difference ${showMetric(parity)}; equalised odds difference ${showMetric(odds)}.`),
  ];
}

export function foldSection(report: Report): Block[] {
  const { folds } = report;
  if (!folds) return [];
  const rows = mainMetrics(report)
    .filter((name) => name in folds.metrics)
    .map((name) => {
      const { mean, sd, values } = folds.metrics[name];
      const defined = values.filter((value) => !Number.isNaN(value));
      return [name, ...[mean, sd, Math.min(...defined), Math.max(...defined)].map(formatOf(name))];
    });
  const blocks: Block[] = [
    heading(`Across ${plural(folds.count, 'fold')}`),
    { kind: 'table', header: ['metric', 'mean', 'SD', 'lowest', 'highest'], rows },
  ];
  const thresholds = folds.thresholds?.filter((threshold) => typeof threshold === 'number') ?? [];
  if (thresholds.length === 0) return blocks;
  const [lowest, highest] = [Math.min(...thresholds), Math.max(...thresholds)].map(showThreshold);
  return [
    ...blocks,
    paragraph(`Each fold was judged at a threshold chosen on the others, from ${lowest} to ${highest}.`),
  ];
}
