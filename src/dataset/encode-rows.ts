// A counted dataset with scores, confidences or label sets, as the rows that kernels read.

import type { FloatArray } from '../engine/arrays.js';
import { arrayLike, typeOf, U8 } from '../engine/arrays.js';
import { extentOf } from '../engine/count.js';
import type { Extent } from '../engine/types.js';
import type { LabelKey } from '../label.js';
import { conventionalPositive, keyOf, looksPositive } from '../label.js';
import type { Options } from '../options/types.js';
import { axisOf, encodeBytes, encodeIds } from './axis.js';
import type { Column } from './column.js';
import type { Dataset } from './dataset.js';
import type { EncodedRows } from './encoded-rows.js';
import type { FloatType } from './floats.js';
import { mixedType } from './floats.js';
import { floatTypeOf } from './numbers.js';

/** Multiclass probabilities may sum to this far from 1. */
export const ROW_SUM_SLACK = 0.02;

/** What is known of all the scores together. */
export interface ScoreFacts extends Extent {
  /** The widest that any came in. */
  type: FloatType;
  /** For two columns; a wider matrix's rows are checked with their losses. */
  pairsSumToOne: boolean;
}

export const NO_SCORES: ScoreFacts = { least: Infinity, greatest: -Infinity, type: 'float16', pairsSumToOne: true };

export const mergeFacts = (a: ScoreFacts, b: ScoreFacts): ScoreFacts => ({
  least: Math.min(a.least, b.least),
  greatest: Math.max(a.greatest, b.greatest),
  type: a.least > a.greatest ? b.type : b.least > b.greatest ? a.type : mixedType(a.type, b.type),
  pairsSumToOne: a.pairsSumToOne && b.pairsSumToOne,
});

/** The dataset's arrays are borrowed where they can be. */
export function encodeRows(dataset: Dataset): { rows: EncodedRows; facts: ScoreFacts } {
  const { columns, task, codebook } = dataset;
  const { engine, labels, options } = codebook;
  const numbers = columns.scores ?? columns.confidence;
  const pairs = task.kind === 'binary' && task.width === 2 ? numbers?.values : undefined;
  const scores = pairs ? oneOfTwo(pairs, scoredColumn(labels.keys, options), options.logits) : numbers?.values;
  const groups = dataset.groupAxis();
  const rows: EncodedRows = {
    length: dataset.rows,
    truth: encodeTruth(dataset),
    predicted: task.kind === 'multilabel' ? dataset.labelSets.predicted : undefined,
    scores,
    weights: columns.weights?.values,
    groups: groups && encodeIds(engine, groups),
  };
  if (!scores) return { rows, facts: NO_SCORES };
  const { least, greatest } = pairs && options.logits ? extentOf(engine, scores) : dataset.extent;
  const type = floatTypeOf(scores, numbers?.type);
  return { rows, facts: { least, greatest, type, pairsSumToOne: !pairs || sumToOne(pairs) } };
}

function encodeTruth(dataset: Dataset): EncodedRows['truth'] {
  const { engine, labels } = dataset.codebook;
  const { truth, predicted } = dataset.columns;
  const idsOf = (column: Column): Int32Array => encodeIds(engine, axisOf(column, labels.idOf));
  switch (dataset.task.kind) {
    case 'multilabel':
      return dataset.labelSets.truth;
    case 'matrix':
      return idsOf(truth);
    case 'confidence':
      return areEqual(idsOf(truth), idsOf(predicted as Column));
    default:
      return positiveBytes(dataset);
  }
}

function areEqual(a: Int32Array, b: Int32Array): Uint8Array {
  const equal = new Uint8Array(a.length);
  for (let row = 0; row < equal.length; row++) equal[row] = +(a[row] === b[row]);
  return equal;
}

/** Of two score columns, the one that ranks: the positive class's, or else the second. */
export function scoredColumn(keys: readonly LabelKey[], { positive }: Options): number {
  const index = positive === undefined ? conventionalPositive(keys) : keys.indexOf(keyOf(positive) as LabelKey);
  return index < 0 ? 1 : index;
}

/** Decided label by label, so that a batch need not hold both classes. The report checks that the set makes sense. */
export function positiveTest({ task, codebook: { labels, options } }: Dataset): (key: LabelKey) => boolean {
  if (task.width === 1 && options.positive === undefined) return looksPositive;
  const positive = task.width === 2 ? labels.keys[scoredColumn(labels.keys, options)] : keyOf(options.positive);
  return (key) => key === positive;
}

function positiveBytes(dataset: Dataset): Uint8Array {
  const [{ engine, labels }, { truth }] = [dataset.codebook, dataset.columns];
  const isPositive = positiveTest(dataset);
  const isBytes = typeOf(truth.values) === U8 && !truth.dictionary;
  if (isBytes && labels.keys.every((key) => key === Number(isPositive(key)))) return truth.values as Uint8Array;
  return encodeBytes(
    engine,
    axisOf(truth, (value) => Number(isPositive(keyOf(value) as LabelKey))),
  );
}

/** The scored one of two columns; of two logits, its lead over the other. */
function oneOfTwo(pairs: FloatArray, column: number, logits: boolean | undefined): FloatArray {
  const scores = logits ? new Float64Array(pairs.length / 2) : arrayLike(pairs, pairs.length / 2);
  for (let row = 0; row < scores.length; row++) {
    const score = pairs[2 * row + column];
    scores[row] = logits ? score - pairs[2 * row + 1 - column] || 0 : score;
  }
  return scores;
}

function sumToOne(pairs: FloatArray): boolean {
  for (let at = 0; at < pairs.length; at += 2)
    if (!(Math.abs(pairs[at] + pairs[at + 1] - 1) <= ROW_SUM_SLACK)) return false;
  return true;
}
