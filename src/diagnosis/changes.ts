// The rows that only one of two models gets right. Rows count by their weight, as in a report.

import { eachPredictedLabel } from '../inference/by-row/sample.js';
import { haveSameClasses, type Pair } from '../inference/paired/choose.js';
import type { ComparedModel } from '../inference/paired/compared-model.js';
import type { Label } from '../label.js';
import type { Cells } from '../tally/cells.js';

export interface ClassChange {
  label: Label;
  onlyA: number;
  onlyB: number;
}

export interface Change {
  a: string;
  b: string;
  /** Rows that the first model gets right and the second gets wrong. */
  onlyA: number;
  onlyB: number;
  /** By true class. For multilabel, the rows in which only one of the models gets that label right. */
  classes: ClassChange[];
}

type Counts = Omit<Change, 'a' | 'b'>;
type NamedModel = ComparedModel & { name: string };

/** None unless both models label the same classes. `joint` gives the pair's `jointCells`. */
export function changesBetween(pair: readonly [NamedModel, NamedModel], joint: () => Cells): Change[] {
  const [a, b] = pair;
  if (!(a.evidence.counts && b.evidence.counts && haveSameClasses(pair))) return [];
  const counts = a.dataset.task.kind === 'multilabel' ? changesInLabelSets(pair) : changesInLabels(pair, joint());
  return [{ a: a.name, b: b.name, ...counts }];
}

const unchanged = (label: Label): ClassChange => ({ label, onlyA: 0, onlyB: 0 });

function changesInLabels(pair: Pair, joint: Cells): Counts {
  const { keys, labels } = pair[0].ordered.classes;
  // A class that a model's report lacks is part of "the rest", which comes first.
  const [inA, inB] = pair.map((model) => keys.map((key) => Math.max(0, model.classes.find(key))));
  const change = { onlyA: 0, onlyB: 0, classes: labels.map(unchanged) };
  for (const [at, truth] of joint.a.entries()) {
    const [isRightA, isRightB] = [joint.b[at] === inA[truth], joint.c[at] === inB[truth]];
    // With `spans`, only true entities count. The hidden classes hold tokens, and what is no entity.
    if (isRightA === isRightB || truth >= labels.length) continue;
    const side = isRightA ? 'onlyA' : 'onlyB';
    change[side] += joint.weight[at];
    change.classes[truth][side] += joint.weight[at];
  }
  return change;
}

/** A row is right if all its labels are. The classes are the first model's, and then any that only the second has. */
function changesInLabelSets(pair: Pair): Counts {
  const [first, second] = pair;
  const { rows, columns } = first.dataset;
  const labels = [...first.classes.labels, ...second.classes.labels.filter((label) => first.classes.find(label) < 0)];
  const indexOf = new Map(labels.map((label, index) => [label, index]));
  const [a, b] = pair.map((model) => wrongLabels(model, indexOf));
  const change = { onlyA: 0, onlyB: 0, classes: labels.map(unchanged) };
  /** For each label, one more than the last row in which the other model got it wrong. */
  const wrongIn = new Int32Array(labels.length);
  const addUnshared = (own: WrongLabels, other: WrongLabels, side: 'onlyA' | 'onlyB'): void => {
    wrongIn.fill(0);
    for (let row = 0; row < rows; row++) {
      const weight = columns.weights?.values[row] ?? 1;
      if (own.ends[row + 1] > own.ends[row] && other.ends[row + 1] === other.ends[row]) change[side] += weight;
      for (let at = other.ends[row]; at < other.ends[row + 1]; at++) wrongIn[other.labels[at]] = row + 1;
      for (let at = own.ends[row]; at < own.ends[row + 1]; at++)
        if (wrongIn[own.labels[at]] !== row + 1) change.classes[own.labels[at]][side] += weight;
    }
  };
  addUnshared(b, a, 'onlyA');
  addUnshared(a, b, 'onlyB');
  return change;
}

/** Row r's wrong labels lie from ends[r] up to ends[r + 1]. */
interface WrongLabels {
  ends: Uint32Array;
  labels: Int32Array;
}

function wrongLabels(model: ComparedModel, indexOf: ReadonlyMap<Label, number>): WrongLabels {
  const { rows, codebook } = model.dataset;
  const indexes = codebook.labels.keys.map((key) => indexOf.get(codebook.labels.labelOf(key)) as number);
  const ends = new Uint32Array(rows + 1);
  let [labels, count] = [new Int32Array(rows), 0];
  eachPredictedLabel(model, (row, id, inTruth, inPredicted) => {
    if (inTruth === inPredicted) return;
    if (count === labels.length) {
      const full = labels;
      labels = new Int32Array(2 * count);
      labels.set(full);
    }
    labels[count++] = indexes[id];
    ends[row + 1]++;
  });
  for (let row = 0; row < rows; row++) ends[row + 1] += ends[row];
  return { ends, labels };
}
