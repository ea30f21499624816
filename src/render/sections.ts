// The sections of a report, as blocks. A section that has nothing to say is empty.

import {
  formatOf,
  plural,
  showAmount,
  showInterval,
  showLabel,
  showMetric,
  showPercent,
  showThreshold,
} from '../report/format.js';
import { mainMetrics } from '../report/main-metrics.js';
import type { ClassRow, Report } from '../report/types.js';
import { byValue } from '../report/weakness.js';
import { type Block, heading, paragraph } from './blocks.js';
import { foldSection, groupSection } from './group-sections.js';

const MAX_PRINTED_CLASSES = 12;
const MAX_CLASS_ROWS = 30;

export function headline(report: Report): string {
  const { task, samples, skipped, masked, clusters, labels, positive, threshold, prevalence, beta, costs } = report;
  const parts = [
    plural(samples, report.spans ? 'token' : report.elementwise ? 'element' : 'row') +
      (skipped ? ` (${showAmount(skipped)} left out)` : ''),
    masked !== undefined && plural(masked, 'masked cell'),
    clusters !== undefined && plural(clusters, 'cluster'),
    task === 'multilabel' ? plural(labels.length, 'label') : plural(labels.length, 'class', 'classes'),
    positive !== undefined && `positive class ${showLabel(positive)}`,
    prevalence !== undefined && `weighted to a prevalence of ${showPercent(prevalence)}`,
    typeof threshold === 'number' && `flagged at score >= ${showThreshold(threshold)}`,
    beta !== undefined && `beta ${beta}`,
    costs && `costs ${showAmount(costs.fp)} a false positive and ${showAmount(costs.fn)} a false negative`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function matrixSection({ labels, matrix, confusions, classes }: Report): Block[] {
  if (matrix && labels.length <= MAX_PRINTED_CLASSES) {
    const unanswered = classes.map(({ unanswered }) => (unanswered === undefined ? [] : [unanswered]));
    const rows = matrix.map((counts, index) => [
      showLabel(labels[index]),
      ...[...counts, ...unanswered[index]].map(showAmount),
    ]);
    const header = ['truth \\ predicted', ...labels.map(showLabel), ...unanswered[0].map(() => 'no answer')];
    return [heading('Confusion matrix'), { kind: 'table', header, rows }];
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

export function classSection({ classes, metrics, threshold, task }: Report, mostRows = MAX_CLASS_ROWS): Block[] {
  const counted = 'macroF1' in metrics;
  const ranked = task !== 'binary' && classes[0].rocAuc !== undefined;
  if (!counted && !ranked) return [];
  const rates = [
    ...(counted ? (['precision', 'recall', 'f1', 'jaccard'] as const) : []),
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
    ...(row.unanswered === undefined ? [] : [showAmount(row.unanswered)]),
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
    {
      kind: 'table',
      header: [
        'class',
        ...rates,
        'support',
        ...('answerRate' in metrics ? ['unanswered'] : []),
        ...(thresholds ? ['threshold'] : []),
      ],
      rows,
    },
  ];
}

/** `also` names metrics to show beside the main ones, such as those of a gate. */
export function metricSection(report: Report, also: readonly string[] = []): Block[] {
  const { metrics, intervals, bounds, undefinedMetrics, level = 0.95 } = report;
  const names = [...new Set([...mainMetrics(report), ...also])].filter((name) => name in metrics);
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
  const header = [
    'metric',
    'value',
    ...(intervals ? [`${showPercent(level)} interval`] : []),
    ...(bounds ? ['exact value lies in'] : []),
  ];
  return [heading('Metrics'), { kind: 'table', header, rows }];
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
    ...foldSection(report),
    ...groupSection(report),
    ...noteSection(report),
  ];
}
