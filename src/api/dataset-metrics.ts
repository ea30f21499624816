// Some metrics of a selection, from only the evidence that they read.

import { encodeRows } from '../dataset/encode-rows.js';
import type { Chosen } from '../diagnosis/held-rows.js';
import { type Mask, maskOf } from '../diagnosis/mask.js';
import { AciertoError } from '../errors/error.js';
import { showList } from '../errors/show.js';
import { shown } from '../metrics/catalogue.js';
import type { Evidence, Metric } from '../metrics/metric.js';
import { hasLabels, measure, sumsOf } from '../report/evidence.js';
import { analyseScores, type Rankings } from '../report/score-analysis.js';
import type { Report } from '../report/types.js';
import { makeCells } from '../tally/cells.js';
import type { Part } from '../tally/ordered-tally.js';
import type { DatasetView } from './dataset-view.js';

const readsSums = ({ needs, interval }: Metric): boolean => needs === 'probabilities' || interval === 'topK';

const readsRanking = ({ needs, interval }: Metric): boolean =>
  needs === 'binary scores' || interval === 'rocAuc' || interval === 'averagePrecision';

export function metricsOn(view: DatasetView, metrics: readonly Metric[], chosen?: Chosen): Record<string, number> {
  const { rows, codebook, task } = view.model.dataset;
  const mask = chosen?.counted ?? maskOf(codebook.engine, new Uint8Array(rows).fill(1));
  const isEmpty = mask.selection.count === 0;
  // Plain AUC needs only the marks of the sorted rows, and no threshold table.
  const order = task.weighted ? undefined : view.order;
  const isPlainAuc = ({ name }: Metric): boolean => name === 'rocAuc' && !!order;
  const others = metrics.filter((metric) => !isPlainAuc(metric));
  // Only the report on all rows judges a tuned threshold out of fold.
  const isOutOfFold = !chosen && task.folded && view.context.ordered.isTuned;
  const evidence = isEmpty || isOutOfFold || others.length === 0 ? undefined : evidenceFor(view, others, mask);

  let report: Report | undefined;
  const read = (metric: Metric): number => {
    if (order && isPlainAuc(metric)) return isEmpty ? Number.NaN : order.rocAuc(mask);
    const value = evidence && metric.of(evidence);
    if (value !== undefined) return shown(metric, value, codebook.options);
    // The report has the last word on what applies.
    report ??= view.report(chosen);
    if (metric.name in report.metrics) return report.metrics[metric.name];
    throw new AciertoError(
      'invalid-option',
      `${metric.name} does not apply to these columns and options.`,
      `Ask for one of ${showList(Object.keys(report.metrics), 100)}.`,
    );
  };
  return Object.fromEntries(metrics.map((metric) => [metric.name, read(metric)]));
}

function evidenceFor(view: DatasetView, metrics: readonly Metric[], mask: Mask): Evidence {
  const { context, order, model } = view;
  const isMultilabel = model.dataset.task.kind === 'multilabel';
  const hasScores = model.dataset.task.kind !== 'labels';
  const needsCounts = !metrics.every(readsRanking);
  const needsSums = isMultilabel || (hasScores && metrics.some(readsSums));
  const needsRanking = hasScores && metrics.some(readsRanking);
  const needsRows = needsSums || (needsRanking && !order);
  const part: Part = {
    cells: needsCounts && !isMultilabel ? view.countCells(mask) : makeCells(0),
    samples: mask.selection.count,
    skipped: 0,
    rows: needsRows ? encodeRows(model.dataset.select(mask.selection)).rows : undefined,
  };
  const rankings: Rankings =
    needsRanking && !order
      ? analyseScores(context, part)
      : { tables: [], errors: {}, areas: needsRanking ? order?.areas(mask) : undefined };
  const probabilities = (needsSums || !hasLabels(context, false)) && view.probabilities;
  return measure(context, part, rankings, needsSums ? sumsOf(context, part) : undefined, probabilities).evidence;
}
