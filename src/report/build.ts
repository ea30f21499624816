import { liesInUnitRange } from '../dataset/numbers.js';
import { AciertoError } from '../errors/error.js';
import { showCount } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { intervalsOf } from '../inference/intervals/intervals.js';
import { allMetrics, shown } from '../metrics/catalogue.js';
import * as rates from '../metrics/rates.js';
import type { Cells } from '../tally/cells.js';
import { type GroupPart, OrderedTally } from '../tally/ordered-tally.js';
import { mergeSums } from '../tally/sums.js';
import type { Tally } from '../tally/tally.js';
import { contextOf, type ReportContext } from './context.js';
import { areProbabilities, hasLabels, type Measured, measure, sumsOf } from './evidence.js';
import { gapsBetween } from './gaps.js';
import { whyNoIntervals } from './inference-notes.js';
import { noteOf } from './note.js';
import { notesOn, whyNotProbabilities } from './notes.js';
import { analyseScores } from './score-analysis.js';
import type { ClassRow, Confusion, Report } from './types.js';

const MAX_MATRIX_CLASSES = 256;
const MAX_CONFUSIONS = 20;
/** Every group lists every class. Past these totals, group reports are refused, or given without their matrices. */
const MAX_GROUP_CLASSES = 5_000_000;
const MAX_GROUP_CELLS = 20_000_000;

export const buildReport = (tally: Tally): Report => analyse(tally, false).report;

/** The report, and what it was read from. With `isPaired`, that includes what a paired test needs of each row. */
export function analyse(
  tally: Tally,
  isPaired: boolean,
): { report: Report; context: ReportContext; measured: Measured } {
  const ordered = new OrderedTally(tally);
  const untuned = contextOf(ordered, isPaired);
  const classCount = untuned.classes.keys.length;
  const parts = ordered.task.groups.length > 0 ? ordered.groups() : [];
  if (parts.length * classCount > MAX_GROUP_CLASSES) {
    const size = `${showCount(parts.length)} groups of ${showCount(classCount)} classes`;
    throw new AciertoError(
      'limit-exceeded',
      `${size} pass the limit of ${showCount(MAX_GROUP_CLASSES)} for groups × classes.`,
      'Use fewer groups.',
    );
  }

  const rankings = analyseScores(untuned, ordered.whole);
  const context = { ...untuned, threshold: rankings.threshold };
  const groupSums = parts.map((part) => sumsOf(context, part));
  const sums = parts[0]?.rows ? mergeSums(groupSums) : sumsOf(context, ordered.whole);
  const probabilities = areProbabilities(ordered, sums?.vectors.probabilities);
  const measured = measure(context, ordered.whole, rankings, sums, probabilities);
  const report = describe(context, measured, classCount <= MAX_MATRIX_CLASSES);

  if (parts.length > 0) {
    const withMatrices = !!report.matrix && parts.length * classCount ** 2 <= MAX_GROUP_CELLS;
    report.groups = parts.map((part, index) => {
      const own = measure(context, part, analyseScores(context, part), groupSums[index], probabilities);
      const group = Object.assign(describe(context, own, withMatrices), { group: groupOf(ordered, part) });
      group.notes.unshift(...notesOn(group, own, context));
      return group;
    });
    report.gaps = gapsBetween(report.groups);
  }
  report.notes.unshift(...notesOn(report, measured, context));
  if (!probabilities) report.notes.unshift(noteOf('not-probabilities', notProbabilities(context)));
  return { report, context, measured };
}

const groupOf = ({ task }: OrderedTally, { values }: GroupPart) =>
  Object.fromEntries(task.groups.map((name, index) => [name, values[index]]));

function notProbabilities(context: ReportContext): Wording {
  const { scoreFacts } = context.ordered;
  const why = whyNotProbabilities(scoreFacts.least, scoreFacts.greatest, liesInUnitRange(scoreFacts));
  return hasLabels(context, false)
    ? say`${why} Metrics of probabilities are left out. If the scores are logits, set ${option('logits')}.`
    : say`${why} Only ranking metrics are given. If the scores are logits, set ${option('logits')}; otherwise a ${option('threshold')} gives precision and recall.`;
}

/** A part's report, apart from its groups and most of its notes. */
function describe(context: ReportContext, measured: Measured, withMatrix: boolean): Report {
  const { part, evidence, curves, bounds } = measured;
  const { labels } = context.classes;
  const task = context.ordered.task.kind === 'multilabel' ? 'multilabel' : labels.length > 2 ? 'multiclass' : 'binary';
  const report = { task, samples: part.samples, skipped: part.skipped, labels } as Report;
  if (context.positive >= 0) report.positive = labels[context.positive];
  if (context.threshold !== undefined && evidence.counts) report.threshold = context.threshold;
  if (evidence.matrix) {
    if (withMatrix) report.matrix = denseMatrix(evidence.matrix.cells, labels.length);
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
  const { settings, positive } = context;
  const found = evidence.options.intervals && settings && intervalsOf({ ...measured, positive }, settings);
  if (found) report.intervals = found.intervals;
  // That holds for any rows, so the whole says it once.
  if (found && part !== context.ordered.whole) found.omitted.delete('biased');
  if (bounds) report.bounds = bounds;
  if (curves) report.curves = curves;
  report.notes = found && found.omitted.size > 0 ? [noteOf('no-interval', whyNoIntervals(found.omitted))] : [];
  return report;
}

type Weights = Pick<Cells, 'a' | 'b' | 'weight'>;

export function denseMatrix({ a, b, weight }: Weights, size: number): number[][] {
  const matrix: number[][] = [];
  for (let row = 0; row < size; row++) matrix.push(new Array<number>(size).fill(0));
  for (let at = 0; at < weight.length; at++) matrix[a[at]][b[at]] += weight[at];
  return matrix;
}

/** Equal counts stay in class order. */
function commonestMistakes({ a, b, weight }: Weights, { classes }: ReportContext): Confusion[] {
  const top: number[] = [];
  let toBeat = 0;
  for (let at = 0; at < weight.length; at++) {
    if (weight[at] <= toBeat || a[at] === b[at]) continue;
    top.splice(top.findLastIndex((other) => weight[other] >= weight[at]) + 1, 0, at);
    if (top.length > MAX_CONFUSIONS) top.pop();
    if (top.length === MAX_CONFUSIONS) toBeat = weight[top[MAX_CONFUSIONS - 1]];
  }
  return top.map((at) => ({ truth: classes.labels[a[at]], predicted: classes.labels[b[at]], count: weight[at] }));
}

const UNCOUNTED = { tp: Number.NaN, fp: Number.NaN, fn: Number.NaN, tn: Number.NaN };

function classRows({ classes, scored }: ReportContext, { evidence, supports }: Measured): ClassRow[] {
  const zeroDivision = evidence.counts ? evidence.options.zeroDivision : Number.NaN;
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
    };
    const areas = index === scored ? evidence.areas : evidence.perClass?.[index].areas;
    if (areas) [row.rocAuc, row.averagePrecision] = [areas.rocAuc, areas.averagePrecision];
    return row;
  });
}
