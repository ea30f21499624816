// The report on one part of the rows: all of them, or a group.

import type { Dataset } from '../dataset/dataset.js';
import { Clustering } from '../inference/clusters/clustering.js';
import { clusteredIntervals } from '../inference/clusters/intervals.js';
import type { Intervals } from '../inference/intervals/intervals.js';
import { intervalsOf } from '../inference/intervals/intervals.js';
import type { Settings } from '../inference/settings.js';
import { tokensIn } from '../metrics/agreement.js';
import { allMetrics, shown } from '../metrics/catalogue.js';
import * as rates from '../metrics/rates.js';
import type { Cells } from '../tally/cells.js';
import { classCounts } from '../tally/class-counts.js';
import type { ReportContext } from './context.js';
import type { Measured } from './evidence.js';
import { sampleOf } from './evidence.js';
import { noteOf } from './note.js';
import { whyNoIntervals } from './notes/inference.js';
import type { ClassRow, Confusion, Report } from './types.js';

const MAX_CONFUSIONS = 20;

/** A part's report, apart from its groups and most of its notes. */
export function describePart(context: ReportContext, measured: Measured, withMatrix: boolean): Report {
  const { part, evidence, curves, bounds } = measured;
  const { labels } = context.classes;
  const { spans, elementwise, intervals } = evidence.options;
  const task =
    context.ordered.task.kind === 'multilabel' ? 'multilabel' : labels.length > 2 || spans ? 'multiclass' : 'binary';
  const samples = spans
    ? tokensIn(classCounts(part.cells, context.classes.keys.length, part.cells.rows))
    : part.samples;
  const report = { task, samples, skipped: part.skipped, labels } as Report;
  if (spans) report.spans = spans;
  if (elementwise) report.elementwise = true;
  if (measured.masked > 0) report.masked = measured.masked;
  if (context.positive >= 0) report.positive = labels[context.positive];
  if (context.threshold !== undefined && evidence.counts) report.threshold = context.threshold;
  if (evidence.matrix) {
    if (withMatrix && !spans) report.matrix = denseMatrix(evidence.matrix.cells, labels.length);
    report.confusions = commonestMistakes(evidence.matrix.cells, context);
  }
  report.classes = classRows(context, measured);

  report.metrics = {};
  for (const metric of allMetrics().values()) {
    const value = metric.of(evidence);
    if (value === undefined) continue;
    report.metrics[metric.name] = shown(metric, value, evidence.options);
    if (Number.isNaN(value)) report.undefinedMetrics = [...(report.undefinedMetrics ?? []), metric.name];
  }
  const { dataset } = measured;
  const clustering = dataset?.task.clustered ? new Clustering(dataset, !!evidence.options.frequencyWeights) : undefined;
  if (clustering) report.clusters = clustering.count;
  const found = intervals ? findIntervals(context, measured, clustering, !!(spans || elementwise)) : undefined;
  if (found) report.intervals = found.intervals;
  // That holds for any rows, so the whole says it once.
  if (found && part !== context.ordered.whole) found.omitted.delete('biased');
  if (bounds) report.bounds = bounds;
  if (curves) report.curves = curves;
  report.notes = found && found.omitted.size > 0 ? [noteOf('no-interval', whyNoIntervals(found.omitted))] : [];
  return report;
}

function findIntervals(
  context: ReportContext,
  measured: Measured,
  clustering: Clustering | undefined,
  needsClusters: boolean,
): Intervals {
  const settings = context.settings as Settings;
  if (!clustering)
    return intervalsOf(
      { ...measured, positive: context.positive },
      settings,
      needsClusters ? () => 'elements-not-kept' : undefined,
    );
  return clusteredIntervals(sampleOf(context, measured, measured.dataset as Dataset), clustering, settings);
}

type Weights = Pick<Cells, 'a' | 'b' | 'weight'>;

export function denseMatrix({ a, b, weight }: Weights, size: number): number[][] {
  const matrix: number[][] = [];
  for (let row = 0; row < size; row++) matrix.push(new Array<number>(size).fill(0));
  for (let at = 0; at < weight.length; at++) if (b[at] < size) matrix[a[at]][b[at]] += weight[at];
  return matrix;
}

/** Equal counts stay in class order. */
function commonestMistakes({ a, b, weight }: Weights, { classes }: ReportContext): Confusion[] {
  const top: number[] = [];
  let toBeat = 0;
  for (let at = 0; at < weight.length; at++) {
    if (weight[at] <= toBeat || a[at] === b[at] || Math.max(a[at], b[at]) >= classes.labels.length) continue;
    top.splice(top.findLastIndex((other) => weight[other] >= weight[at]) + 1, 0, at);
    if (top.length > MAX_CONFUSIONS) top.pop();
    if (top.length === MAX_CONFUSIONS) toBeat = weight[top[MAX_CONFUSIONS - 1]];
  }
  return top.map((at) => ({ truth: classes.labels[a[at]], predicted: classes.labels[b[at]], count: weight[at] }));
}

const UNCOUNTED = { tp: Number.NaN, fp: Number.NaN, fn: Number.NaN, tn: Number.NaN };

function classRows({ classes, scored }: ReportContext, { part, evidence, supports }: Measured): ClassRow[] {
  const zeroDivision = evidence.counts ? evidence.options.zeroDivision : Number.NaN;
  const unanswered = new Float64Array(evidence.options.abstain ? classes.labels.length : 0);
  for (let at = 0; unanswered.length > 0 && at < part.cells.a.length; at++)
    if (part.cells.b[at] === unanswered.length) unanswered[part.cells.a[at]] += part.cells.weight[at];
  return classes.labels.map((label, index) => {
    const outcomes = evidence.counts?.classes[index] ?? UNCOUNTED;
    const row: ClassRow = {
      label,
      support: supports[index],
      tp: outcomes.tp,
      fp: outcomes.fp,
      fn: outcomes.fn,
      tn: outcomes.tn,
      precision: rates.filled(rates.precision(outcomes), zeroDivision),
      recall: rates.filled(rates.recall(outcomes), zeroDivision),
      specificity: rates.filled(rates.specificity(outcomes), zeroDivision),
      f1: rates.filled(rates.f1(outcomes), zeroDivision),
      jaccard: rates.filled(rates.jaccard(outcomes), zeroDivision),
    };
    if (evidence.options.abstain) row.unanswered = unanswered[index];
    const areas = index === scored ? evidence.areas : evidence.perClass?.[index].areas;
    if (areas) [row.rocAuc, row.averagePrecision] = [areas.rocAuc, areas.averagePrecision];
    return row;
  });
}
