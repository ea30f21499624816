// Multilabel predictions have too many patterns for a joint table, so they are compared by each row's influence.

import { addMoments } from '../../engine/rank.js';
import type { Metric } from '../../metrics/metric.js';
import { type Cells, total } from '../../tally/cells.js';
import type { ClassCounts } from '../../tally/class-counts.js';
import { MOMENT_PLACES, momentsAt } from '../../tally/moments.js';
import { multilabelCounts } from '../../tally/multilabel.js';
import { coveredRows, hasRareClasses, RARE_CLASS, shortfallOf } from '../averages.js';
import { eachPredictedLabel } from '../by-row/sample.js';
import { estimateMean } from '../means.js';
import type { Settings } from '../settings.js';
import { sizeOf, withVariances } from '../tables.js';
import type { Pair } from './choose.js';
import { type ComparedModel, hasSamplingWeights } from './compared-model.js';
import { mcnemar, type Tested, testEstimate, untested } from './tests.js';

/** For each row, 1 if some label is wrong. */
export function wrongRows(model: ComparedModel): Float64Array {
  const wrong = new Float64Array(model.dataset.rows);
  eachPredictedLabel(model, (row, _id, inTruth, inPredicted) => {
    if (inTruth !== inPredicted) wrong[row] = 1;
  });
  return wrong;
}

/** What each row gains the first model over the second. */
function leadsOn(metric: Metric, [first, second]: Pair, weight: number): Float64Array | undefined {
  if (metric.name === 'accuracy') {
    const ours = wrongRows(first);
    return wrongRows(second).map((wrong, row) => wrong - ours[row]);
  }
  const [ours, theirs] = [first.influences(metric), second.influences(metric)];
  return theirs && ours?.values.map((influence, row) => weight * (influence - theirs.values[row]));
}

export function testLabelSets(metrics: readonly Metric[], pair: Pair, settings: Settings): Tested[] {
  const [first, second] = pair;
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
    const leads = leadsOn(metric, pair, weight);
    if (!leads) return untested('influence');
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
    return testEstimate(estimate, 'influence', settings, hasEnoughRows);
  });
}
