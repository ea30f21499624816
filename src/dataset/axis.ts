// Columns as the engine counts them.

import type { NumericArray } from '../engine/arrays.js';
import { rowsOf } from '../engine/arrays.js';
import { encodeAxis } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import type { Axis } from '../engine/types.js';
import type { Column } from './column.js';
import { ValueDictionary } from './encode-values.js';

/** What a dictionary calls a caller's value. */
export type IdOf = (value: unknown) => number;

/** Presents all of a column's values to the engine, which asks for ids only of those that it finds. It must have no `validity`. */
export function axisOf({ values, dictionary }: Column, idOf: IdOf): Axis {
  return { ...axisOfIds(values), idOf: dictionary ? (code) => idOf(dictionary[Number(code)]) : idOf };
}

/** An array that already holds ids. */
export function axisOfIds(ids: NumericArray): Axis {
  return { length: ids.length, read: (start, end) => rowsOf(ids, start, end), idOf: Number };
}

export function encodeIds(engine: Engine, axis: Axis): Int32Array {
  const ids = new Int32Array(axis.length);
  encodeAxis(engine, axis, ids);
  return ids;
}

/** For ids below 128. */
export function encodeBytes(engine: Engine, axis: Axis): Uint8Array {
  const ids = new Uint8Array(axis.length);
  encodeAxis(engine, axis, ids);
  return ids;
}

/** The same values as codes into a dictionary of the distinct ones, in which a missing value is an entry like any other. */
export function withDictionary<T extends Column>(engine: Engine, column: T): T {
  const dictionary = new ValueDictionary();
  dictionary.codeOf(null);
  const codes = encodeIds(engine, axisOf(column, dictionary.codeOf));
  const { validity } = column;
  for (let at = 0; validity && at < codes.length; at++) codes[at] *= validity[at];
  const values = dictionary.values.length <= 256 ? new Uint8Array(codes) : codes;
  return { ...column, values, dictionary: dictionary.values, validity: undefined };
}

/** A column that an axis can be made of. */
export const withoutValidity = <T extends Column>(engine: Engine, column: T): T =>
  column.validity ? withDictionary(engine, column) : column;
