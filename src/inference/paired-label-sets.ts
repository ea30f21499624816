// Multilabel predictions have too many patterns for a joint table, so they are compared by each row's influence.

import { LabelDictionary } from '../columns/dictionary.js';
import { type LabelSets, readLabelSets } from '../columns/label-sets.js';
import type { FloatArray } from '../engine/arrays.js';
import { occurs } from '../metrics/averages.js';
import type { Metric } from '../metrics/metric.js';
import { f1 } from '../metrics/rates.js';
import { type Cells, total } from '../tallies/cells.js';
import type { ClassCounts } from '../tallies/class-counts.js';
import { MOMENT_PLACES, momentsAt } from '../tallies/moments.js';
import { multilabelCounts } from '../tallies/multilabel.js';
import { flag } from '../tallies/score-columns.js';
import { coveredRows, hasRareClasses, RARE_CLASS, shortfallOf } from './averages.js';
import { type Contender, hasSamplingWeights } from './contender.js';
import { estimateMean } from './means.js';
import { mcnemar, type Tested, testEstimate } from './paired.js';
import type { Settings } from './settings.js';
import { sizeOf, withVariances } from './tables.js';

/** For each row: 1 if some label is wrong, and its influence on F1 (macro, without a positive class) times Σw. */
interface RowVerdicts {
  wrong: Float64Array;
  influences: Float64Array;
}

/** With D = 2tp + fp + fn, a label's F1 gains 2(1 - F1)/D from a true positive and loses F1/D from a mistake. */
export function verdictsOf({ summary, batch, classes, evidence, positive, threshold }: Contender): RowVerdicts {
  const { engine, options, form } = summary;
  const labels = new LabelDictionary(options);
  const sets = readLabelSets(engine, batch, labels, options);
  const predicted = sets.predicted ?? flag(batch.scores?.data as FloatArray, form.width, threshold as number);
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

  const [wrong, influences] = [0, 1].map(() => new Float64Array(batch.rows));
  eachLabel(sets.truth, predicted, batch.rows, (row, id, isRight) => {
    influences[row] += isRight ? gains[id] : -losses[id];
    if (!isRight) wrong[row] = 1;
  });
  return { wrong, influences };
}

/** Visits each label that a row has in truth or in its prediction. */
function eachLabel(
  truth: LabelSets,
  predicted: LabelSets,
  rows: number,
  visit: (row: number, id: number, inBoth: boolean) => void,
): void {
  const width = truth.length / rows;
  for (let row = 0; row < rows; row++) {
    if (Array.isArray(truth)) {
      const given = new Set(predicted[row] as number[]);
      for (const id of truth[row]) visit(row, id, given.delete(id));
      for (const id of given) visit(row, id, false);
      continue;
    }
    for (let id = 0, at = row * width; id < width; id++, at++)
      if (truth[at] || predicted[at]) visit(row, id, truth[at] === predicted[at]);
  }
}

export function testLabelSets(
  metrics: readonly Metric[],
  [first, second]: readonly [Contender, Contender],
  [ours, theirs]: readonly RowVerdicts[],
  settings: Settings,
): Tested[] {
  const { evidence, batch, positive } = first;
  const weights = batch.weights?.data;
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
    first.summary.engine.addMoments(sums, 0, leads, weights);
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
