export type FloatArray = Float32Array | Float64Array;

export type NumericArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | FloatArray;

/** In the order of the kernels' `Type`. */
export const ARRAY_TYPES = [
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
  Float32Array,
  Float64Array,
] as const;

export const U8 = 1;
export const U16 = 3;
export const I32 = 4;
export const U32 = 5;
export const I64 = 6;
export const U64 = 7;
export const F32 = 8;
export const F64 = 9;

const TYPE_BY_TAG: Record<string, number | undefined> = {
  Int8Array: 0,
  Uint8Array: U8,
  Uint8ClampedArray: U8,
  Int16Array: 2,
  Uint16Array: U16,
  Int32Array: I32,
  Uint32Array: U32,
  BigInt64Array: I64,
  BigUint64Array: U64,
  Float32Array: F32,
  Float64Array: F64,
};

/** An array's place in `ARRAY_TYPES`. The tag, unlike `instanceof`, holds across realms. */
export function typeOf(array: NumericArray): number {
  return TYPE_BY_TAG[array[Symbol.toStringTag]] ?? -1;
}

export function isNumericArray(value: unknown): value is NumericArray {
  return ArrayBuffer.isView(value) && typeOf(value as NumericArray) >= 0;
}

/** An empty array of the same type. */
export function arrayLike<T extends NumericArray>(array: T, length: number): T {
  return new ARRAY_TYPES[typeOf(array)](length) as T;
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: NumericArray): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

/** `target.set(values, at)` for two arrays of one kind, which the union type cannot express. */
export function setValues(target: NumericArray, values: NumericArray, at: number): void {
  (target as Float64Array).set(values as Float64Array, at);
}

/** Rows [start, end), with no new view when that is all of them. */
export function rowsOf<T extends NumericArray>(array: T, start: number, end: number): T {
  return start === 0 && end === array.length ? array : (array.subarray(start, end) as T);
}

/** A Node `Buffer`'s own `slice` would share its memory. */
export const copyOf = <T extends NumericArray>(array: T): T => Uint8Array.prototype.slice.call(array) as T;

/** Arrays of one type, end to end. A single one is returned as it is. */
export function concatenate<T extends NumericArray>(parts: readonly T[]): T {
  if (parts.length === 1) return parts[0];
  const whole = arrayLike(
    parts[0],
    parts.reduce((length, part) => length + part.length, 0),
  );
  let at = 0;
  for (const part of parts) {
    setValues(whole, part, at);
    at += part.length;
  }
  return whole;
}
