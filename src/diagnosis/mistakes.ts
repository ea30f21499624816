// The surest mistakes among any number of rows, in memory that depends only on how many are wanted.

import { axisOf, encodeBytes } from '../dataset/axis.js';
import { positiveTest } from '../dataset/encode-rows.js';
import { option, say } from '../errors/wording.js';
import type { Decided } from '../inference/by-row/sample.js';
import { keyOf, type Label, type LabelKey, WRONG_TAG } from '../label.js';
import { type Rules, wholeNumber } from '../options/check.js';
import { OPTION_RULES } from '../options/rules.js';
import { type Model, sidesOf, wrongRows } from './decisions.js';
import { type Answer, type WrongRowReader, wrongRowReader } from './sureness.js';

export interface MistakeQuery {
  /** How many to list, 20 by default. */
  top?: number;
  /** Only rows of this true class. For multilabel, rows in which this label was missed. */
  truth?: Label;
  /** Only rows that were given this class. For multilabel, rows that were wrongly given this label. */
  predicted?: Label;
}

export const MISTAKE_RULES: Rules = {
  top: /* @__PURE__ */ wholeNumber(1, Number.MAX_SAFE_INTEGER),
  truth: (value) => OPTION_RULES.positive?.(value),
  predicted: (value) => OPTION_RULES.positive?.(value),
};

export interface Mistake {
  /** Its number in the input, from 0. */
  row: number;
  /** Null for no entity, and for a prediction that is no answer. */
  truth: Label | Label[] | null;
  predicted: Label | Label[] | null;
  /** A binary score, a confidence, the predicted class's score, or for multilabel that of the surest wrong label. */
  score?: number;
}

/** Plain data, so that a thread can post it. */
export interface Collected<Attached> {
  sureness: number;
  remainder: number;
  /** Absent until the row's batch has been gone through. */
  found?: Answer & { attached: Attached };
  /** Within its batch. */
  row: number;
}

const DEFAULT_TOP = 20;
const BLOCK = 2 ** 12;

/** Infinite distances leave NaN, which counts as equal. */
const surestFirst = (a: Collected<unknown>, b: Collected<unknown>): number =>
  b.sureness - a.sureness || b.remainder - a.remainder;

/** Takes batches in the order of the input. Sorting is stable, so equally sure mistakes stay in that order. */
export class MistakeCollector<Attached> {
  private entries: Collected<Attached>[] = [];
  /** The last of a full list, which a mistake must beat. */
  private bar: Collected<Attached> | undefined;
  private readonly top: number;

  constructor(private readonly query: MistakeQuery) {
    this.top = query.top ?? DEFAULT_TOP;
  }

  /**
   * Adds rows that have all been counted. `attach` is asked only about those that are on the list when the batch ends.
   * `where` has 1 for the rows to look at; with another model's `rightRows`, they are the rows that this one broke.
   */
  add(batch: Decided, attach: (row: number) => Attached, where?: Uint8Array): void {
    const { rows, task } = batch.dataset;
    const hasScores = task.width > 0 || task.kind === 'confidence';
    if (rows === 0 || (this.bar && !hasScores)) return;
    const [wanted, reader] = [this.wantedRows(batch, where), wrongRowReader(batch)];
    const block = new Uint32Array(BLOCK);
    for (let start = 0; start < rows && (hasScores || !this.bar); start += BLOCK)
      this.offer(listRows(wanted, start, block), reader);
    this.trim();
    for (const entry of this.entries) entry.found ??= { ...reader.answer(entry.row), attached: attach(entry.row) };
  }

  state(): readonly Collected<Attached>[] {
    return this.entries;
  }

  /** Adds the state of a collector whose rows came after all those so far. */
  absorb(entries: readonly Collected<Attached>[]): void {
    this.entries = this.entries.concat(entries);
    this.trim();
  }

