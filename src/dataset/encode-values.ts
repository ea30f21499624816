// Plain values of any kind, as codes into a dictionary of the distinct ones.

import type { Column } from './column.js';
import { flatColumn } from './column.js';

const TEXT_SLOTS = 1024;
const UNKNOWN = -1;

type Codes = Uint8Array | Int32Array;

/** Each text, and its code, in the slot that `slotOf` gives it. */
type TextTable = [texts: string[], codes: Int32Array];

/** From a text's length and three of its characters. A `Map` would first hash all of each text that it has not met. */
function slotOf(text: string): number {
  const last = text.length - 1;
  if (last < 0) return 0;
  const ending = (text.charCodeAt(last && last - 1) << 7) + (text.charCodeAt(last) << 14);
  return Math.imul(text.charCodeAt(0) + ending + (last << 21), 0x9e3779b1) >>> 22;
}

// Each of these writes codes for as long as values are of its kind and already known, and returns the index where that
// ends. One loop for all kinds would be several times slower.

/** `known` has the codes of neither, false and true. */
function encodeBooleans(values: readonly unknown[], from: number, codes: Codes, known: Int32Array): number {
  for (let at = from; at < codes.length; at++) {
    const code = known[(+(values[at] === true) << 1) | +(values[at] === false)];
    if (code === UNKNOWN) return at;
    codes[at] = code;
  }
  return codes.length;
}

function encodeTexts(values: readonly unknown[], from: number, codes: Codes, [texts, known]: TextTable): number {
  for (let at = from; at < codes.length; at++) {
    const value = values[at];
    if (typeof value !== 'string') return at;
    const slot = slotOf(value);
    if (texts[slot] !== value || known[slot] === UNKNOWN) return at;
    codes[at] = known[slot];
  }
  return codes.length;
}

function encodeOthers(values: readonly unknown[], from: number, codes: Codes, known: Map<unknown, number>): number {
  for (let at = from; at < codes.length; at++) {
    const code = known.get(values[at]);
    if (code === undefined) return at;
    codes[at] = code;
  }
  return codes.length;
}

/** Numbers values in order of appearance. */
export class ValueDictionary {
  readonly values: unknown[] = [];
  readonly codes = new Map<unknown, number>();

  readonly codeOf = (value: unknown): number => {
    if (!this.codes.has(value)) this.codes.set(value, this.values.push(value) - 1);
    return this.codes.get(value) as number;
  };
}

export function encodeValues(values: readonly unknown[]): Column {
  const dictionary = new ValueDictionary();
  const booleans = new Int32Array(3).fill(UNKNOWN);
  // It serves for as long as each text has a slot to itself. A short column would not repay it.
  let texts: TextTable | undefined =
    values.length < TEXT_SLOTS ? undefined : [new Array(TEXT_SLOTS).fill(''), new Int32Array(TEXT_SLOTS).fill(UNKNOWN)];
  let codes: Codes = new Uint8Array(values.length);
  for (let at = 0; at < values.length; ) {
    const value = values[at];
    const code = dictionary.codeOf(value);
    if (code > 255 && codes instanceof Uint8Array) codes = new Int32Array(codes);
    if (texts && typeof value === 'string') {
      const slot = slotOf(value);
      if (texts[1][slot] === UNKNOWN) [texts[0][slot], texts[1][slot]] = [value, code];
      if (texts[0][slot] !== value) texts = undefined;
    }
    if (typeof value === 'boolean') {
      booleans[1 + +value] = code;
      at = encodeBooleans(values, at, codes, booleans);
    } else if (texts && typeof value === 'string') at = encodeTexts(values, at, codes, texts);
    else at = encodeOthers(values, at, codes, dictionary.codes);
  }
  return flatColumn(codes, dictionary.values);
}
