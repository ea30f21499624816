import type { Batch } from '../columns/batch.js';
import { IGNORED, LabelDictionary } from '../columns/dictionary.js';
import type { Options } from '../columns/options.js';
import { isNumericArray } from '../engine/arrays.js';
import { type CellSink, type Counter, ELSEWHERE } from '../engine/engine.js';
import { AciertoError } from '../errors.js';
import type { Cells } from './cells.js';
import { type Classes, findClasses, IN_PREDICTED, IN_TRUTH } from './classes.js';
import { countLabels, type LabelSink } from './count-labels.js';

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
}

export const emptyOutcomes = (count: number): Outcomes[] => {
  const classes: Outcomes[] = [];
  for (let index = 0; index < count; index++) classes.push({ tp: 0, fp: 0, fn: 0, tn: 0 });
  return classes;
};

/** Fills in the true negatives: all that is left of the total. */
export function withNegatives(classes: Outcomes[], total: number): ClassCounts {
  for (const outcomes of classes) {
    const rest = total - outcomes.tp - outcomes.fp - outcomes.fn;
    // What fractional weights leave by rounding must not hide a 0/0.
    outcomes.tn = rest < total * 1e-13 && !(Number.isInteger(rest) && rest > 0) ? 0 : rest;
  }
  return { total, classes };
}

function completed(classes: Outcomes[]): ClassCounts {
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
  const classes = emptyOutcomes(classCount);
  const { a: truth, b: predicted } = cells;
  for (let at = 0; at < truth.length; at++) {
    if (truth[at] === predicted[at]) {
      classes[truth[at]].tp += amounts[at];
    } else {
      classes[truth[at]].fn += amounts[at];
      classes[predicted[at]].fp += amounts[at];
    }
  }
  return completed(classes);
}

/** The two classes' counts, given those of the one at index `positive`. */
export function binaryCounts(outcomes: Outcomes, positive: number): ClassCounts {
  const { tp, fp, fn, tn } = outcomes;
  const other = { tp: tn, fp: fn, fn: fp, tn: tp };
  return { total: tp + fp + fn + tn, classes: positive === 0 ? [outcomes, other] : [other, outcomes] };
}

export function noRows(skipped: boolean): AciertoError {
  const cause = skipped
    ? 'Every row was left out by `ignore` or as missing'
    : 'There are no rows, or none with a weight above 0';
  return new AciertoError('no-rows', `${cause}, so there is nothing to evaluate.`);
}

/** Sums margins by dictionary id and keeps no matrix, which lets the engine take its shortest way. */
export class MarginSink implements LabelSink {
  byId: Outcomes[] = [];
  hasSkipped = false;

  constructor(readonly margins?: CellSink['margins']) {}

  add(truth: number, predicted: number, _group: number, _rows: number, weight: number): void {
    if (truth === predicted) {
      this.at(truth).tp += weight;
      return;
    }
    if (truth !== ELSEWHERE) this.at(truth).fn += weight;
    if (predicted !== ELSEWHERE) this.at(predicted).fp += weight;
  }

  skip(): void {
    this.hasSkipped = true;
  }

  undo(): void {
    this.byId = [];
  }

  /** The classes that were met, and their outcomes but for true negatives. */
  inOrder(labels: LabelDictionary, isMultilabel: boolean): [Classes, Outcomes[]] {
    const { byId } = this;
    const met = byId.map(({ tp, fp, fn }) => (tp + fn > 0 ? IN_TRUTH : 0) | (tp + fp > 0 ? IN_PREDICTED : 0));
    const { classes, indexOfId } = findClasses(labels, met, isMultilabel);
    const outcomes = emptyOutcomes(classes.keys.length);
    for (let id = 0; id < byId.length; id++) if (indexOfId[id] >= 0) outcomes[indexOfId[id]] = byId[id];
    return [classes, outcomes];
  }

  private at(id: number): Outcomes {
    while (this.byId.length <= id) this.byId.push({ tp: 0, fp: 0, fn: 0, tn: 0 });
    return this.byId[id];
  }
}

/** Typed arrays are compared by their values, and plain arrays by the ids that they are read into. */
function marginsOf(
  { truth, predicted = truth }: Batch,
  labels: LabelDictionary,
  options: Options,
): CellSink['margins'] {
  const typed = isNumericArray(truth.data);
  const alike = typed === isNumericArray(predicted.data) && !truth.categories && !predicted.categories;
  if (!typed) return { comparable: alike && options.missing !== 'skip', ignored: IGNORED };
  const [ignored] = labels.ignored;
  return {
    comparable: alike && labels.ignored.length <= 1,
    ignored: typeof ignored === 'number' ? ignored : undefined,
  };
}

/** Counts a batch of labels into margins alone. */
export function countClasses(
  engine: Counter,
  batch: Batch,
  options: Options,
): { classes: Classes; counts: ClassCounts } {
  const labels = new LabelDictionary(options);
  const sink = new MarginSink(marginsOf(batch, labels, options));
  countLabels({ engine, options, labels }, batch, sink);
  if (sink.byId.length === 0) throw noRows(sink.hasSkipped);
  const [classes, outcomes] = sink.inOrder(labels, false);
  return { classes, counts: completed(outcomes) };
}