  /** Only when all rows are known are the classes, so this is where a query for one that does not exist is refused, by its option's name. */
  list(
    { ordered, classes, scored }: Omit<Model, 'dataset'>,
    names = { truth: 'truth', predicted: 'predicted' },
  ): (Omit<Mistake, 'row'> & { attached: Attached })[] {
    const { truth, predicted } = this.query;
    if (truth !== undefined) ordered.classes.indexOf(truth, say`${option(names.truth)}`);
    if (predicted !== undefined) classes.indexOf(predicted, say`${option(names.predicted)}`);
    const labelOf = (key: LabelKey): Label => ordered.classes.labels[ordered.classes.find(key)];
    const named = (given: Answer['predicted']): Mistake['predicted'] => {
      if (typeof given === 'boolean') return classes.labels[given ? scored : 1 - scored];
      return Array.isArray(given) ? given.map(labelOf) : (labelOf(given) ?? null);
    };
    return this.entries
      .flatMap(({ found }) => found ?? [])
      .map((found) => ({ ...found, truth: named(found.truth), predicted: named(found.predicted) }));
  }

  private wantedRows(batch: Decided, where: Uint8Array | undefined): Uint8Array {
    const [truth, predicted] = [keyOf(this.query.truth), keyOf(this.query.predicted)];
    const wanted = wrongRows(batch);
    if (where) keepWhere(wanted, where, 1);
    // Beside its entities, a sequence has a sample for each token.
    if (batch.dataset.codebook.options.spans) keepWhere(wanted, sidesOf(batch, WRONG_TAG).predicted, 0);
    if (truth !== undefined) keepTruth(wanted, batch, truth);
    if (predicted !== undefined) keepPredicted(wanted, batch, predicted);
    return wanted;
  }

  private offer(rows: Uint32Array, { sureness, remainder }: WrongRowReader): void {
    let least = this.bar?.sureness ?? -Infinity;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      const own = sureness ? sureness(row) : 0;
      if (own < least) continue;
      const entry = { sureness: own, remainder: remainder?.(row) ?? 0, row };
      if (this.bar && surestFirst(entry, this.bar) >= 0) continue;
      if (this.entries.push(entry) < 2 * this.top) continue;
      this.trim();
      least = this.bar?.sureness ?? least;
    }
  }

  private trim(): void {
    this.entries.sort(surestFirst).splice(this.top);
    this.bar = this.entries[this.top - 1];
  }
}

function keepTruth(wanted: Uint8Array, batch: Decided, key: LabelKey): void {
  const { task, codebook, columns } = batch.dataset;
  if (task.kind === 'multilabel') keepSide(wanted, batch, key, 1);
  else {
    const isOfClass = axisOf(columns.truth, (label) => +(keyOf(label) === key));
    keepWhere(wanted, encodeBytes(codebook.engine, isOfClass), 1);
  }
}

function keepPredicted(wanted: Uint8Array, batch: Decided, key: LabelKey): void {
  const { dataset } = batch;
  // Binary scores that do not flag a row give it whichever class is not the positive one.
  const isUnflagged = dataset.task.kind === 'binary' && !dataset.predicted && !positiveTest(dataset)(key);
  keepSide(wanted, batch, key, +isUnflagged);
}

/** Keeps the rows that have a class in truth and not in their prediction, or with `inTruth` 0 the other way round. */
function keepSide(wanted: Uint8Array, batch: Decided, key: LabelKey, inTruth: number): void {
  const { truth, predicted } = sidesOf(batch, key);
  keepWhere(wanted, truth, inTruth);
  keepWhere(wanted, predicted, 1 - inTruth);
}

function keepWhere(wanted: Uint8Array, bytes: Uint8Array, value: number): void {
  const flip = 1 - value;
  for (let row = 0; row < wanted.length; row++) wanted[row] &= bytes[row] ^ flip;
}

/** The wanted rows of one block, with no branch on them. */
function listRows(wanted: Uint8Array, start: number, block: Uint32Array): Uint32Array {
  let count = 0;
  for (let row = start, end = Math.min(wanted.length, start + block.length); row < end; row++) {
    block[count] = row;
    count += wanted[row];
  }
  return block.subarray(0, count);
}
