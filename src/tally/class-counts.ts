import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import type { Cells } from './cells.js';

/** One class against the rest. */
export interface Outcomes {
  tp: number;
  fp: number;
  fn: number;
  tn: number;
}

/** The diagonal and margins of a confusion matrix, which is all that most metrics read. In class order. */
export interface ClassCounts {
  total: number;
  classes: Outcomes[];
  /** Multilabel, if cells are masked: how many a row has on average. */
  maskedPerRow?: number;
}

export const emptyOutcomes = (count: number): Outcomes[] => {
  const classes: Outcomes[] = [];
  for (let index = 0; index < count; index++) classes.push({ tp: 0, fp: 0, fn: 0, tn: 0 });
  return classes;
};

/** Fills in the true negatives: all that is left of the total, without each label's `masked` cells. */
export function withNegatives(classes: Outcomes[], total: number, masked: readonly number[] = []): ClassCounts {
  for (let index = 0; index < classes.length; index++) {
    const outcomes = classes[index];
    const rest = total - (masked[index] ?? 0) - outcomes.tp - outcomes.fp - outcomes.fn;
    // What fractional weights leave by rounding must not hide a 0/0.
    outcomes.tn = rest < total * 1e-13 && !(Number.isInteger(rest) && rest > 0) ? 0 : rest;
  }
  const maskedPerRow = masked.reduce((sum, weight) => sum + weight, 0) / total;
  return maskedPerRow > 0 ? { total, classes, maskedPerRow } : { total, classes };
}

/** With one label a row. */
export function completed(classes: Outcomes[]): ClassCounts {
  let total = 0;
  for (const { tp, fn } of classes) total += tp + fn;
  if (classes.length !== 2) return withNegatives(classes, total);
  classes[0].tn = classes[1].tp;
  classes[1].tn = classes[0].tp;
  return { total, classes };
}

/** From cells of (truth, predicted) class indexes. `amounts` may be another column than their weights. */
export function classCounts(
  cells: Pick<Cells, 'a' | 'b'>,
  classCount: number,
  amounts: ArrayLike<number>,
): ClassCounts {
  // Three flat lists, since cells reach thousands of classes in no order and as many objects would leave the cache.
  const [hits, misses, alarms] = [0, 1, 2].map(() => new Array<number>(classCount).fill(0));
  const { a: truth, b: predicted } = cells;
  for (let at = 0; at < truth.length; at++) {
    if (truth[at] === predicted[at]) {
      hits[truth[at]] += amounts[at];
    } else {
      misses[truth[at]] += amounts[at];
      alarms[predicted[at]] += amounts[at];
    }
  }
  return completed(hits.map((tp, index) => ({ tp, fp: alarms[index], fn: misses[index], tn: 0 })));
}

/** The two classes' counts, given those of the one at index `positive`. */
export function binaryCounts(outcomes: Outcomes, positive: number): ClassCounts {
  const { tp, fp, fn, tn } = outcomes;
  const other = { tp: tn, fp: fn, fn: fp, tn: tp };
  return { total: tp + fp + fn + tn, classes: positive === 0 ? [outcomes, other] : [other, outcomes] };
}

export function noRows(skipped: boolean): AciertoError {
  const cause = skipped
    ? say`Every row was left out by ${option('ignore')} or as missing`
    : 'There are no rows, or none with a weight above 0';
  return new AciertoError('no-rows', say`${cause}, so there is nothing to evaluate.`);
}
