// The confusion cells of any selection, with no row copied.

import { axisOf, axisOfIds } from '../dataset/axis.js';
import type { Column } from '../dataset/column.js';
import { tabulate } from '../engine/count.js';
import { countBits } from '../engine/diagnosis.js';
import type { Axis } from '../engine/types.js';
import { cellsOf } from '../ranking/two-classes.js';
import { type Cells, CellTable } from '../tally/cells.js';
import { type Model, sidesOf } from './decisions.js';
import { type Mask, maskOf } from './mask.js';

export type CellCounter = (mask: Mask) => Cells;

/** For one label a row. Cells are of (truth, predicted), as indexes into the model's classes. */
export function cellCounterOf(model: Model): CellCounter {
  const { dataset, classes } = model;
  if (classes.keys.length === 2 && !dataset.task.weighted) return bitCounter(model);
  const axes = dataset.predicted
    ? [dataset.columns.truth, dataset.predicted].map((column: Column) => axisOf(column, (label) => classes.find(label)))
    : flaggedAxes(model);
  return ({ bytes }) => {
    const table = new CellTable();
    tabulate(dataset.codebook.engine, [...axes, axisOfIds(bytes)], dataset.columns.weights?.values, {
      add: (truth, predicted, isSelected, ...amounts) => isSelected && table.add(truth, predicted, 0, ...amounts),
    });
    return table.sorted();
  };
}

function flaggedAxes(model: Model): Axis[] {
  const { classes, scored } = model;
  const { truth, predicted } = sidesOf(model, classes.keys[scored]);
  return [truth, predicted].map((side) => ({ ...axisOfIds(side), idOf: (has) => (has ? scored : 1 - scored) }));
}

/** Truth and predictions are kept as bits, so that counting costs less than reading the mask. */
function bitCounter(model: Model): CellCounter {
  const { engine } = model.dataset.codebook;
  const index = Math.max(model.scored, 0);
  const { truth, predicted } = sidesOf(model, model.classes.keys[index]);
  const [a, b] = [maskOf(engine, truth).bits, maskOf(engine, predicted).bits];
  return ({ bits, selection }) => {
    const [inTruth, inPredicted, tp] = countBits(engine, bits, a, b);
    const outcomes = { tp, fn: inTruth - tp, fp: inPredicted - tp, tn: selection.count - inTruth - inPredicted + tp };
    return cellsOf(outcomes, outcomes, index);
  };
}
