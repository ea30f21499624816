// The sections of a report, as blocks. A section that has nothing to say is empty.

import { allMetrics } from '../metrics/catalogue.js';
import {
  formatOf,
  plural,
  showAmount,
  showGroup,
  showGroupColumns,
  showLabel,
  showMetric,
  showThreshold,
} from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import { isSmallGroup } from '../report/notes.js';
import type { ClassRow, GroupReport, Report } from '../report/types.js';
import { type Block, heading, paragraph } from './blocks.js';

const MAX_PRINTED_CLASSES = 12;
const MAX_CLASS_ROWS = 30;
export const MAX_GROUP_ROWS = 20;

export function headline({ task, samples, skipped, labels, positive, threshold }: Report): string {
  const parts = [
    plural(samples, 'row') + (skipped ? ` (${showAmount(skipped)} left out)` : ''),
    task === 'multilabel' ? plural(labels.length, 'label') : plural(labels.length, 'class', 'classes'),
    positive !== undefined && `positive class ${showLabel(positive)}`,
    typeof threshold === 'number' && `flagged at score >= ${showThreshold(threshold)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function matrixSection({ labels, matrix, confusions }: Report): Block[] {
  if (matrix && labels.length <= MAX_PRINTED_CLASSES) {
    const rows = matrix.map((counts, index) => [showLabel(labels[index]), ...counts.map(showAmount)]);
    return [
      heading('Confusion matrix'),
      { kind: 'table', header: ['truth \\ predicted', ...labels.map(showLabel)], rows },
    ];
  }
  if (!confusions?.length) return [];
  const rows = confusions
    .slice(0, 10)
    .map(({ truth, predicted, count }) => [showLabel(truth), showLabel(predicted), showAmount(count)]);
  return [
    heading('Commonest mistakes'),
    { kind: 'table', header: ['truth', 'predicted', 'count'], rows, textColumns: [1] },
  ];
}

/** Lowest first, with NaN last. */
export const byValue = (a: number, b: number): number =>
  Number.isNaN(a) || Number.isNaN(b) ? +Number.isNaN(a) - +Number.isNaN(b) : a - b;

export function classSection({ classes, metrics, threshold, task }: Report, mostRows = MAX_CLASS_ROWS): Block[] {
  const counted = 'macroF1' in metrics;
  const ranked = task !== 'binary' && classes[0].rocAuc !== undefined;
  if (!counted && !ranked) return [];
  const rates = [
    ...(counted ? (['precision', 'recall', 'f1'] as const) : []),
    ...(ranked ? (['rocAuc', 'averagePrecision'] as const) : []),
  ];
  const thresholds = Array.isArray(threshold) ? threshold : undefined;

  let shown = classes.map((row, index): [ClassRow, number] => [row, index]);
  const isCut = classes.length > mostRows;
  if (isCut) {
    const weakness = (row: ClassRow): number =>
      row.support > 0 ? (counted ? row.f1 : (row.rocAuc as number)) : Number.NaN;
    shown = shown.sort(([a], [b]) => byValue(weakness(a), weakness(b)) || b.support - a.support).slice(0, mostRows);
  }
  const rows = shown.map(([row, index]) => [
    showLabel(row.label),
    ...rates.map((name) => showMetric(row[name] as number)),
    showAmount(row.support),
    ...(thresholds ? [showThreshold(thresholds[index])] : []),
  ]);
  for (const average of ['macro', 'weighted', 'micro', 'samples']) {
    const values = rates.map((name) => metrics[average + name[0].toUpperCase() + name.slice(1)]);
    if (values.some((value) => value !== undefined))
      rows.push([`${average} average`, ...values.map((value) => (value === undefined ? '' : showMetric(value)))]);
  }
  const title = isCut ? `The ${mostRows} weakest of ${plural(classes.length, 'class', 'classes')}` : 'Classes';
  return [
    heading(title),
    { kind: 'table', header: ['class', ...rates, 'support', ...(thresholds ? ['threshold'] : [])], rows },
  ];
}

/** What most readers want, in reading order. The rest is in the report's `metrics`. */
const MAIN_METRICS = [
  ...[
    'precision',
    'recall',
    'f1',
    'fBeta',
    'specificity',
    'npv',
    'cost',
    'accuracy',
    'topKAccuracy',
    'balancedAccuracy',
    'macroF1',
    'macroFBeta',
  ],
  ...[
    'mcc',
    'kappa',
    'linearKappa',
    'quadraticKappa',
    'hammingLoss',
    'rocAuc',
    'averagePrecision',
    'ks',
    'equalErrorRate',
    'macroRocAuc',
  ],
  ...[
    'pairwiseRocAuc',
    'macroAveragePrecision',
    'labelRankingAveragePrecision',
    'coverageError',
    'rankingLoss',
    'logLoss',
    'brierScore',
    'ece',
  ],
];

export const showInterval = (interval: [number, number] | undefined): string =>
  interval ? `${showMetric(interval[0])} to ${showMetric(interval[1])}` : '';

/** `also` names metrics to show beside the main ones, such as those of a gate. */
export function metricSection(report: Report, also: readonly string[] = []): Block[] {
  const { metrics, intervals, bounds, positive, undefinedMetrics } = report;
  const isRedundant = (name: string): boolean => positive !== undefined && name.startsWith('macroF');
  const names = [...new Set([...MAIN_METRICS.filter((name) => !isRedundant(name)), ...also])].filter(
    (name) => name in metrics,
  );
  const boundsOf = (name: string): [number, number] | undefined => {
    const [auc, ap] = 'rocAuc' in metrics ? ['rocAuc', 'averagePrecision'] : ['macroRocAuc', 'macroAveragePrecision'];
    return name === auc ? bounds?.rocAuc : name === ap ? bounds?.averagePrecision : undefined;
  };
  const rows = names.map((name) => [
    name,
    undefinedMetrics?.includes(name) && !Number.isNaN(metrics[name])
      ? `${showMetric(metrics[name])} (0/0)`
      : formatOf(name)(metrics[name]),
    ...(intervals ? [showInterval(intervals[name])] : []),
    ...(bounds ? [showInterval(boundsOf(name))] : []),
  ]);
  const header = ['metric', 'value', ...(intervals ? ['interval'] : []), ...(bounds ? ['exact value lies in'] : [])];
  return [heading('Metrics'), { kind: 'table', header, rows }];
}

/** The metrics that groups are listed by. The first says which are weakest. */
export function groupMetrics({ metrics }: Report): string[] {
  const names =
    'f1' in metrics
      ? ['f1', 'precision', 'recall', 'fpr', 'selectionRate', 'rocAuc']
      : ['macroF1', 'accuracy', 'rocAuc', 'averagePrecision', 'macroRocAuc', 'logLoss'];
  return names.filter((name) => name in metrics);
}

/** Weakest first. Groups too small to trust come after the others, so that they do not crowd out real failures. */
export function weakestGroups(report: Report, name = groupMetrics(report)[0]): GroupReport[] {
  const sign = allMetrics().get(name)?.better === 'lower' ? -1 : 1;
  return (report.groups ?? []).toSorted(
    (a, b) =>
      +isSmallGroup(a) - +isSmallGroup(b) || byValue(sign * definedValue(a, name), sign * definedValue(b, name)),
  );
}

export function groupSection(report: Report, mostRows = MAX_GROUP_ROWS): Block[] {
  const { groups, gaps = {}, intervals } = report;
  if (!groups) return [];
  const names = groupMetrics(report);
  const rows = weakestGroups(report)
    .slice(0, mostRows)
    .map((group) => [
      showGroup(group.group),
      showAmount(group.samples) + (isSmallGroup(group) ? ' (few)' : ''),
      ...names.flatMap((name, index) => [
        showMetric(definedValue(group, name)),
        ...(intervals && index === 0 ? [showInterval(group.intervals?.[name])] : []),
      ]),
    ]);
  const header = [
    showGroupColumns(groups[0].group),
    'rows',
    ...names.flatMap((name, index) => (intervals && index === 0 ? [name, 'interval'] : [name])),
  ];
  const title =
    groups.length > mostRows ? `The ${mostRows} weakest of ${plural(groups.length, 'group')}` : 'Groups, weakest first';
  const blocks: Block[] = [heading(title), { kind: 'table', header, rows }];
  if (groups.length === 1) return blocks;

  const gapRows = names
    .filter((name) => name in gaps)
    .map((name) => [
      name,
      showMetric(gaps[name].difference),
      showGroup(gaps[name].lowest),
      showGroup(gaps[name].highest),
    ]);
  blocks.push(heading('Gaps between groups'), {
    kind: 'table',
    header: ['metric', 'gap', 'lowest', 'highest'],
    rows: gapRows,
    textColumns: [2, 3],
  });
  if (gaps.selectionRate && gaps.recall && gaps.fpr) {
    const odds = Math.max(gaps.recall.difference, gaps.fpr.difference);
    blocks.push(
      paragraph(
        `Demographic parity difference ${showMetric(gaps.selectionRate.difference)}; equalised odds difference ${showMetric(odds)}.`,
      ),
    );
  }
  return blocks;
}

export function noteSection({ notes }: Pick<Report, 'notes'>): Block[] {
  return notes.length > 0 ? [heading('Notes'), { kind: 'list', items: notes.map(({ message }) => message) }] : [];
}

export function reportBlocks(report: Report, also?: readonly string[]): Block[] {
  return [
    paragraph(headline(report)),
    ...matrixSection(report),
    ...classSection(report),
    ...metricSection(report, also),
    ...groupSection(report),
    ...noteSection(report),
  ];
}
