// Multilabel predictions have too many patterns for a joint table, so they are compared by each row's influence.

import type { LabelLists } from '../../dataset/label-sets.js';
import { areLists, eachLabel } from '../../dataset/label-sets.js';
import type { FloatArray } from '../../engine/arrays.js';
import { addMoments } from '../../engine/rank.js';
import { occurs } from '../../metrics/averages.js';
import type { Metric } from '../../metrics/metric.js';
import { f1 } from '../../metrics/rates.js';
import { type Cells, total } from '../../tally/cells.js';
import type { ClassCounts } from '../../tally/class-counts.js';
import { MOMENT_PLACES, momentsAt } from '../../tally/moments.js';
import { multilabelCounts } from '../../tally/multilabel.js';
import { flagScores } from '../../tally/score-columns.js';
import { coveredRows, hasRareClasses, RARE_CLASS, shortfallOf } from '../averages.js';
import { estimateMean } from '../means.js';
import type { Settings } from '../settings.js';
import { sizeOf, withVariances } from '../tables.js';
import { type ComparedModel, hasSamplingWeights } from './compared-model.js';
import { mcnemar, type Tested, testEstimate } from './tests.js';

/** For each row: 1 if some label is wrong, and its influence on F1 (macro, without a positive class) times Σw. */
interface RowVerdicts {
  wrong: Float64Array;
  influences: Float64Array;
}

/** With D = 2tp + fp + fn, a label's F1 gains 2(1 - F1)/D from a true positive and loses F1/D from a mistake. */
export function verdictsOf({ ordered, dataset, classes, evidence, positive, threshold }: ComparedModel): RowVerdicts {
  const { labels } = dataset.codebook;
  const { truth, predicted: own } = dataset.labelSets;
  const scores = dataset.columns.scores?.values as FloatArray;
  const predicted = own ?? flagScores(scores, ordered.task.width, threshold as number, ordered.scoreType);
  const counts = evidence.counts as ClassCounts;
  const isCounted = counts.classes.map((outcomes, index) =>
    positive >= 0 ? index === positive : occurs(outcomes) && evidence.covered?.[index] !== false,
  );
  const scale = counts.total / total(isCounted.map(Number));
  const [gains, losses] = [0, 1].map(() => new Float64Array(labels.keys.length));
  for (const [id, key] of labels.keys.entries()) {
    const outcomes = counts.classes[classes.find(key)];
    if (!isCounted[classes.find(key)]) continue;
    const step = scale / (2 * outcomes.tp + outcomes.fp + outcomes.fn);
    [gains[id], losses[id]] = [2 * (1 - f1(outcomes)) * step, f1(outcomes) * step];
  }

  const [wrong, influences] = [0, 1].map(() => new Float64Array(dataset.rows));
  const visit = (row: number, id: number, inTruth: boolean, inPredicted: boolean): void => {
    influences[row] += inTruth === inPredicted ? gains[id] : -losses[id];
    if (inTruth !== inPredicted) wrong[row] = 1;
  };
  if (areLists(truth)) eachLabel(truth, predicted as LabelLists, labels.keys.length, visit);
  else eachIndicator(truth, predicted as Uint8Array, labels.keys.length, visit);
  return { wrong, influences };
}

/** As `eachLabel`, for indicators. */
function eachIndicator(
  truth: Uint8Array,
  predicted: Uint8Array,
  width: number,
  visit: Parameters<typeof eachLabel>[3],
): void {
  for (let row = 0, at = 0; at < truth.length; row++)
    for (let id = 0; id < width; id++, at++)
      if (truth[at] || predicted[at]) visit(row, id, !!truth[at], !!predicted[at]);
}

export function testLabelSets(
  metrics: readonly Metric[],
  [first, second]: readonly [ComparedModel, ComparedModel],
  [ours, theirs]: readonly RowVerdicts[],
  settings: Settings,
): Tested[] {
  const { evidence, dataset, positive } = first;
  const weights = dataset.columns.weights?.values;
  const byRow = evidence.byRow as Cells;
  const [weight, square] = [total(byRow.weight), total(byRow.square)];
  const cells = withVariances(first.cells as Cells, settings);
  const { classes } = evidence.counts as ClassCounts;
  const sizes = multilabelCounts(cells, classes.length, cells.square, square).classes.map(({ tp, fn }, index) =>
    sizeOf(classes[index].tp + classes[index].fn, tp + fn),
  );
  const classRows = coveredRows(evidence, sizes);

  return metrics.map((metric) => {
    const isAccuracy = metric.name === 'accuracy';
    const leads = isAccuracy
      ? theirs.wrong.map((wrong, row) => wrong - ours.wrong[row])
      : ours.influences.map((influence, row) => influence - theirs.influences[row]);
    const sums = new Float64Array(MOMENT_PLACES);
    addMoments(first.ordered.engine, sums, 0, leads, weights);
    const moments = momentsAt(sums, 0, weight, square);
    // A lead is 1, 0 or -1, so Σwx is wins - losses and Σwx² is wins + losses.
    if (isAccuracy && !hasSamplingWeights(first))
      return mcnemar((moments.wxx + moments.wx) / 2, (moments.wxx - moments.wx) / 2, weight, settings);

    const { variance, rows } = estimateMean(moments, settings);
    const value = (metric.of(evidence) as number) - (metric.of(second.evidence) as number);
    const widening = metric.average ? shortfallOf(metric, classRows) : 1;
    const hasEnoughRows = metric.rate ? sizes[positive].rows >= RARE_CLASS : !hasRareClasses(metric, classRows);
    const estimate = { value, variance: variance * widening, rows: metric.rate ? sizes[positive].rows : rows };
    return testEstimate(estimate, 'bootstrap', settings, hasEnoughRows);
  });
}
