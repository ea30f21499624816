// Columns as features: a byte a row, and the conditions that can be put on it.

import { axisOf, encodeBytes, encodeIds, withoutValidity } from '../../dataset/axis.js';
import type { NamedColumn } from '../../dataset/column.js';
import { isNested } from '../../dataset/column.js';
import { takeRows } from '../../dataset/column-rows.js';
import type { GroupValue } from '../../dataset/groups.js';
import { asOneNumber } from '../../dataset/numbers.js';
import { typeOf, U8 } from '../../engine/arrays.js';
import { binByCuts, greatestCode } from '../../engine/diagnosis.js';
import type { Engine } from '../../engine/engine.js';
import type { Coded, CodeRange } from '../../engine/js/diagnosis-types.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { Random } from '../../inference/random.js';
import { isMissing, keyOf } from '../../label.js';

/** With a code for missing values, they fit in a byte. */
export const MAX_VALUES = 255;
/** A numeric feature with no more values than this is not cut. */
const FEW_NUMBERS = 10;
/** Deciles are read from this many rows, which puts them within about 0.003 of their share. */
const SAMPLE_ROWS = 2 ** 15;

/** The rows with one value, which is null for the missing ones, or those with `from <= x < to`. */
export type Condition = { feature: string; value: GroupValue } | { feature: string; from: number; to: number };

/** A condition, as the codes that meet it. */
export interface Choice extends CodeRange {
  condition: Condition;
}

export interface Feature extends Coded {
  choices: Choice[];
}

export function featureOf(engine: Engine, name: string, column: NamedColumn): Feature {
  if (isNumeric(column)) {
    const sample = numbersOf(sampleOf(column)).sort();
    const asValues = distinctIn(sample) <= FEW_NUMBERS && categorical(engine, name, column, FEW_NUMBERS);
    return asValues || cut(engine, name, column, decilesOf(sample));
  }
  const feature = categorical(engine, name, column, MAX_VALUES);
  if (feature) return feature;
  throw new AciertoError(
    'limit-exceeded',
    `The feature ${show(name)} has more than ${MAX_VALUES} values, which is the limit.`,
    'Leave it out if it is an id or free text, and otherwise put its rare values together.',
  );
}

/** Whether a column is worth searching when nobody named it: it varies, and is no id, free text or list. */
export function canServe(engine: Engine, name: string, column: NamedColumn): boolean {
  if (isNested(column) || column.rows === 0) return false;
  if (!isNumeric(column)) {
    const values = column.dictionary?.every(isValue) && categorical(engine, name, column, MAX_VALUES)?.codes;
    const used = values ? new Set(values).size : 0;
    return used > 1 && used <= column.rows / 2;
  }
  const sample = numbersOf(sampleOf(column));
  const sorted = sample.toSorted();
  const distinct = distinctIn(sorted);
  if (distinct <= FEW_NUMBERS || column.type === 'time' || !sample.every(Number.isInteger)) return distinct > 1;
  // Whole numbers are ids if they are named so, are hashes, or are all different and either rise or leave few gaps.
  const [least, greatest] = [sorted[0], sorted[sorted.length - 1]];
  if (/(^|[\W_])(id|ID|Id)$|[a-z](Id|ID)$/.test(name) || !Number.isSafeInteger(Math.max(-least, greatest)))
    return false;
  const isCounter = greatest - least < 2 * column.rows || sample.every((value, at) => value === sorted[at]);
  return distinct < sample.length || !isCounter;
}

const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';
const isValue = (value: unknown): boolean => isMissing(value) || isNumber(value) || keyOf(value) !== undefined;

/** A dictionary of numbers names categories, unless it has too many for that. */
const isNumeric = ({ dictionary }: NamedColumn): boolean =>
  !dictionary || (dictionary.length > MAX_VALUES && dictionary.every((value) => isNumber(value) || isMissing(value)));

/** One row from each of SAMPLE_ROWS equal stretches, always the same, so that no period in the rows can mislead. */
function sampleOf(column: NamedColumn): NamedColumn {
  if (column.rows <= SAMPLE_ROWS) return column;
  const random = new Random(0);
  const startOf = (index: number): number => Math.floor((index * column.rows) / SAMPLE_ROWS);
  const rows = new Uint32Array(SAMPLE_ROWS).map(
    (_, index) => startOf(index) + random.uniform() * (startOf(index + 1) - startOf(index)),
  );
  return takeRows(column, rows);
}

