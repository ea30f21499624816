// A column of ids, which may have as many values as rows and so is not coded by the scanner.

import { type Column, flatColumn } from '../../../dataset/column.js';
import type { Quoting, Scanner } from '../../../engine/wasm/scan/scanner.js';
import { CR } from '../../io/scanning.js';
import { lenientText } from '../../io/utf8.js';
import { unquoted } from './text.js';

const ZERO = 48;
/** So many digits always fit a double. */
const MAX_DIGITS = 15;
/** It is no part of UTF-8, and decodes to U+FFFD. */
const BETWEEN = 0xff;

/** NaN unless the bytes are digits as a number is written, so that `007` and `1e3` keep their spelling. */
function wholeNumber(text: Uint8Array, start: number, end: number): number {
  if (end <= start || end - start > MAX_DIGITS || (text[start] === ZERO && end > start + 1)) return Number.NaN;
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text[at] - ZERO;
    if (digit < 0 || digit > 9) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}

/** Writes each whole number as itself. Any other id joins `texts`, and is written as -1 less its index there. */
export function readIds(scanner: Scanner, column: number, ids: Float64Array, texts: string[], quoting?: Quoting): void {
  const { text } = scanner;
  const others: number[] = [];
  let [joined, size] = [new Uint8Array(0), 0];
  for (let row = 0; row < ids.length; row++) {
    const [start, end] = [scanner.startAt(row, column), scanner.startAt(row, column + 1) - 1];
    ids[row] = wholeNumber(text, start, end - +(text[end - 1] === CR));
    if (!Number.isNaN(ids[row])) continue;
    if (others.length === 0) joined = new Uint8Array(scanner.startAt(ids.length, 0));
    for (let at = start; at < end; at++) joined[size++] = text[at];
    joined[size++] = BETWEEN;
    ids[row] = -texts.length - others.push(row);
  }
  // One call decodes them all, unless some hold bad bytes of their own.
  const pieces = lenientText(joined.subarray(0, size)).split('\ufffd');
  const isSplitRight = pieces.length === others.length + 1;
  for (let index = 0; index < others.length; index++)
    texts.push(unquoted(isSplitRight ? pieces[index] : lenientText(scanner.bytesAt(others[index], column)), quoting));
}

export function idColumn(ids: Float64Array, texts: readonly string[]): Column {
  if (texts.length === 0) return flatColumn(ids);
  const [codes, dictionary] = [new Int32Array(ids.length), texts.slice() as unknown[]];
  for (let row = 0; row < ids.length; row++) codes[row] = ids[row] < 0 ? -1 - ids[row] : dictionary.push(ids[row]) - 1;
  return flatColumn(codes, dictionary);
}
