// A screened batch with scores or confidences, as `Rows`.

import { axisOf, axisOfIds, type IdOf } from '../columns/axis.js';
import type { Batch } from '../columns/batch.js';
import type { LabelDictionary } from '../columns/dictionary.js';
import type { Values } from '../columns/inputs.js';
import { conventionalPositive, keyOf, type LabelKey, looksPositive } from '../columns/label.js';
import type { Numbers } from '../columns/numbers.js';
import type { Options } from '../columns/options.js';
import { arrayLike, type FloatArray, isNumericArray, typeOf, U8 } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import type { Reader } from './count-labels.js';
import type { Form } from './form.js';
import type { Rows } from './rows.js';

/** Multiclass probabilities may sum to this far from 1. */
export const ROW_SUM_SLACK = 0.02;

function encodeIds(engine: Engine, values: Values, idOf: IdOf): Int32Array {
  const ids = new Int32Array(values.rows);
  engine.encode(axisOf(values, idOf), ids);
  return ids;
}

export function groupIds({ engine, groups }: Reader, batch: Batch): Int32Array | undefined {
  if (!groups || batch.groups.length === 0) return undefined;
  const ids = new Int32Array(batch.rows);
  engine.encode(groups.axis(engine, batch.groups), ids);
  return ids;
}

/** Of two score columns, the one that ranks: the positive class's, or else the second. */
export function scoredColumn(keys: readonly LabelKey[], { positive }: Options): number {
  const index = positive === undefined ? conventionalPositive(keys) : keys.indexOf(keyOf(positive) as LabelKey);
  return index < 0 ? 1 : index;
}

/** Decided label by label, so that a batch need not hold both classes. The report checks that the set makes sense. */
function positiveTest(labels: LabelDictionary, form: Form, options: Options): (key: LabelKey) => boolean {
  if (form.width === 1 && options.positive === undefined) return looksPositive;
  const positive = form.width === 2 ? labels.keys[scoredColumn(labels.keys, options)] : keyOf(options.positive);
  return (key) => key === positive;
}

function positiveBytes({ engine, labels, options }: Reader, truth: Values, form: Form): Uint8Array {
  const isPositive = positiveTest(labels, form, options);
  const isBytes = isNumericArray(truth.data) && typeOf(truth.data) === U8 && !truth.categories;
  if (isBytes && labels.keys.every((key) => key === Number(isPositive(key)))) return truth.data as Uint8Array;
  const bytes = new Uint8Array(truth.rows);
  engine.encode(
    axisOf(truth, (value) => Number(isPositive(keyOf(value) as LabelKey))),
    bytes,
  );
  return bytes;
}

/** The scored one of two columns; of two logits, its lead over the other. */
function oneOfTwo(data: FloatArray, column: number, logits: boolean | undefined): FloatArray {
  const scores = logits ? new Float64Array(data.length / 2) : arrayLike(data, data.length / 2);
  for (let row = 0; row < scores.length; row++) {
    const score = data[2 * row + column];
    scores[row] = logits ? score - data[2 * row + 1 - column] || 0 : score;
  }
  return scores;
}

export function pairsSumToOne({ data }: Numbers): boolean {
  for (let at = 0; at < data.length; at += 2)
    if (!(Math.abs(data[at] + data[at + 1] - 1) <= ROW_SUM_SLACK)) return false;
  return true;
}

function rightBytes({ engine, labels }: Reader, truth: Values, predicted: Values): Uint8Array {
  const [actual, given] = [truth, predicted].map((values) => encodeIds(engine, values, labels.idOf));
  const right = new Uint8Array(truth.rows);
  for (let row = 0; row < right.length; row++) right[row] = +(actual[row] === given[row]);
  return right;
}

/** The batch's arrays are borrowed where they can be. */
export function toRows(reader: Reader, batch: Batch, form: Form): Rows {
  const { engine, labels, options } = reader;
  const { truth, predicted, confidence } = batch;
  const rowsWith = (truth: Rows['truth'], scores: FloatArray): Rows => ({
    length: batch.rows,
    truth,
    scores,
    weights: batch.weights?.data,
    groups: groupIds(reader, batch),
  });
  if (confidence && predicted) return rowsWith(rightBytes(reader, truth, predicted), confidence.data);
  const { data } = batch.scores as Numbers;
  if (form.kind === 'matrix') return rowsWith(encodeIds(engine, truth, labels.idOf), data);
  const scores = form.width === 2 ? oneOfTwo(data, scoredColumn(labels.keys, options), options.logits) : data;
  return rowsWith(positiveBytes(reader, truth, form), scores);
}

/** Reads a plain array once, for a batch that will be gone through more than once. */
export function asCodes(engine: Engine, values: Values): Values {
  if (isNumericArray(values.data)) return values;
  const categories: unknown[] = [];
  const codes = new Map<unknown, number>();
  const data = encodeIds(engine, values, (value) => {
    if (!codes.has(value)) codes.set(value, categories.push(value) - 1);
    return codes.get(value) as number;
  });
  return { ...values, data, categories };
}

/** How many rows each group has. */
export function countRows(engine: Engine, rows: Rows, add: (group: number, rows: number) => void): void {
  if (rows.groups)
    engine.tabulate([axisOfIds(rows.groups)], undefined, { add: (group, _b, _c, count) => add(group, count) });
  else add(0, rows.length);
}
