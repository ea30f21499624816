import { isNumericArray, type NumericArray, rowsOf } from '../engine/arrays.js';
import type { Axis } from '../engine/engine.js';
import type { Values } from './inputs.js';
import { PlainAxis } from './plain-axis.js';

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
