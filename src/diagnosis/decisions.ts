// What a model decided for each row of a dataset whose rows have all been counted, and where that was wrong.

import { axisOf, encodeBytes, encodeIds } from '../dataset/axis.js';
import type { Column } from '../dataset/column.js';
import { encodeRows } from '../dataset/encode-rows.js';
import { type Decided, eachPredictedLabel, flagsOf, type RowSample } from '../inference/by-row/sample.js';
import { keyOf, type LabelKey } from '../label.js';

/** Rows and their threshold, with the classes of their report. */
export type Model = Pick<RowSample, 'dataset' | 'threshold' | 'ordered' | 'classes' | 'positive' | 'scored'>;

/** For each row, 1 if it has some class in truth, and 1 if it was given that class. */
export interface Sides {
  truth: Uint8Array;
  predicted: Uint8Array;
}

/** Where labels come from a threshold on binary scores, the class is the one that they score. */
export function sidesOf(decided: Decided, key: LabelKey): Sides {
  const { dataset } = decided;
  const { engine, labels } = dataset.codebook;
  if (dataset.task.kind === 'multilabel') {
    const sides = { truth: new Uint8Array(dataset.rows), predicted: new Uint8Array(dataset.rows) };
    const wanted = labels.keys.indexOf(key);
    eachPredictedLabel(decided, (row, id, inTruth, inPredicted) => {
      if (id === wanted) [sides.truth[row], sides.predicted[row]] = [+inTruth, +inPredicted];
    });
    return sides;
  }
  if (!dataset.predicted) return flaggedSides(decided);
  const side = (column: Column): Uint8Array =>
    encodeBytes(
      engine,
      axisOf(column, (label) => +(keyOf(label) === key)),
    );
  return { truth: side(dataset.columns.truth), predicted: side(dataset.predicted) };
}

const flaggedSides = (decided: Decided): Sides => ({
  truth: encodeRows(decided.dataset).rows.truth as Uint8Array,
  predicted: flagsOf(decided),
});

/** 1 for each row that the model gets wrong; for multilabel, in any label. The array is new. */
export function wrongRows(decided: Decided): Uint8Array {
  const { dataset } = decided;
  const { engine, labels } = dataset.codebook;
  if (dataset.task.kind === 'multilabel') {
    const wrong = new Uint8Array(dataset.rows);
    eachPredictedLabel(decided, (row, _id, inTruth, inPredicted) => {
      if (inTruth !== inPredicted) wrong[row] = 1;
    });
    return wrong;
  }
  if (!dataset.predicted) {
    const { truth, predicted } = flaggedSides(decided);
    return markUnequalBytes(truth, predicted);
  }
  const [truth, predicted] = [
    axisOf(dataset.columns.truth, labels.idOf),
    axisOf(dataset.predicted, labels.idOfPrediction),
  ];
  if (labels.keys.length <= 128) return markUnequalBytes(encodeBytes(engine, truth), encodeBytes(engine, predicted));
  return unequalIds(encodeIds(engine, truth), encodeIds(engine, predicted));
}

/** The rows that a second model can break. */
export function rightRows(decided: Decided): Uint8Array {
  const rows = wrongRows(decided);
  for (let row = 0; row < rows.length; row++) rows[row] ^= 1;
  return rows;
}

/** Writes over `b`. Bytes are below 128, so adding 127 sets the top bit of each that is not 0, four at a time. */
function markUnequalBytes(a: Uint8Array, b: Uint8Array): Uint8Array {
  const words = (a.byteOffset | b.byteOffset) % 4 ? 0 : a.length >>> 2;
  const [left, right] = [a, b].map(({ buffer, byteOffset }) => new Int32Array(buffer, words && byteOffset, words));
  for (let at = 0; at < words; at++) right[at] = (((left[at] ^ right[at]) + 0x7f7f7f7f) >>> 7) & 0x01010101;
  for (let row = 4 * words; row < a.length; row++) b[row] = +(a[row] !== b[row]);
  return b;
}

function unequalIds(a: Int32Array, b: Int32Array): Uint8Array {
  const unequal = new Uint8Array(a.length);
  for (let row = 0; row < a.length; row++) unequal[row] = +(a[row] !== b[row]);
  return unequal;
}
