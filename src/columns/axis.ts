import { isNumericArray, type NumericArray, rowsOf } from '../engine/arrays.js';
import type { Axis } from '../engine/engine.js';
import type { Values } from './inputs.js';

/** What a dictionary calls a caller's value. */
export type IdOf = (value: unknown) => number;

/** Presents a column to the engine, which asks for ids only of the values that it finds. */
export function axisOf(values: Values, idOf: IdOf): Axis {
  const { data, categories } = values;
  if (!isNumericArray(data)) return new PlainAxis(data, idOf);
  return {
    length: data.length,
    read: (start, end) => rowsOf(data, start, end),
    idOf: categories ? (code) => idOf(categories[Number(code)]) : idOf,
  };
}

/** A column that already holds ids. */
export function axisOfIds(ids: NumericArray): Axis {
  return { length: ids.length, read: (start, end) => rowsOf(ids, start, end), idOf: Number };
}

const SMALL = 2 ** 16 - 1;
const UNKNOWN = -(2 ** 30);

// Each of these writes ids for as long as values are of its kind and already known, and returns the row where that ends.
// One loop for all kinds would be several times slower.

function readSmall(
  values: readonly unknown[],
  start: number,
  end: number,
  known: Int32Array,
  ids: Int32Array,
  shift: number,
): number {
  for (let row = start; row < end; row++) {
    const value = values[row];
    if (typeof value !== 'number' || (value & (known.length - 1)) !== value || known[value] === UNKNOWN) return row;
    ids[row - shift] = known[value];
  }
  return end;
}

function readBooleans(
  values: readonly unknown[],
  start: number,
  end: number,
  known: Int32Array,
  ids: Int32Array,
  shift: number,
): number {
  for (let row = start; row < end; row++) {
    const id = known[(+(values[row] === true) << 1) | +(values[row] === false)];
    if (id === UNKNOWN) return row;
    ids[row - shift] = id;
  }
  return end;
}

const TEXT_SLOTS = 1024;

interface TextTable {
  texts: string[];
  ids: Int32Array;
}

/** From a text's length and three of its characters. A `Map` would first hash all of each text that it has not met. */
function slotOf(text: string): number {
  const last = text.length - 1;
  if (last < 0) return 0;
  const mix =
    text.charCodeAt(0) + (text.charCodeAt(last && last - 1) << 7) + (text.charCodeAt(last) << 14) + (last << 21);
  return Math.imul(mix, 0x9e3779b1) >>> 22;
}

function readTexts(
  values: readonly unknown[],
  start: number,
  end: number,
  { texts, ids: known }: TextTable,
  ids: Int32Array,
  shift: number,
): number {
  for (let row = start; row < end; row++) {
    const value = values[row];
    if (typeof value !== 'string') return row;
    const slot = slotOf(value);
    if (texts[slot] !== value || known[slot] === UNKNOWN) return row;
    ids[row - shift] = known[slot];
  }
  return end;
}

function readOthers(
  values: readonly unknown[],
  start: number,
  end: number,
  known: Map<unknown, number>,
  ids: Int32Array,
  shift: number,
): number {
  for (let row = start; row < end; row++) {
    const id = known.get(values[row]);
    if (id === undefined) return row;
    ids[row - shift] = id;
  }
  return end;
}

/** A plain array, turned into ids a window at a time. */
class PlainAxis implements Axis {
  readonly length: number;
  readonly idOf = Number;
  private window: Int32Array | undefined;
  private ofSmall = new Int32Array(16).fill(UNKNOWN);
  /** Of neither, false and true. */
  private readonly ofBooleans = new Int32Array(3).fill(UNKNOWN);
  private ofTexts: TextTable | undefined;
  /** Whether each text so far has a slot to itself. A short column would not repay the table. */
  private textsAreApart: boolean;
  private readonly ofOthers = new Map<unknown, number>();

  constructor(
    private readonly values: readonly unknown[],
    private readonly lookUp: IdOf,
  ) {
    this.length = values.length;
    this.textsAreApart = values.length >= TEXT_SLOTS;
  }

  read(start: number, end: number): Int32Array {
    if (!this.window || this.window.length < end - start) this.window = new Int32Array(end - start);
    const { values, window } = this;
    for (let row = start; row < end; ) {
      const value = values[row];
      if (typeof value === 'number' && (value & SMALL) === value) {
        if ((this.ofSmall[value] ?? UNKNOWN) === UNKNOWN) this.learnSmall(value);
        row = readSmall(values, row, end, this.ofSmall, window, start);
      } else if (typeof value === 'boolean') {
        this.ofBooleans[1 + +value] = this.lookUp(value);
        row = readBooleans(values, row, end, this.ofBooleans, window, start);
      } else if (typeof value === 'string' && this.textsAreApart && this.hasSlotFor(value)) {
        row = readTexts(values, row, end, this.ofTexts as TextTable, window, start);
      } else {
        if (!this.ofOthers.has(value)) this.ofOthers.set(value, this.lookUp(value));
        row = readOthers(values, row, end, this.ofOthers, window, start);
      }
    }
    return rowsOf(window, 0, end - start);
  }

  private hasSlotFor(text: string): boolean {
    this.ofTexts ??= { texts: new Array(TEXT_SLOTS).fill(''), ids: new Int32Array(TEXT_SLOTS).fill(UNKNOWN) };
    const [{ texts, ids }, slot] = [this.ofTexts, slotOf(text)];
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
