// Multilabel counts for the one-line functions, which keep no tally.

import type { Batch } from '../columns/batch.js';
import { LabelDictionary } from '../columns/dictionary.js';
import { type LabelSets, readLabelSets } from '../columns/label-sets.js';
import type { Options } from '../columns/options.js';
import { KEPT, rowsWithFate, SKIPPED } from '../columns/screen.js';
import { take } from '../columns/take.js';
import type { Counter } from '../engine/engine.js';
import { type Cells, CellTable, total } from './cells.js';
import { type ClassCounts, noRows } from './class-counts.js';
import { type Classes, findClasses } from './classes.js';
import { addIndicatorSums, countLabelSets, labelsMet, multilabelCounts } from './multilabel.js';

/** `byRow` is filled only if asked for, or where it comes at no cost. */
export function countLabelSetClasses(
  engine: Counter,
  batch: Batch,
  options: Options,
  needsRows: boolean,
): { classes: Classes; counts: ClassCounts; byRow: Cells } {
  if (batch.rows === 0) throw noRows(false);
  const labels = new LabelDictionary(options);
  const [byLabel, byRow] = [new CellTable(), new CellTable()];
  const summed = !needsRows && !batch.weights && sumColumns(engine, batch, labels, options, byLabel);
  if (!summed) {
    const { truth, predicted, fates } = readLabelSets(engine, batch, labels, options);
    const kept = rowsWithFate(fates, KEPT);
    if (kept.length === 0) throw noRows(fates.includes(SKIPPED));
    const keep = <T extends LabelSets | Float32Array | Float64Array>(data: T): T =>
      kept.length < batch.rows ? take(data, kept, data.length / batch.rows) : data;
    countLabelSets(
      engine,
      keep(truth),
      keep(predicted as LabelSets),
      kept.length,
      batch.weights && keep(batch.weights.data),
      byLabel,
      byRow,
    );
  }
  const { classes, indexOfId } = findClasses(labels, labelsMet(byLabel.unsorted(), labels.keys.length), true);
  const cells = new CellTable().absorb(byLabel.unsorted(), { a: indexOfId }).unsorted();
  const weight = summed ? batch.rows : total(byRow.unsorted().weight);
  return { classes, counts: multilabelCounts(cells, classes.keys.length, cells.weight, weight), byRow: byRow.sorted() };
}

/** One pass that checks and counts two matrices of indicators. False if they are not just that. */
function sumColumns(
  engine: Counter,
  batch: Batch,
  labels: LabelDictionary,
  options: Options,
  byLabel: CellTable,
): boolean {
  if (batch.truth.width === undefined || batch.predicted?.width === undefined) return false;
  const { truth, predicted, fates } = readLabelSets(engine, batch, labels, options, true);
  const sums =
    options.missing === 'skip' && fates.includes(SKIPPED)
      ? undefined
      : engine.sumIndicators(truth as Uint8Array, predicted as Uint8Array, batch.truth.width);
  if (sums) addIndicatorSums(sums, byLabel);
  return !!sums;
}
