// Each class's outcomes and nothing else, which is all that the one-line functions read. With no matrix to fill, the
// engine can take its shortest way.

import type { LabelSink } from '../dataset/count.js';
import { countRows } from '../dataset/count.js';
import type { Dataset } from '../dataset/dataset.js';
import type { CellSink } from '../engine/types.js';
import { ELSEWHERE } from '../engine/types.js';
import type { Cells } from './cells.js';
import { CellTable, total } from './cells.js';
import type { ClassCounts, Outcomes } from './class-counts.js';
import { completed, emptyOutcomes, noRows, withNegatives } from './class-counts.js';
import type { Classes } from './classes.js';
import { findClasses, IN_PREDICTED, IN_TRUTH } from './classes.js';
import type { SetSink } from './multilabel.js';
import { countLabelSets, FN, FP, UNKNOWN } from './multilabel.js';

export interface Margins {
  classes: Classes;
  counts: ClassCounts;
  /** Multilabel, if asked for: cells of a row's own (tp, fp, fn). */
  byRow?: Cells;
}

/** Sums margins by dictionary id. */
class MarginSink implements LabelSink {
  byId: Outcomes[] = [];
  /** Multilabel: the weight of each label's masked cells. */
  readonly masked: number[] = [];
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

  /** For each label id, where it was met. */
  met(): number[] {
    return this.byId.map(({ tp, fp, fn }) => (tp + fn > 0 ? IN_TRUTH : 0) | (tp + fp > 0 ? IN_PREDICTED : 0));
  }

  private at(id: number): Outcomes {
    while (this.byId.length <= id) this.byId.push({ tp: 0, fp: 0, fn: 0, tn: 0 });
    return this.byId[id];
  }
}

/** The engine may compare the two columns by their values only if those mean the same in both. */
function shortcutFor({ columns: { truth, predicted }, codebook: { labels } }: Dataset): CellSink['margins'] {
  const [ignored] = labels.ignored;
  return {
    comparable: !!predicted && !truth.dictionary && !predicted.dictionary && labels.ignored.length <= 1,
    ignored: typeof ignored === 'number' ? ignored : undefined,
  };
}

function countIntoMargins(dataset: Dataset, withRows: boolean): { sink: MarginSink; kept: Dataset; byRow?: Cells } {
  const sink = new MarginSink(shortcutFor(dataset));
  const kept = countRows(dataset, sink);
  if (dataset.task.kind !== 'multilabel' || kept.rows === 0) return { sink, kept };

  sink.undo();
  const { truth, predicted = truth, sums } = kept.labelSets;
  const { engine, labels } = kept.codebook;
  const byLabel: SetSink = {
    add(label, outcome, _c, rows, weight) {
      if (outcome === UNKNOWN) sink.masked[label] = (sink.masked[label] ?? 0) + weight;
      else sink.add(outcome & FN ? label : ELSEWHERE, outcome & FP ? label : ELSEWHERE, 0, rows, weight);
    },
  };
  const weights = kept.columns.weights?.values;
  const byRow = withRows || weights ? new CellTable() : undefined;
  countLabelSets(engine, { length: kept.rows, truth, predicted, weights, sums }, labels.keys.length, byLabel, byRow);
  return { sink, kept, byRow: byRow?.sorted() };
}

/** Checks a dataset. Says where each label id was met, and which rows counted. */
export function labelsMetIn(dataset: Dataset): { met: number[]; counted: Dataset } {
  const { sink, kept } = countIntoMargins(dataset, false);
  return { met: sink.met(), counted: kept };
}

export function marginsOf(dataset: Dataset, withRows = false): Margins {
  const { sink, kept, byRow } = countIntoMargins(dataset, withRows);
  const isMultilabel = dataset.task.kind === 'multilabel';
  if ((isMultilabel ? kept.rows : sink.byId.length) === 0) throw noRows(sink.hasSkipped);
  const weight = byRow ? total(byRow.weight) : kept.rows;
  const { classes, indexOfId } = findClasses(dataset.codebook.labels, sink.met(), isMultilabel);
  const outcomes = emptyOutcomes(classes.keys.length);
  for (let id = 0; id < sink.byId.length; id++) {
    const [own, sum] = [sink.byId[id], outcomes[indexOfId[id]]];
    // Every answer that is no class adds to the hidden one.
    if (sum) outcomes[indexOfId[id]] = { ...own, fp: own.fp + sum.fp };
  }
  return { classes, counts: isMultilabel ? withNegatives(outcomes, weight, sink.masked) : completed(outcomes), byRow };
}
