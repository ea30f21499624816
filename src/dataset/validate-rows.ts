// The careful pass, for a dataset in which counting met something unusual: it finds the first bad row, or the rows to leave out.

import type { FloatArray } from '../engine/arrays.js';
import { type Extent, isMasked } from '../engine/types.js';
import type { Place } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { isMissing, keyOf } from '../label.js';
import type { IdOf } from './axis.js';
import { axisOf, encodeBytes } from './axis.js';
import type { NamedColumn } from './column.js';
import { isNested, placeOfValue, rowOfValue, valueAt } from './column.js';
import type { Dataset } from './dataset.js';
import { indicatorOf, truthIndicators } from './label-sets.js';
import { IGNORED, INVALID, type LabelDictionary, MISSING } from './labels.js';
import type { NumberColumn } from './numbers.js';
import { UNIT_RANGE } from './numbers.js';

/** A row's status. A skipped row is reported as such; a row of weight 0 is simply not there. */
export const KEPT = 0;
export const SKIPPED = 1;
const ABSENT = 2;

/** A value that is refused, unless its row is already left out. */
const FAULTY = 4;

/** Each row's status. Throws the fault in the earliest row, if there is one. */
export function validateRows(dataset: Dataset): Uint8Array {
  const { truth, predicted, scores, confidence, weights, clusters, folds } = dataset.columns;
  const validator = new RowValidator(dataset);
  if (weights) markAbsent(validator.status, weights.values);
  validator.checkLabels(truth, true);
  if (predicted) validator.checkLabels(predicted, false);
  if (scores) validator.checkNumbers(scores, { least: -Infinity, greatest: Infinity }, missingValue, validator.masks);
  if (confidence) validator.checkNumbers(confidence, UNIT_RANGE, notAConfidence);
  if (weights) validator.checkNumbers(weights, { least: 0, greatest: Number.MAX_VALUE }, notAWeight);
  for (const column of [clusters, folds]) if (column) validator.checkValues(column, idCheck, notAnId);
  if (validator.fault) throw offeringAbstain(validator.fault, dataset);
  return validator.status;
}

/** Skipping a row that the model left unanswered would flatter it, so that way out comes second. */
function offeringAbstain(fault: AciertoError, { columns, task }: Dataset): AciertoError {
  const { code, reason, place, value } = fault;
  if (code !== 'missing-value' || task.kind !== 'labels' || place?.argument !== columns.predicted?.argument)
    return fault;
  const advice = say`If the model gave no answer, count that as a miss with ${option('abstain')}. Otherwise fill it in, or leave out such rows with ${option('missing', 'skip')}.`;
  return new AciertoError(code, reason, advice, { place, ...(value !== undefined && { value }) });
}

type Refusal = (value: unknown, place: Place) => AciertoError;

const missingValue: Refusal = (value, place) => {
  const advice = say`Fill it in, or leave out such rows with ${option('missing', 'skip')}.`;
  return Number.isNaN(value)
    ? new AciertoError('missing-value', 'a missing value.', advice, { place, value })
    : new AciertoError('missing-value', 'is missing.', advice, { place });
};

const notAConfidence: Refusal = (value, place) =>
  new AciertoError('invalid-score', 'but a confidence is a probability.', 'Scale the column to lie from 0 to 1.', {
    place,
    value,
  });

const notAWeight: Refusal = (value, place) =>
  new AciertoError('invalid-weight', 'but a weight is finite and 0 or more.', 'Give it 0 to leave the row out.', {
    place,
    value,
  });

/** A cluster or a fold may be named by a fraction too. */
export const idCheck: IdOf = (value) =>
  isMissing(value) ? MISSING : typeof value === 'number' || keyOf(value) !== undefined ? 0 : INVALID;

const notAnId: Refusal = (value, place) =>
  new AciertoError('invalid-column', 'which names nothing.', 'Use text, numbers or booleans.', { place, value });

const notAnIndicator: Refusal = (value, place) => {
  const advice =
    keyOf(value) === undefined
      ? say`To evaluate probabilities, pass them as ${option('scores')}.`
      : say`If the numbers are the labels themselves, set ${option('labelLists')}.`;
  return new AciertoError('invalid-label', 'but an indicator is 0 or 1.', advice, { place, value });
};

function notATruth(value: unknown, place: Place, { ignored }: LabelDictionary): AciertoError {
  const key = keyOf(value);
  if (typeof key !== 'number') return notAnIndicator(value, place);
  const advice = ignored.includes(key)
    ? say`${option('ignore')} cannot mask it, since it also names a label. Mark unknown cells with -1, or name the columns in ${option('labels')}.`
    : say`If it marks an unknown cell, set ${option('ignore', key)}. If the numbers are the labels themselves, set ${option('labelLists')}.`;
  return new AciertoError('invalid-label', 'but an indicator is 0 or 1.', advice, { place, value });
}

