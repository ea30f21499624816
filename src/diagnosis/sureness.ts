// How sure a model was of a wrong answer, and the labels and score that describe it.

import type { Column } from '../dataset/column.js';
import { valueAt } from '../dataset/column.js';
import type { Dataset } from '../dataset/dataset.js';
import { encodeRows } from '../dataset/encode-rows.js';
import type { LabelSets } from '../dataset/label-sets.js';
import { areLists } from '../dataset/label-sets.js';
import type { NumberColumn } from '../dataset/numbers.js';
import { defaultThreshold } from '../dataset/task.js';
import type { FloatArray } from '../engine/arrays.js';
import { isMasked } from '../engine/types.js';
import { type Decided, flagsOf } from '../inference/by-row/sample.js';
import { compareKeys, keyOf, type LabelKey } from '../label.js';
import { thresholdOf } from '../tally/score-columns.js';

/** A wrong row's labels. Where a threshold on binary scores decides, the prediction is whether the row was flagged. */
export interface Answer {
  truth: LabelKey | LabelKey[];
  predicted: LabelKey | LabelKey[] | boolean;
  score?: number;
}

/** Reads the wrong rows of one dataset. */
export interface WrongRowReader {
  /** Absent if there are no scores, so that all mistakes are equally sure. */
  sureness?(row: number): number;
  /** What rounding took from the sureness, which parts scores such as 1e-20 and 1e-30. */
  remainder?(row: number): number;
  answer(row: number): Answer;
}

export function wrongRowReader(decided: Decided): WrongRowReader {
  const { dataset } = decided;
  const { confidence } = dataset.columns;
  switch (dataset.task.kind) {
    case 'multilabel':
      return labelSetReader(decided);
    case 'binary':
      return binaryReader(decided);
    case 'matrix':
      return scoredReader(dataset, predictedScores(dataset));
    default:
      return confidence ? scoredReader(dataset, (row) => confidence.values[row]) : { answer: labelsOf(dataset) };
  }
}

const keyAt = (column: Column, row: number): LabelKey => keyOf(valueAt(column, row)) as LabelKey;

const labelsOf =
  (dataset: Dataset) =>
  (row: number): Answer => ({
    truth: keyAt(dataset.columns.truth, row),
    predicted: keyAt(dataset.predicted as Column, row),
  });

function scoredReader(dataset: Dataset, scoreOf: (row: number) => number): WrongRowReader {
  const labels = labelsOf(dataset);
  return { sureness: scoreOf, answer: (row) => ({ ...labels(row), score: scoreOf(row) }) };
}

/** The score of each row's predicted class. Logits of different rows are not comparable, so they go through a softmax. */
function predictedScores({ columns, predicted, codebook }: Dataset): (row: number) => number {
  const { values, width } = columns.scores as NumberColumn;
  return (row) => {
    const score = values[row * width + codebook.labels.idOf(valueAt(predicted as Column, row))];
    if (!codebook.options.logits) return score;
    let sum = 0;
    for (let at = row * width; at < (row + 1) * width; at++) sum += Math.exp(values[at] - score || 0);
    return 1 / sum;
  };
}

/** Distances from an infinite threshold would all be equal. */
const finite = (threshold: number): number => (Number.isFinite(threshold) ? threshold : 0);

/** The sureness is how far the score lies past the threshold, on the wrong side. */
function binaryReader({ dataset, threshold = defaultThreshold(dataset.codebook.options) }: Decided): WrongRowReader {
  const { rows } = encodeRows(dataset);
  const [scores, isPositive] = [rows.scores as FloatArray, rows.truth as Uint8Array];
  const pivot = finite(threshold as number);
  return {
    sureness: (row) => (1 - 2 * isPositive[row]) * (scores[row] - pivot),
    remainder: (row) => (1 - 2 * isPositive[row]) * (scores[row] - (scores[row] - pivot + pivot)) || 0,
    answer: (row) => ({
      truth: keyAt(dataset.columns.truth, row),
      predicted: dataset.predicted ? keyAt(dataset.predicted, row) : !isPositive[row],
      score: scores[row],
    }),
  };
}

/** A row is as sure as its surest wrong label, and has that label's score. */
function labelSetReader(decided: Decided): WrongRowReader {
  const { dataset, threshold = defaultThreshold(decided.dataset.codebook.options) } = decided;
  const { keys, isDeclared } = dataset.codebook.labels;
  const { truth, predicted = flagsOf(decided) } = dataset.labelSets;
  const { scores } = dataset.columns;
  const keysAt = (sets: LabelSets, row: number): LabelKey[] => {
    if (!areLists(sets))
      return keys.filter(
        (_, id) => sets[row * keys.length + id] === 1 && !isMasked((truth as Uint8Array)[row * keys.length + id]),
      );
    const ids = [...new Set(sets.ids.subarray(sets.ranges[2 * row], sets.ranges[2 * row + 1]))];
    return ids.sort((a, b) => (isDeclared ? a - b : compareKeys(keys[a], keys[b]))).map((id) => keys[id]);
  };
  const labels = (row: number): Answer => ({ truth: keysAt(truth, row), predicted: keysAt(predicted, row) });
  if (!scores) return { answer: labels };

  const { values, width } = scores;
  const [has, given] = [truth as Uint8Array, predicted as Uint8Array];
  const distance = (at: number): number =>
    (1 - 2 * has[at]) * (values[at] - finite(thresholdOf(threshold, at % width)));
  const surest = (row: number): number => {
    let best = -1;
    for (let at = row * width; at < (row + 1) * width; at++)
      if (!isMasked(has[at]) && has[at] !== given[at] && (best < 0 || distance(at) > distance(best))) best = at;
    return best;
  };
  return {
    sureness: (row) => distance(surest(row)),
    answer: (row) => ({ ...labels(row), score: values[surest(row)] }),
  };
}
