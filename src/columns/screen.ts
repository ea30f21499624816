// The careful pass, for a batch in which counting met something unusual: it finds the first bad row, or the rows to leave out.

import type { Axis, Counter } from '../engine/engine.js';
import { AciertoError, type Place, show } from '../errors.js';
import { axisOf } from './axis.js';
import type { Batch } from './batch.js';
import { IGNORED, INVALID, type LabelDictionary, MISSING } from './dictionary.js';
import { type Values, valueAt } from './inputs.js';
import type { Numbers } from './numbers.js';
import type { Options } from './options.js';
import { take } from './take.js';

/** A row's fate. A skipped row is reported as such; a row of weight 0 is simply not there. */
export const KEPT = 0;
export const SKIPPED = 1;
export const ABSENT = 2;

const BLOCK = 2 ** 16;

function missingValue(value: unknown, place: Place): AciertoError {
  const is = value === undefined ? 'is missing' : `is ${show(value)}, a missing value`;
  return new AciertoError(
    'missing-value',
    `${is}. Fill it in, or leave out such rows with \`missing: 'skip'\`.`,
    place,
  );
}

/** Decides the fates of a batch's rows, and keeps the fault in the earliest row. */
export class Screening {
  readonly fates: Uint8Array;
  private fault: AciertoError | undefined;
  /** Rows from here on need no looking at. */
  private end: number;
  private readonly skips: boolean;

  constructor(batch: Batch, options: Options, fates: Uint8Array = new Uint8Array(batch.rows)) {
    this.fates = fates;
    this.end = batch.rows;
    this.skips = options.missing === 'skip';
    if (batch.weights) this.markAbsent(batch.weights);
  }

  refuse(row: number, fault: () => AciertoError): void {
    if (row >= this.end) return;
    this.fault = fault();
    this.end = row;
  }

  missing(value: unknown, place: Place): void {
    if (this.skips) this.fates[place.row] = SKIPPED;
    else this.refuse(place.row, () => missingValue(value, place));
  }

  labels(engine: Counter, values: Values, dictionary: LabelDictionary, isTruth: boolean): void {
    const axis = axisOf(values, isTruth ? dictionary.idOfTruth : dictionary.idOf);
    const ids = new Int32Array(Math.min(BLOCK, this.end));
    const { fates } = this;
    for (let start = 0; start < this.end; start += BLOCK) {
      const length = Math.min(BLOCK, this.end - start);
      const block: Axis = {
        length,
        read: (from, to) => axis.read(start + from, start + to),
        idOf: (value) => axis.idOf(value),
      };
      engine.encode(block, ids);
      for (let row = start; row < start + length; row++) {
        const id = ids[row - start];
        if (id >= 0 || fates[row] !== KEPT) continue;
        const place = { argument: values.argument, row };
        if (id === IGNORED) fates[row] = SKIPPED;
        if (id === MISSING) this.missing(valueAt(values, row), place);
        if (id === INVALID) this.refuse(row, () => dictionary.refusal(valueAt(values, row), place));
      }
    }
  }

  /** Scores, confidences and weights. */
  numbers({ scores, confidence, weights }: Batch): void {
    if (scores) this.eachOutside(scores, -Infinity, Infinity, () => {});
    if (confidence) {
      this.eachOutside(confidence, -PROBABILITY_SLACK, 1 + PROBABILITY_SLACK, (value, place) => {
        this.refuse(
          place.row,
          () =>
            new AciertoError(
              'invalid-score',
              `is ${value}, but a confidence is a probability. Scale the column to lie from 0 to 1.`,
              place,
            ),
        );
      });
    }
    if (weights) {
      this.eachOutside(weights, 0, Number.MAX_VALUE, (value, place) => {
        this.refuse(
          place.row,
          () =>
            new AciertoError(
              'invalid-weight',
              `is ${value}, but a weight is finite and 0 or more. Give it 0 to leave the row out.`,
              place,
            ),
        );
      });
    }
  }

  /** Throws the first fault, if there is one. */
  finish(): Uint8Array {
    if (this.fault) throw this.fault;
    return this.fates;
  }

  private markAbsent({ data }: Numbers): void {
    for (let row = 0; row < data.length; row++) if (data[row] === 0) this.fates[row] = ABSENT;
  }

  private eachOutside(
    { argument, data, width }: Numbers,
    least: number,
    most: number,
    found: (value: number, place: Place) => void,
  ): void {
    for (let at = 0, end = this.end * width; at < end; at++) {
      const value = data[at];
      if (value >= least && value <= most) continue;
      const place = { argument, row: Math.floor(at / width), column: width > 1 ? at % width : undefined };
      if (place.row >= this.end) return;
      if (this.fates[place.row] !== KEPT) continue;
      if (Number.isNaN(value)) this.missing(value, place);
      else found(value, place);
    }
  }
}

/** A probability may lie this far outside [0, 1], and is then clipped. */
export const PROBABILITY_SLACK = 1e-4;

/** The fates of a batch with one label a row. `fates` may bring rows already left out for another reason. */
export function screenRows(
  engine: Counter,
  batch: Batch,
  dictionary: LabelDictionary,
  options: Options,
  fates?: Uint8Array,
): Uint8Array {
  const screening = new Screening(batch, options, fates);
  screening.labels(engine, batch.truth, dictionary, true);
  if (batch.predicted) screening.labels(engine, batch.predicted, dictionary, false);
  screening.numbers(batch);
  return screening.finish();
}

export function rowsWithFate(fates: Uint8Array, fate: number): Uint32Array {
  let count = 0;
  for (let row = 0; row < fates.length; row++) count += +(fates[row] === fate);
  const rows = new Uint32Array(count + 1);
  for (let row = 0, at = 0; row < fates.length; row++) {
    rows[at] = row;
    at += +(fates[row] === fate);
  }
  return rows.subarray(0, count);
}

export function takeColumn<T extends Values | Numbers | undefined>(column: T, order: Uint32Array): T {
  return column && { ...column, rows: order.length, data: take(column.data, order, column.width) };
}

export function takeBatch(batch: Batch, order: Uint32Array): Batch {
  return {
    ...batch,
    rows: order.length,
    truth: takeColumn(batch.truth, order),
    predicted: takeColumn(batch.predicted, order),
    scores: takeColumn(batch.scores, order),
    confidence: takeColumn(batch.confidence, order),
    weights: takeColumn(batch.weights, order),
    groups: batch.groups.map((column) => takeColumn(column, order)),
  };
}
