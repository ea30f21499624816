// A plain array, turned into ids a window at a time.

import { rowsOf } from '../engine/arrays.js';
import type { Axis } from '../engine/engine.js';

const SMALL = 2 ** 16 - 1;
const UNKNOWN = -(2 ** 30);
const TEXT_SLOTS = 1024;

/** Rows [start, end) of `values`, whose ids go to `ids`. */
interface Window {
  values: readonly unknown[];
  start: number;
  end: number;
  ids: Int32Array;
}

/** Each text, and its id, in the slot that `slotOf` gives it. */
type TextTable = [texts: string[], ids: Int32Array];

/** From a text's length and three of its characters. A `Map` would first hash all of each text that it has not met. */
function slotOf(text: string): number {
  const last = text.length - 1;
  if (last < 0) return 0;
  const ending = (text.charCodeAt(last && last - 1) << 7) + (text.charCodeAt(last) << 14);
  return Math.imul(text.charCodeAt(0) + ending + (last << 21), 0x9e3779b1) >>> 22;
}

// Each of these writes ids for as long as values are of its kind and already known, and returns the row where that ends.
// One loop for all kinds would be several times slower.

function readSmall({ values, start, end, ids }: Window, from: number, known: Int32Array): number {
  for (let row = from; row < end; row++) {
    const value = values[row];
    if (typeof value !== 'number' || (value & (known.length - 1)) !== value || known[value] === UNKNOWN) return row;
    ids[row - start] = known[value];
  }
  return end;
}

function readBooleans({ values, start, end, ids }: Window, from: number, known: Int32Array): number {
  for (let row = from; row < end; row++) {
    const id = known[(+(values[row] === true) << 1) | +(values[row] === false)];
    if (id === UNKNOWN) return row;
    ids[row - start] = id;
  }
  return end;
}

function readTexts({ values, start, end, ids }: Window, from: number, [texts, known]: TextTable): number {
  for (let row = from; row < end; row++) {
    const value = values[row];
    if (typeof value !== 'string') return row;
    const slot = slotOf(value);
    if (texts[slot] !== value || known[slot] === UNKNOWN) return row;
    ids[row - start] = known[slot];
  }
  return end;
}

function readOthers({ values, start, end, ids }: Window, from: number, known: Map<unknown, number>): number {
  for (let row = from; row < end; row++) {
    const id = known.get(values[row]);
    if (id === undefined) return row;
    ids[row - start] = id;
  }
  return end;
}

export class PlainAxis implements Axis {
  readonly length: number;
  readonly idOf = Number;
  private ids: Int32Array | undefined;
  private ofSmall = new Int32Array(16).fill(UNKNOWN);
  /** Of neither, false and true. */
  private readonly ofBooleans = new Int32Array(3).fill(UNKNOWN);
  private ofTexts: TextTable | undefined;
  /** Whether each text so far has a slot to itself. A short column would not repay the table. */
  private textsAreApart: boolean;
  private readonly ofOthers = new Map<unknown, number>();

  constructor(
    private readonly values: readonly unknown[],
    private readonly lookUp: (value: unknown) => number,
  ) {
    this.length = values.length;
    this.textsAreApart = values.length >= TEXT_SLOTS;
  }

  read(start: number, end: number): Int32Array {
    if (!this.ids || this.ids.length < end - start) this.ids = new Int32Array(end - start);
    const { values, ids } = this;
    const window = { values, start, end, ids };
    for (let row = start; row < end; ) {
      const value = values[row];
      if (typeof value === 'number' && (value & SMALL) === value) {
        if ((this.ofSmall[value] ?? UNKNOWN) === UNKNOWN) this.learnSmall(value);
        row = readSmall(window, row, this.ofSmall);
      } else if (typeof value === 'boolean') {
        this.ofBooleans[1 + +value] = this.lookUp(value);
        row = readBooleans(window, row, this.ofBooleans);
      } else if (typeof value === 'string' && this.textsAreApart && this.hasSlotFor(value)) {
        row = readTexts(window, row, this.ofTexts as TextTable);
      } else {
        if (!this.ofOthers.has(value)) this.ofOthers.set(value, this.lookUp(value));
        row = readOthers(window, row, this.ofOthers);
      }
    }
    return rowsOf(ids, 0, end - start);
  }

  private hasSlotFor(text: string): boolean {
    this.ofTexts ??= [new Array(TEXT_SLOTS).fill(''), new Int32Array(TEXT_SLOTS).fill(UNKNOWN)];
    const [[texts, ids], slot] = [this.ofTexts, slotOf(text)];
    if (ids[slot] === UNKNOWN) [texts[slot], ids[slot]] = [text, this.lookUp(text)];
    this.textsAreApart = texts[slot] === text;
    return this.textsAreApart;
  }

  private learnSmall(value: number): void {
    if (value >= this.ofSmall.length) {
      const known = this.ofSmall;
      this.ofSmall = new Int32Array(2 << (31 - Math.clz32(value))).fill(UNKNOWN);
      this.ofSmall.set(known);
    }
    this.ofSmall[value] = this.lookUp(value);
  }
}
