// Each row's influence on the metrics of labels. Those read each class's outcomes and the total, and a few read cells
// too, so a row's influence is the sum of the metric's derivatives by each thing that the row adds to.

import { axisOf, encodeIds } from '../../dataset/axis.js';
import type { Evidence, Metric } from '../../metrics/metric.js';
import type { Cells } from '../../tally/cells.js';
import type { ClassCounts } from '../../tally/class-counts.js';
import { FN, FP, UNKNOWN } from '../../tally/multilabel.js';
import type { RowValues } from './influences.js';
import type { RowSample } from './sample.js';
import { eachPredictedLabel, predictionsOf } from './sample.js';

/** Derivatives take time in the square of the classes. */
export const MOST_CLASSES = 2000;

const OUTCOMES = ['fp', 'fn', 'tp'] as const;

/** Where a metric's derivative by a class's outcome lies. An outcome is 2·truth + predicted, or UNKNOWN. */
const placeOf = (index: number, outcome: number): number => 4 * index + outcome - 1;

interface Derivatives {
  byOutcome: Float64Array;
  byCell: Float64Array;
}

/**
 * By finite differences, so that the catalogue's formulas serve as they are. What every row adds alike is left out,
 * since influences are centred.
 */
function derivativesOf(
  { of }: Metric,
  given: Evidence,
  positive: number,
  step: number,
  readsCells: boolean,
): Derivatives {
  const { classes: own, total, maskedPerRow } = given.counts as ClassCounts;
  const classes = own.map((outcomes) => ({ ...outcomes }));
  const weight = (given.byRow ?? given.matrix?.cells)?.weight.slice() as Float64Array;
  const evidence: Evidence = {
    ...given,
    counts: { classes, total, maskedPerRow },
    outcomes: classes[positive],
    byRow: given.byRow && { ...given.byRow, weight },
    matrix: given.matrix && { ...given.matrix, cells: { ...given.matrix.cells, weight } },
  };
  const value = of(evidence) as number;
  const slope = (): number => ((of(evidence) as number) - value) / step;

  const byOutcome = new Float64Array(4 * classes.length);
  for (const [index, outcomes] of classes.entries()) {
    for (const [at, name] of OUTCOMES.entries()) {
      if (outcomes[name] === 0) continue;
      outcomes[name] += step;
      outcomes.tn -= step;
      byOutcome[placeOf(index, at + 1)] = slope();
      Object.assign(outcomes, own[index]);
    }
  }
  // A masked cell only fails to add a true negative, and only the positive class's are read.
  if (maskedPerRow && classes[positive]?.tn > 0) {
    classes[positive].tn -= step;
    byOutcome[placeOf(positive, UNKNOWN)] = slope();
    classes[positive].tn = own[positive].tn;
  }
  const byCell = new Float64Array(weight.length);
  for (let at = 0; readsCells && at < weight.length; at++) {
    const before = weight[at];
    weight[at] += step;
    byCell[at] = slope();
    weight[at] = before;
  }
  return { byOutcome, byCell };
}

/** Returns a function that gives the rows' influences, not yet centred, on any metric of labels. */
export function labelInfluences(sample: RowSample): (metric: Metric) => RowValues {
  const { evidence, positive, dataset } = sample;
  const step = ((evidence.counts as ClassCounts).total / dataset.rows) * 1e-4;
  const derivatives = (metric: Metric): Derivatives =>
    derivativesOf(metric, evidence, positive, step, !!evidence.byRow || metric.requires?.option === 'ordinal');
  if (evidence.byRow) {
    const rows = multilabelRows(sample, evidence.byRow);
    return (metric) => ({ values: sumOverLabels(rows, derivatives(metric)) });
  }
  const { a: truth, b: predicted } = sample.cells as Cells;
  const codes = cellOfEachRow(sample, truth, predicted);
  return (metric) => {
    const { byOutcome, byCell } = derivatives(metric);
    const values = byCell.map((own, at) =>
      truth[at] === predicted[at]
        ? own + byOutcome[placeOf(truth[at], FN | FP)]
        : own + byOutcome[placeOf(truth[at], FN)] + byOutcome[placeOf(predicted[at], FP)],
    );
    return { values, codes };
  };
}

function cellOfEachRow(sample: RowSample, truth: Int32Array, predicted: Int32Array): Int32Array {
  const { dataset, classes } = sample;
  const { engine } = dataset.codebook;
  const size = classes.keys.length;
  const cellAt = new Int32Array(size * size);
  for (let at = 0; at < truth.length; at++) cellAt[truth[at] * size + predicted[at]] = at;
  // A class that the report lacks is part of "the rest", which comes first.
  const codes = encodeIds(
    engine,
    axisOf(dataset.columns.truth, (label) => Math.max(0, classes.find(label))),
  );
  const given = encodeIds(engine, predictionsOf(sample));
  for (let row = 0; row < codes.length; row++) codes[row] = cellAt[codes[row] * size + given[row]];
  return codes;
}

/** Row r has the derivatives at places[ends[r - 1]] up to places[ends[r]], and its own (tp, fp, fn) is the cell cells[r]. */
interface MultilabelRows {
  places: number[];
  ends: Int32Array;
  cells: Int32Array;
}

function multilabelRows(sample: RowSample, { a, b, c }: Cells): MultilabelRows {
  const { dataset, classes, positive } = sample;
  const indexOfId = dataset.codebook.labels.keys.map((key) => classes.find(key));
  const keyOfCell = (tp: number, fp: number, fn: number): number =>
    (tp * (MOST_CLASSES + 1) + fp) * (MOST_CLASSES + 1) + fn;
  const cellAt = new Map(Array.from(a, (tp, at) => [keyOfCell(tp, b[at], c[at]), at]));
  const [places, ends, keys] = [[] as number[], new Int32Array(dataset.rows), new Float64Array(dataset.rows)];
  eachPredictedLabel(
    sample,
    (row, id, inTruth, inPredicted) => {
      ends[row] = places.push(placeOf(indexOfId[id], 2 * +inTruth + +inPredicted));
      keys[row] += keyOfCell(+(inTruth && inPredicted), +!inTruth, +!inPredicted);
    },
    (row, id) => {
      if (indexOfId[id] === positive) ends[row] = places.push(placeOf(positive, UNKNOWN));
    },
  );
  return { places, ends, cells: Int32Array.from(keys, (key) => cellAt.get(key) as number) };
}

function sumOverLabels({ places, ends, cells }: MultilabelRows, { byOutcome, byCell }: Derivatives): Float64Array {
  const values = new Float64Array(ends.length);
  for (let row = 0, at = 0; row < values.length; row++) {
    values[row] = byCell[cells[row]];
    for (; at < ends[row]; at++) values[row] += byOutcome[places[at]];
  }
  return values;
}
