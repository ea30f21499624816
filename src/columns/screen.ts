// The careful pass, for a batch in which counting met something unusual: it finds the first bad row, or the rows to leave out.

import type { FloatArray } from '../engine/arrays.js';
import type { Counter } from '../engine/engine.js';
import { AciertoError, type Place, show } from '../errors.js';
import { axisOf } from './axis.js';
import type { Batch } from './batch.js';
import { IGNORED, type LabelDictionary, MISSING } from './dictionary.js';
import { type Values, valueAt } from './inputs.js';
import { isMissing } from './label.js';
import { type Numbers, PROBABILITY_SLACK } from './numbers.js';
import type { Options } from './options.js';

/** A row's fate. A skipped row is reported as such; a row of weight 0 is simply not there. */
export const KEPT = 0;
export const SKIPPED = 1;
const ABSENT = 2;

/** A label that is refused, unless its row is already left out. */
const FAULTY = 4;

/** An absent row gets both bits, and so is still neither kept nor counted as skipped. */
function markSkipped(fates: Uint8Array, verdicts: Uint8Array): void {
  for (let row = 0; row < fates.length; row++) fates[row] |= verdicts[row] & SKIPPED;
}

function missingValue(value: unknown, place: Place): AciertoError {
  const is = value === undefined ? 'is missing' : `is ${show(value)}, a missing value`;
  return new AciertoError(
    'missing-value',
    `${is}. Fill it in, or leave out such rows with \`missing: 'skip'\`.`,
    place,
  );
}

function firstOutside(values: FloatArray, from: number, least: number, most: number): number {
  let at = from;
  while (at < values.length && values[at] >= least && values[at] <= most) at++;
  return at;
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
    const idOf = isTruth ? dictionary.idOfTruth : dictionary.idOf;
    const verdictOf = (id: number): number =>
      id >= 0 ? KEPT : id === IGNORED || (id === MISSING && this.skips) ? SKIPPED : FAULTY;
    const { fates } = this;
    const verdicts = new Uint8Array(fates.length);
    engine.encode(
      axisOf(values, (value) => verdictOf(idOf(value))),
      verdicts,
    );
    let row = verdicts.indexOf(FAULTY);
    while (row >= 0 && fates[row] !== KEPT) row = verdicts.indexOf(FAULTY, row + 1);
    if (row >= 0) {
      const [value, place] = [valueAt(values, row), { argument: values.argument, row }];
      this.refuse(row, () => (isMissing(value) ? missingValue(value, place) : dictionary.refusal(value, place)));
    }
    if (verdicts.includes(SKIPPED)) markSkipped(fates, verdicts);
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
    const { fates } = this;
    for (let row = 0; row < data.length; row++) if (data[row] === 0) fates[row] = ABSENT;
  }

  private eachOutside(
    { argument, data, width }: Numbers,
    least: number,
    most: number,
    found: (value: number, place: Place) => void,
  ): void {
    const next = (from: number): number => firstOutside(data, from, least, most);
    for (let at = next(0); at < data.length; at = next(at + 1)) {
      const value = data[at];
      const place = { argument, row: Math.floor(at / width), column: width > 1 ? at % width : undefined };
      if (place.row >= this.end) return;
      if (this.fates[place.row] !== KEPT) continue;
      if (Number.isNaN(value)) this.missing(value, place);
      else found(value, place);
    }
  }
}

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
