// Two models' labels are compared through one table of (truth, first prediction, second prediction).

import { axisOf } from '../../dataset/axis.js';
import { tabulate } from '../../engine/count.js';
import type { Axis } from '../../engine/types.js';
import type { Evidence, Metric } from '../../metrics/metric.js';
import { type Cells, CellTable, total } from '../../tally/cells.js';
import { coveredRows, hasRareClasses, isClassAverage, shortfallOf } from '../averages.js';
import { resample, varianceOf } from '../bootstrap.js';
import { effectiveRows, type Settings } from '../settings.js';
import { classSizes, eachImagined, imagine, matrixEvidence, withVariances } from '../tables.js';
import type { Pair } from './choose.js';
import { type ComparedModel, hasSamplingWeights } from './compared-model.js';
import { alike, mcnemar, type Tested, testEstimate } from './tests.js';

/** Cells of (truth, first prediction, second prediction), from each model's `predictionsOf`. Truth is an index into all the first's classes. */
export function jointCells([first]: readonly ComparedModel[], predictions: readonly Axis[]): Cells {
  const { engine, classes } = first.ordered;
  const table = new CellTable();
  const truth = axisOf(first.dataset.columns.truth, (label) => classes.find(label));
  tabulate(engine, [truth, ...predictions], first.dataset.columns.weights?.values, table);
  return table.sorted();
}

export function testLabels(metrics: readonly Metric[], pair: Pair, joint: Cells, settings: Settings): Tested[] {
  const [first, second] = pair;
  const { classes } = first.ordered;
  const cells = withVariances(joint, settings);
  // A class that a model's report lacks is part of "the rest", which comes first.
  const [inFirst, inSecond] = pair.map((model) => classes.keys.map((key) => Math.max(0, model.classes.find(key))));

  const differs = (at: number): boolean => first.classes.keys[cells.b[at]] !== second.classes.keys[cells.c[at]];
  const [weight, square] = [cells.weight, cells.square].map((amounts) => total(amounts.filter((_, at) => differs(at))));
  const disagreements = effectiveRows(weight, square);
  const isExact = ({ name }: Metric): boolean => name === 'accuracy' && !hasSamplingWeights(first);
  if (weight === 0) return metrics.map((metric) => alike(isExact(metric) ? 'mcnemar' : 'bootstrap'));

  const sizes = classSizes(cells, classes.keys.length);
  const smoothed = new CellTable().absorb(cells);
  eachImagined(sizes, (index, neighbour, count, unit) => {
    imagine(smoothed, index, inFirst[index], inSecond[neighbour], count / 2, unit);
    imagine(smoothed, index, inFirst[neighbour], inSecond[index], count / 2, unit);
  });
  const differences = resampleDifferences(metrics, pair, smoothed.unsorted(), [inFirst, inSecond], settings);
  const classRows = coveredRows(
    first.evidence,
    classSizes(withVariances(first.cells as Cells, settings), first.classes.keys.length),
  );
  // A variance rests on the rows where the models disagree, and for F1 and MCC on those outside the commonest class.
  const minority = total(classRows) - classRows.reduce((most, count) => Math.max(most, count), 0);

  return metrics.map((metric, index) => {
    if (isExact(metric)) return testRightRows(cells, inFirst, inSecond, settings);
    const value = (metric.of(first.evidence) as number) - (metric.of(second.evidence) as number);
    const variance =
      varianceOf(differences[index]) * (isClassAverage(metric) ? shortfallOf(metric, classRows) : 1) ** 2;
    const rows = 2 + Math.min(2 * disagreements, metric.name === 'accuracy' ? Infinity : minority);
    return testEstimate({ value, variance, rows }, 'bootstrap', settings, !hasRareClasses(metric, classRows));
  });
}

function resampleDifferences(
  metrics: readonly Metric[],
  pair: readonly ComparedModel[],
  cells: Cells,
  truthIndexes: readonly number[][],
  settings: Settings,
): Float64Array[] {
  const readers = pair.map(({ evidence, positive }, side) => {
    const truth = cells.a.map((index) => truthIndexes[side][index]);
    return matrixEvidence(evidence, positive, truth, side === 0 ? cells.b : cells.c);
  });
  const statistics = metrics.map(
    ({ of }) =>
      (both: Evidence[]) =>
        (of(both[0]) as number) - (of(both[1]) as number),
  );
  return resample(cells, settings, (amounts) => readers.map((read) => read(amounts)), statistics);
}

function testRightRows({ a, b, c, weight }: Cells, inFirst: number[], inSecond: number[], settings: Settings): Tested {
  let [wins, losses] = [0, 0];
  for (let at = 0; at < weight.length; at++) {
    const lead = +(b[at] === inFirst[a[at]]) - +(c[at] === inSecond[a[at]]);
    if (lead > 0) wins += weight[at];
    if (lead < 0) losses += weight[at];
  }
  return mcnemar(wins, losses, total(weight), settings);
}
