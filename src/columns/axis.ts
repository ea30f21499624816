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

/** A plain array, turned into ids a window at a time. */
class PlainAxis implements Axis {
  readonly length: number;
  readonly idOf = Number;
  private window: Int32Array | undefined;
  private ofSmall: (number | undefined)[] = [];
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
    let ofFalse: number | undefined;
    let ofTrue: number | undefined;
    for (let row = start; row < end; row++) {
      const value = values[row];
      if (typeof value === 'number' && (value & SMALL) === value) {
        window[row - start] = this.ofSmall[value] ?? this.learnSmall(value);
      } else if (typeof value === 'boolean') {
        if (value) ofTrue ??= this.lookUp(true);
        else ofFalse ??= this.lookUp(false);
        window[row - start] = (value ? ofTrue : ofFalse) as number;
      } else {
        window[row - start] = this.ofOthers.get(value) ?? this.learn(value);
      }
    }
    return rowsOf(window, 0, end - start);
  }

  private learnSmall(value: number): number {
    // Grown in one step: filling an array out of order would make it a slow hash table.
    if (value >= this.ofSmall.length) this.ofSmall = this.ofSmall.concat(new Array(value + 2));
    const id = this.lookUp(value);
    this.ofSmall[value] = id;
    return id;
  }

  private learn(value: unknown): number {
    const id = this.lookUp(value);
    this.ofOthers.set(value, id);
    return id;
  }
}
