// The columns that rows can be filtered by.

import type { Condition } from 'acierto';
import { type AnyColumn, isCoded, isMissing, lengthOf, type Numbers, spell, valueAt } from './columns.js';

/** As in the search for slices: a numeric column with more values has ranges, and any other with more is no feature. */
const MOST_NUMBERS = 10;
const MOST_VALUES = 255;
const SAMPLED_ROWS = 2 ** 15;
const CUTS = [0.1, 0.3, 0.5, 0.7, 0.9];

/** Unmarks the rows that do not meet a condition. */
export function narrow(mask: Uint8Array, column: AnyColumn, condition: Condition): void {
  const wanted = 'value' in condition ? spell(condition.value) : undefined;
  const { from, to } = 'from' in condition ? condition : { from: Number(wanted), to: Number(wanted) };
  // An open end takes in Infinity itself, and a single value is both of its ends.
  const last = from === to || to === Infinity ? to : Number.NaN;
  if (isCoded(column)) {
    const meets = (value: unknown): boolean =>
      wanted === undefined ? !isMissing(value) && Number(value) >= from && Number(value) < to : spell(value) === wanted;
    const [codes, table] = [column.codes as Numbers, Uint8Array.from(column.categories, (value) => +meets(value))];
    const otherwise = +(wanted === null);
    for (let row = 0; row < mask.length; row++) mask[row] &= table[codes[row]] ?? otherwise;
    return;
  }
  const values = column as Numbers;
  if (wanted === null) for (let row = 0; row < mask.length; row++) mask[row] &= +Number.isNaN(values[row]);
  else
    for (let row = 0; row < mask.length; row++)
      mask[row] &= +(values[row] >= from) & (+(values[row] < to) | +(values[row] <= last));
}

/** The values or ranges to offer. None for a column such as an id or a list. */
export function conditionsOf(feature: string, column: AnyColumn): Condition[] {
  if (!isCoded(column) && !ArrayBuffer.isView(column)) return [];
  const rows = lengthOf(column);
  const length = Math.min(rows, SAMPLED_ROWS);
  // Steps of the golden ratio fall in with no period of the rows.
  const rowAt = (at: number): number => (rows === length ? at : Math.floor(((at * 0.6180339887) % 1) * rows));
  const sampled = Array.from({ length }, (_, at) => valueAt(column, rowAt(at)));
  const present = sampled.filter((value) => !isMissing(value));
  const none = present.length < length ? [{ feature, value: null }] : [];
  const values = [...new Set(isCoded(column) ? column.categories.filter((value) => !isMissing(value)) : present)];

  if (values.length > MOST_NUMBERS && values.every((value) => ['number', 'bigint'].includes(typeof value))) {
    const sorted = Float64Array.from(present, Number).sort();
    const cuts = CUTS.map((share) => sorted[Math.floor(share * sorted.length)]);
    const rounded = cuts.map((cut) => (Number.isInteger(cut) ? cut : Number(cut.toPrecision(4))));
    const ends = [...new Set([-Infinity, ...rounded.filter((cut) => cut > sorted[0]), Infinity])];
    return [...ends.slice(1).map((to, at) => ({ feature, from: ends[at], to })), ...none];
  }
  if (values.length > MOST_VALUES) return [];
  const { compare } = new Intl.Collator('en', { numeric: true });
  values.sort((a, b) => compare(String(a), String(b)));
  return [...values.map((value) => ({ feature, value }) as Condition), ...none];
}
