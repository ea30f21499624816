// The one way that rows are counted. A first pass trusts them, and checks as it goes. Only if that meets something
// unusual are they validated one by one, and those that stay counted again.

import { F32, typeOf } from '../engine/arrays.js';
import { extentOf, tabulate } from '../engine/count.js';
import type { CellSink } from '../engine/types.js';
import { AciertoError } from '../errors/error.js';
import { axisOf, encodeBytes } from './axis.js';
import type { Column } from './column.js';
import type { Dataset } from './dataset.js';
import { IGNORED, MISSING } from './labels.js';
import { liesInUnitRange } from './numbers.js';
import { Selection } from './selection.js';
import { needsRows } from './task.js';
import { idCheck, KEPT, SKIPPED, validateRows } from './validate-rows.js';

/** Takes cells of (truth, predicted, group). */
export interface LabelSink extends CellSink {
  /** `hasTruth` says that only their prediction was missing. */
  skip(group: number, rows: number, hasTruth?: boolean): void;
  /** Forgets this dataset. */
  undo(): void;
}

/**
 * Counts a dataset into `sink`, or refuses it by its first bad row. Where scores wait on a threshold, the truth stands in
 * for the prediction, and multilabel rows count as (0, 0). `status` is given by a caller that has validated the rows.
 *
 * Returns the rows that were counted, which are then known to be sound. Where only counts are kept, those may include skipped ones.
 */
export function countRows(dataset: Dataset, sink: LabelSink, status?: Uint8Array): Dataset {
  if (dataset.rows === 0 || (!status && tryCounting(dataset, sink))) return dataset;
  sink.undo();
  const rowsWith = Selection.byMark(dataset.codebook.engine, status ?? validateRows(dataset));
  countByGroup(dataset.select(rowsWith(SKIPPED)), (group, rows) => sink.skip(group, rows));
  const kept = dataset.select(rowsWith(KEPT));
  if (kept.rows === 0 || tryCounting(kept, sink)) return kept;
  throw new AciertoError('invalid-weight', 'The weights sum to more than a float64 holds.', 'Scale them down.');
}

function countByGroup(dataset: Dataset, add: (group: number, rows: number) => void): void {
  if (dataset.rows === 0) return;
  const groups = dataset.groupAxis();
  if (!groups) add(0, dataset.rows);
  else tabulate(dataset.codebook.engine, [groups], undefined, { add: (group, _b, _c, rows) => add(group, rows) });
}

/** Whether the rows themselves are wanted afterwards. Cells do not say which rows they skip, so those must then be found. */
const keepsRows = ({ task, codebook }: Dataset): boolean =>
  task.kind !== 'labels' || task.ranked || needsRows(task, codebook.options);

/** False if some row needs a closer look. */
function tryCounting(dataset: Dataset, sink: LabelSink): boolean {
  const { kind } = dataset.task;
  if (keepsRows(dataset) && !(areNumbersSound(dataset) && areIdsSound(dataset))) return false;
  if (kind !== 'multilabel') return tryCountingLabels(dataset, sink);
  if (!dataset.labelSets.isSound) return false;
  countByGroup(dataset, (group, rows) => sink.add(0, 0, group, rows, rows, rows));
  return true;
}

/** Rows that are kept for ranking may not include those of weight 0. */
function areNumbersSound(dataset: Dataset): boolean {
  const { scores, confidence, weights } = dataset.columns;
  if (confidence ? !liesInUnitRange(dataset.extent) : scores && Number.isNaN(dataset.extent.least)) return false;
  const extent = weights && extentOf(dataset.codebook.engine, weights.values);
  return !extent || (extent.least > 0 && extent.greatest < Infinity);
}

function areIdsSound({ columns: { clusters, folds }, codebook: { engine } }: Dataset): boolean {
  const isSound = (column: Column): boolean =>
    (!column.dictionary && typeOf(column.values) < F32) ||
    !encodeBytes(
      engine,
      axisOf(column, (value) => +(idCheck(value) < 0)),
    ).includes(1);
  return [clusters, folds].every((column) => !column || isSound(column));
}

/** Ends a count at once. It never leaves this file. */
const UNUSUAL = Symbol('unusual');

/** `ignore`, `missing` and `labels` are applied to cells and not to rows, so they cost nothing. */
class CellFilter implements CellSink {
  readonly margins: CellSink['margins'];
  private readonly maySkip: boolean;
  private readonly skipsMissing: boolean;

  constructor(
    private readonly sink: LabelSink,
    dataset: Dataset,
  ) {
    this.margins = sink.margins;
    this.maySkip = !keepsRows(dataset);
    this.skipsMissing = dataset.codebook.options.missing === 'skip';
  }

  add(truth: number, predicted: number, group: number, rows: number, weight: number, square: number): void {
    if ((truth | predicted) >= 0) this.sink.add(truth, predicted, group, rows, weight, square);
    else if (this.maySkip && (truth === IGNORED || (this.skipsMissing && (truth < 0 ? truth : predicted) === MISSING)))
      this.sink.skip(group, rows, truth >= 0);
    else throw UNUSUAL;
  }

  addCounts(truth: Int32Array, predicted: Int32Array, rows: Int32Array): void {
    let signs = 0;
    for (let at = 0; at < rows.length; at++) signs |= truth[at] | predicted[at];
    if (signs >= 0 && this.sink.addCounts) this.sink.addCounts(truth, predicted, rows);
    else for (let at = 0; at < rows.length; at++) this.add(truth[at], predicted[at], 0, rows[at], rows[at], rows[at]);
  }
}

function tryCountingLabels(dataset: Dataset, sink: LabelSink): boolean {
  const { engine, labels } = dataset.codebook;
  const { predicted, columns } = dataset;
  const filter = new CellFilter(sink, dataset);
  const axes = [
    axisOf(columns.truth, labels.idOfTruth),
    predicted && axisOf(predicted, labels.idOfPrediction),
    dataset.groupAxis(),
  ];
  const byTruthAlone: CellSink = {
    add: (truth, group, _c, rows, weight, square) => filter.add(truth, truth, group, rows, weight, square),
  };
  try {
    return tabulate(
      engine,
      axes.filter((axis) => !!axis),
      columns.weights?.values,
      predicted ? filter : byTruthAlone,
    );
  } catch (error) {
    if (error === UNUSUAL) return false;
    throw error;
  }
}
