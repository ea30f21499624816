import { isNumericArray } from '../engine/arrays.js';
import { type ArrayType, allocateArrays } from '../engine/wasm/memory/allocate.js';
import { AciertoError } from '../errors/error.js';
import { show, showCount } from '../errors/show.js';
import { isRecord } from '../options/check.js';

export type Allocated<Types> = {
  [Name in keyof Types]: Types[Name] extends { prototype: infer Array } ? Array : never;
};

/**
 * Zeroed typed arrays that the engine reads in place, with no copy. They stay valid whatever else is called, and the
 * garbage collector frees them. Allocate the columns of one evaluation together.
 */
export function allocate<Types extends Record<string, ArrayType>>(rows: number, types: Types): Allocated<Types> {
  if (!Number.isSafeInteger(rows) || rows < 0) {
    throw new AciertoError(
      'invalid-option',
      `allocate was asked for ${show(rows)} rows.`,
      'Pass a whole number, 0 or more.',
    );
  }
  if (
    !isRecord(types) ||
    !Object.values(types).every((Type) => Type?.BYTES_PER_ELEMENT && isNumericArray(new Type(0)))
  ) {
    throw new AciertoError(
      'invalid-option',
      'allocate takes a typed array class for each column, as in { truth: Uint8Array }.',
    );
  }
  try {
    const arrays = allocateArrays(rows, Object.values(types));
    return Object.fromEntries(Object.keys(types).map((name, index) => [name, arrays[index]])) as Allocated<Types>;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new AciertoError(
      'out-of-memory',
      `Could not allocate ${showCount(rows)} rows.`,
      'Give an Evaluator smaller batches.',
    );
  }
}
