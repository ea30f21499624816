// Arrow data in memory, as Apache Arrow, Flechette and our reader of files hold it. Where the libraries' names differ, both are listed.

import type { NumericArray } from '../../engine/arrays.js';

// The format's own numbers. Both libraries add -1.
export const DICTIONARY = -1;
export const NULL = 1;
export const INT = 2;
export const FLOAT = 3;
export const BINARY = 4;
export const UTF8 = 5;
export const BOOL = 6;
export const DECIMAL = 7;
export const DATE = 8;
export const TIME = 9;
export const TIMESTAMP = 10;
export const INTERVAL = 11;
export const LIST = 12;
export const STRUCT = 13;
export const UNION = 14;
export const FIXED_BINARY = 15;
export const FIXED_LIST = 16;
export const MAP = 17;
export const DURATION = 18;
export const LARGE_BINARY = 19;
export const LARGE_UTF8 = 20;
export const LARGE_LIST = 21;
export const RUN_ENDS = 22;
export const BINARY_VIEW = 23;
export const UTF8_VIEW = 24;
export const LIST_VIEW = 25;
export const LARGE_LIST_VIEW = 26;

export interface ArrowType {
  typeId: number;
  bitWidth?: number;
  scale?: number;
  /** Of a date, 0 for days and 1 for milliseconds. Of a time, 0 to 3 for seconds to nanoseconds. */
  unit?: number;
  /** The bytes or items in a value of fixed size. */
  stride?: number;
  ordered?: boolean;
  isOrdered?: boolean;
  isUuid?: boolean;
  /** Of a fixed list that holds a row-major tensor. */
  shape?: readonly number[];
}

export interface ArrowArray {
  type: ArrowType;
  length: number;
  nullCount: number;
  /** The bit at which a slice begins in its bitmaps. Its other buffers are already cut. */
  offset?: number;
  stride?: number;
  values: NumericArray;
  validity?: Uint8Array;
  nullBitmap?: Uint8Array;
  offsets?: NumericArray;
  valueOffsets?: NumericArray;
  /** Where the longer values of a view lie. */
  data?: readonly Uint8Array[];
  variadicBuffers?: readonly Uint8Array[];
  children: readonly ArrowArray[];
  /** Later chunks may be added to it. */
  dictionary?: { data: readonly ArrowArray[] };
}

/** A view is [ length | up to 12 bytes ], or [ length | first 4 bytes | buffer | offset ]. */
export const VIEW_BYTES = 16;
export const INLINE_BYTES = 12;

export const wordsOf = ({ buffer, byteOffset, byteLength }: NumericArray): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength >>> 2);

/** Values [start, end) of 32 or 64 bits, which all fit in 32. */
export function narrowed(integers: NumericArray, start: number, end: number): Int32Array {
  const words = wordsOf(integers.subarray(start, end));
  if (integers.BYTES_PER_ELEMENT === 4) return words;
  const low = new Int32Array(end - start);
  for (let at = 0; at < low.length; at++) low[at] = words[2 * at];
  return low;
}

/** A byte for each bit. */
export function unpackBits(bits: Uint8Array, first: number, count: number): Uint8Array {
  const bytes = new Uint8Array(count);
  for (let at = 0, bit = first; at < count; at++, bit++) bytes[at] = (bits[bit >>> 3] >> (bit & 7)) & 1;
  return bytes;
}