class RowValidator {
  readonly status: Uint8Array;
  fault: AciertoError | undefined;
  /** Indicator truth, once it is checked. A masked cell's prediction and score are not looked at. */
  masks: Uint8Array | undefined;
  /** Rows from here on need no looking at. */
  private end: number;
  private readonly skipsMissing: boolean;

  constructor(private readonly dataset: Dataset) {
    this.status = new Uint8Array(dataset.rows);
    this.end = dataset.rows;
    this.skipsMissing = dataset.codebook.options.missing === 'skip';
  }

  /** One label a row, lists of labels, or indicators. */
  checkLabels(column: NamedColumn, isTruth: boolean): void {
    const { labels } = this.dataset.codebook;
    if (column.width !== undefined && isTruth) this.checkIndicatorTruth(column, column.width);
    else if (column.width !== undefined) this.checkValues(column, indicatorOf, notAnIndicator, this.masks);
    else {
      const idOf = column.lists ? labels.idOf : isTruth ? labels.idOfTruth : labels.idOfPrediction;
      this.checkValues(column, idOf, (value, place) => labels.refusal(value, place));
    }
  }

  /** A row with no known cell is skipped. */
  private checkIndicatorTruth(column: NamedColumn, width: number): void {
    const { codebook, labelSets } = this.dataset;
    this.checkValues(column, truthIndicators(codebook), (value, place) => notATruth(value, place, codebook.labels));
    const masks = labelSets.truth as Uint8Array;
    for (let row = 0; row < this.end; row++) {
      let at = row * width;
      while (at < (row + 1) * width && isMasked(masks[at])) at++;
      if (at === (row + 1) * width) this.status[row] |= SKIPPED;
    }
    this.masks = masks;
  }

  checkValues(column: NamedColumn, idOf: IdOf, refusal: Refusal, masks?: Uint8Array): void {
    const { engine } = this.dataset.codebook;
    const verdictOf = (id: number): number =>
      id >= 0 ? KEPT : id === IGNORED || (id === MISSING && this.skipsMissing) ? SKIPPED : FAULTY;
    const { argument, lists } = column;
    if (lists?.validity) for (const row of indexesOf(lists.validity, 0)) this.reject(null, { argument, row }, refusal);
    const verdicts = encodeBytes(
      engine,
      axisOf(column, (value) => verdictOf(idOf(value))),
    );
    for (let at = 0; masks && at < masks.length; at++) if (isMasked(masks[at])) verdicts[at] = KEPT;
    if (!isNested(column)) markSkipped(this.status, verdicts);
    else for (const at of indexesOf(verdicts, SKIPPED)) this.status[rowOfValue(column, at)] |= SKIPPED;
    for (const at of indexesOf(verdicts, FAULTY))
      if (!this.reject(valueAt(column, at), placeOfValue(column, at), refusal)) return;
  }

  checkNumbers(column: NumberColumn, { least, greatest }: Extent, refusal: Refusal, masks?: Uint8Array): void {
    const { values, width } = column;
    const named = width > 1 ? column : { ...column, width: undefined };
    const next = (from: number): number => firstOutside(values, from, least, greatest);
    for (let at = next(0); at < values.length; at = next(at + 1))
      if (!(masks && isMasked(masks[at])) && !this.reject(values[at], placeOfValue(named, at), refusal)) return;
  }

  /** Skips or refuses the row of a value that cannot be used. False once later rows no longer matter. */
  private reject(value: unknown, place: Place, refusal: Refusal): boolean {
    const { row } = place;
    if (row >= this.end) return false;
    if (this.status[row] !== KEPT) return true;
    if (isMissing(value) && this.skipsMissing) {
      this.status[row] = SKIPPED;
      return true;
    }
    this.fault = (isMissing(value) ? missingValue : refusal)(value, this.dataset.inputPlace(place));
    this.end = row;
    return false;
  }
}

function* indexesOf(bytes: Uint8Array, wanted: number): Generator<number> {
  for (let at = bytes.indexOf(wanted); at >= 0; at = bytes.indexOf(wanted, at + 1)) yield at;
}

function markAbsent(status: Uint8Array, weights: FloatArray): void {
  for (let row = 0; row < weights.length; row++) if (weights[row] === 0) status[row] = ABSENT;
}

/** An absent row gets both bits, and so is still neither kept nor counted as skipped. */
function markSkipped(status: Uint8Array, verdicts: Uint8Array): void {
  if (!verdicts.includes(SKIPPED)) return;
  for (let row = 0; row < status.length; row++) status[row] |= verdicts[row] & SKIPPED;
}

function firstOutside(values: FloatArray, from: number, least: number, most: number): number {
  let at = from;
  while (at < values.length && values[at] >= least && values[at] <= most) at++;
  return at;
}
