// Multilabel counts for the one-line functions, which keep no tally.

import type { Batch } from '../columns/batch.js';
import { LabelDictionary } from '../columns/dictionary.js';
import { type LabelSets, readLabelSets } from '../columns/label-sets.js';
import type { Options } from '../columns/options.js';
import { KEPT, SKIPPED } from '../columns/screen.js';
import { Selection } from '../columns/selection.js';
import { type Counter, ELSEWHERE } from '../engine/engine.js';
import { type RowCells, total } from './cells.js';
import { type ClassCounts, MarginSink, noRows, withNegatives } from './class-counts.js';
import type { Classes } from './classes.js';
import { addIndicatorSums, countLabelSets, FN, FP, type SetSink } from './multilabel.js';

/** `byRow` is filled only if asked for, or where it comes at no cost. */
export function countLabelSetClasses(
  engine: Counter,
  batch: Batch,
  options: Options,
  needsRows: boolean,
): { classes: Classes; counts: ClassCounts; byRow: RowCells } {
  if (batch.rows === 0) throw noRows(false);
  const labels = new LabelDictionary(options);
  const margins = new MarginSink();
  const byLabel: SetSink = {
    add: (label, outcome, _c, rows, weight) =>
      margins.add(outcome & FN ? label : ELSEWHERE, outcome & FP ? label : ELSEWHERE, 0, rows, weight),
  };
  const byRow: Record<keyof RowCells, number[]> = { a: [], b: [], c: [], weight: [] };
  const summed = !needsRows && !batch.weights && sumColumns(engine, batch, labels, options, byLabel);
  if (!summed) {
    const { truth, predicted, fates } = readLabelSets(engine, batch, labels, options);
    const kept = new Selection(engine, fates, KEPT);
    if (kept.count === 0) throw noRows(fates.includes(SKIPPED));
    const weights = batch.weights && kept.of(batch.weights.data);
    countLabelSets(engine, kept.of(truth), kept.of(predicted as LabelSets), kept.count, weights, byLabel, {
      add(tp, fp, fn, _rows, weight) {
        byRow.a.push(tp);
        byRow.b.push(fp);
        byRow.c.push(fn);
        byRow.weight.push(weight);
      },
    });
  }
  const [classes, outcomes] = margins.inOrder(labels, true);
  return { classes, counts: withNegatives(outcomes, summed ? batch.rows : total(byRow.weight)), byRow };
}

/** One pass that checks and counts two matrices of indicators. False if they are not just that. */
function sumColumns(
  engine: Counter,
  batch: Batch,
  labels: LabelDictionary,
  options: Options,
  byLabel: SetSink,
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