/** Those that are not missing. */
function numbersOf({ values, validity, dictionary }: NamedColumn): Float64Array {
  const numbers = new Float64Array(values.length).map((_, row) =>
    validity?.[row] === 0
      ? Number.NaN
      : Number(dictionary ? (dictionary[Number(values[row])] ?? undefined) : values[row]),
  );
  return numbers.filter((value) => !Number.isNaN(value));
}

const distinctIn = (sorted: Float64Array): number => sorted.filter((value, at) => value !== sorted[at - 1]).length;

/** A value that fills more than a tenth of the rows, such as 0, gets a range to itself. */
function decilesOf(sorted: Float64Array): Float64Array {
  const deciles = Array.from({ length: 10 }, (_, tenth) => sorted[Math.floor((tenth * sorted.length) / 10)]);
  const cuts = deciles.map((value, tenth) =>
    value === deciles[tenth - 1] ? sorted[sorted.lastIndexOf(value) + 1] : value,
  );
  return Float64Array.from(new Set(cuts.filter((value) => value > sorted[0]).map((value) => value + 0))).sort();
}

function cut(engine: Engine, feature: string, column: NamedColumn, cuts: Float64Array): Feature {
  const codes = binByCuts(engine, asOneNumber(column, 'invalid-column').values, cuts);
  const edges = [-Infinity, ...cuts, Infinity];
  const choices: Choice[] = [];
  for (let first = 0; first <= cuts.length; first++)
    for (let last = first; last <= cuts.length; last++)
      choices.push({ codes, first, last, condition: { feature, from: edges[first], to: edges[last + 1] } });
  return fitted(engine, feature, codes, cuts.length + 1, choices);
}

/** Codes from `missing` up are missing values. Those past the last that occurs get no cells, which saves passes. */
function fitted(engine: Engine, feature: string, codes: Uint8Array, missing: number, choices: Choice[]): Feature {
  const size = Math.min(missing, greatestCode(engine, codes)) + 1;
  const absent = { codes, first: missing, last: 255, condition: { feature, value: null } };
  return { codes, size, choices: [...choices, absent].filter(({ first }) => first < size) };
}

/** Ends an encoding at once. It never leaves this file. */
const TOO_MANY = Symbol('too many');

/** Undefined if there are more than `most` values. */
function categorical(engine: Engine, feature: string, column: NamedColumn, most: number): Feature | undefined {
  const { values: given, dictionary, validity } = column;
  const isNarrow = Math.min(most, dictionary?.length ?? most) < 127;
  const [values, known] = [[] as GroupValue[], new Map<unknown, number>()];
  const codeOf = (value: unknown): number => {
    if (isMissing(value)) return isNarrow ? 127 : 255;
    if (!isValue(value)) {
      const reason = `The feature ${show(feature)} holds ${show(value)}.`;
      throw new AciertoError('invalid-column', reason, 'Give it text, numbers or booleans.');
    }
    const key = keyOf(value) ?? value;
    if (!known.has(key)) {
      if (values.length === most) throw TOO_MANY;
      known.set(key, values.push((typeof value === 'boolean' ? value : key) as GroupValue) - 1);
    }
    return known.get(key) as number;
  };
  const encode = (): Uint8Array => {
    const mayBeCodes = typeOf(given) === U8 && !validity && dictionary && dictionary.length <= most;
    if (mayBeCodes && dictionary.every((value, code) => codeOf(value) === code)) return given as Uint8Array;
    const axis = axisOf(withoutValidity(engine, column), codeOf);
    return isNarrow ? encodeBytes(engine, axis) : new Uint8Array(encodeIds(engine, axis));
  };
  try {
    const codes = encode();
    const choices = values.map((value, code) => ({ codes, first: code, last: code, condition: { feature, value } }));
    return fitted(engine, feature, codes, values.length, choices);
  } catch (error) {
    if (error === TOO_MANY) return undefined;
    throw error;
  }
}
