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
  private readonly ofOthers = new Map<unknown, number>();

  constructor(
    private readonly values: readonly unknown[],
    private readonly lookUp: IdOf,
  ) {
    this.length = values.length;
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
      } else {
        if (!this.ofOthers.has(value)) this.ofOthers.set(value, this.lookUp(value));
        row = readOthers(values, row, end, this.ofOthers, window, start);
      }
    }
    return rowsOf(window, 0, end - start);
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
