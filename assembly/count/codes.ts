// Raw values to codes: code = value - offset. Each kernel returns the OR of its codes, which shows in one
// test whether they all fit the caller's table. A value that is no 32-bit integer sets every bit.
// Row counts are multiples of 16; see `pad`.

import { constant, ROUNDER } from '../constants';
import { orLanes } from '../vectors';

/** Repeats the last value up to a multiple of 64 rows, so that kernels need no scalar tail. */
export function pad(values: usize, rows: usize, size: usize): void {
  const last = values + (rows - 1) * size,
    end = values + ((rows + 63) & ~63) * size;
  const copies =
    size == 1
      ? v128.load8_splat(last)
      : size == 2
        ? v128.load16_splat(last)
        : size == 4
          ? v128.load32_splat(last)
          : v128.load64_splat(last);
  for (let at = last + size; at < end; at += 16) v128.store(at, copies);
}

/** Adding 1.5 * 2^23 to a small whole float32 leaves it in the low bits; a fraction does not survive the way back. */
const ROUNDER_32 = memory.data<f32>([12582912, 12582912]);

/** What is subtracted from a vector of T, after any rounding, to leave its codes. */
// @ts-ignore: decorator
@inline
function offsetsFor<T>(offset: i32): v128 {
  if (sizeof<T>() == 8) return isFloat<T>() ? i64x2.add(i64x2.splat(offset), constant(ROUNDER)) : i64x2.splat(offset);
  return isFloat<T>() ? i32x4.add(i32x4.splat(offset), constant(ROUNDER_32)) : i32x4.splat(offset);
}

/** Two codes in 64-bit lanes. */
// @ts-ignore: decorator
@inline
function twoCodes<T>(at: usize, offsets: v128): v128 {
  const values = v128.load(at);
  if (!isFloat<T>()) return i64x2.sub(values, offsets);
  const rounded = f64x2.add(values, constant(ROUNDER));
  return v128.or(i64x2.sub(rounded, offsets), f64x2.ne(f64x2.sub(rounded, constant(ROUNDER)), values));
}

/** Four codes in 32-bit lanes. Unsigned values may wrap, so their offset must not be negative. */
// @ts-ignore: decorator
@inline
function fourCodes<T>(at: usize, offsets: v128): v128 {
  if (sizeof<T>() == 1) {
    const words = isSigned<T>()
      ? i32x4.extend_low_i16x8_s(v128.load8x8_s(at))
      : i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
    return i32x4.sub(words, offsets);
  }
  if (sizeof<T>() == 2) return i32x4.sub(isSigned<T>() ? v128.load16x4_s(at) : v128.load16x4_u(at), offsets);
  if (sizeof<T>() == 8) {
    const a = twoCodes<T>(at, offsets),
      b = twoCodes<T>(at + 16, offsets);
    return v128.or(v128.shuffle<i32>(a, b, 0, 2, 4, 6), i32x4.ne(v128.shuffle<i32>(a, b, 1, 3, 5, 7), i32x4.splat(0)));
  }
  const values = v128.load(at);
  if (!isFloat<T>()) return i32x4.sub(values, offsets);
  const rounded = f32x4.add(values, constant(ROUNDER_32));
  return v128.or(i32x4.sub(rounded, offsets), f32x4.ne(f32x4.sub(rounded, constant(ROUNDER_32)), values));
}

/** As `fourCodes` for codes that fit a byte: saturating the two halves of a 64-bit code keeps a larger one large. */
// @ts-ignore: decorator
@inline
function fourSmallCodes<T>(at: usize, offsets: v128): v128 {
  return sizeof<T>() == 8
    ? i16x8.narrow_i32x4_s(twoCodes<T>(at, offsets), twoCodes<T>(at + 16, offsets))
    : fourCodes<T>(at, offsets);
}

/** Integers lose their offset only once they are narrowed, which takes the fewest subtractions. */
// @ts-ignore: decorator
@inline
function eightSmallCodes<T>(at: usize, offsets: v128): v128 {
  if (isFloat<T>())
    return i16x8.narrow_i32x4_s(fourSmallCodes<T>(at, offsets), fourSmallCodes<T>(at + 4 * sizeof<T>(), offsets));
  let values = v128.load(at);
  if (sizeof<T>() == 1) values = isSigned<T>() ? v128.load8x8_s(at) : v128.load8x8_u(at);
  if (sizeof<T>() >= 4) values = i16x8.narrow_i32x4_s(values, v128.load(at, 16));
  if (sizeof<T>() == 8)
    values = i16x8.narrow_i32x4_s(values, i16x8.narrow_i32x4_s(v128.load(at, 32), v128.load(at, 48)));
  return i16x8.sub(values, offsets);
}

function toBytesOf<T>(values: usize, rows: usize, offset: i32, bytes: usize): u32 {
  const offsets = isFloat<T>() ? offsetsFor<T>(offset) : i16x8.splat(<i16>offset);
  const end = bytes + rows;
  let seen = i32x4.splat(0);
  do {
    const low = eightSmallCodes<T>(values, offsets),
      high = eightSmallCodes<T>(values + 8 * sizeof<T>(), offsets);
    seen = v128.or(seen, v128.or(low, high));
    v128.store(bytes, i8x16.narrow_i16x8_u(low, high));
    values += 16 * sizeof<T>();
  } while ((bytes += 16) < end);
  const bits = orLanes(seen);
  return (bits | (bits >> 16)) & 0xffff;
}

function appendCodesOf<T>(values: usize, rows: usize, offset: i32, bits: i32, prefixes: usize, keys: usize): u32 {
  const offsets = offsetsFor<T>(offset);
  const scale = i32x4.splat(1 << bits); // a shift by a variable would be set up again at each use
  const end = keys + rows * 4;
  let seen = i32x4.splat(0);
  do {
    const a = fourCodes<T>(values, offsets);
    const b = fourCodes<T>(values + 4 * sizeof<T>(), offsets);
    seen = v128.or(seen, v128.or(a, b));
    v128.store(keys, v128.or(i32x4.mul(v128.load(prefixes), scale), a));
    v128.store(keys, v128.or(i32x4.mul(v128.load(prefixes, 16), scale), b), 16);
    prefixes += 32;
    values += 8 * sizeof<T>();
  } while ((keys += 32) < end);
  return orLanes(seen);
}

/** Matches `ARRAY_TYPES` in src/engine/arrays.ts. */
export const enum Type {
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F32,
  F64,
}

/** Writes one byte a code. */
export function toBytes(type: Type, values: usize, rows: usize, offset: i32, bytes: usize): u32 {
  switch (type) {
    case Type.I8:
      return toBytesOf<i8>(values, rows, offset, bytes);
    case Type.U8:
      return toBytesOf<u8>(values, rows, offset, bytes);
    case Type.I16:
    case Type.U16:
      return toBytesOf<i16>(values, rows, offset, bytes);
    case Type.I32:
    case Type.U32:
      return toBytesOf<i32>(values, rows, offset, bytes);
    case Type.I64:
    case Type.U64:
      return toBytesOf<i64>(values, rows, offset, bytes);
    case Type.F32:
      return toBytesOf<f32>(values, rows, offset, bytes);
    default:
      return toBytesOf<f64>(values, rows, offset, bytes);
  }
}

/** keys = prefixes << bits | codes. Applied to each column in turn, it builds a row's cell number. */
export function appendCodes(
  type: Type,
  values: usize,
  rows: usize,
  offset: i32,
  bits: i32,
  prefixes: usize,
  keys: usize,
): u32 {
  switch (type) {
    case Type.I8:
      return appendCodesOf<i8>(values, rows, offset, bits, prefixes, keys);
    case Type.U8:
      return appendCodesOf<u8>(values, rows, offset, bits, prefixes, keys);
    case Type.I16:
      return appendCodesOf<i16>(values, rows, offset, bits, prefixes, keys);
    case Type.U16:
      return appendCodesOf<u16>(values, rows, offset, bits, prefixes, keys);
    case Type.I32:
    case Type.U32:
      return appendCodesOf<i32>(values, rows, offset, bits, prefixes, keys);
    case Type.I64:
    case Type.U64:
      return appendCodesOf<i64>(values, rows, offset, bits, prefixes, keys);
    case Type.F32:
      return appendCodesOf<f32>(values, rows, offset, bits, prefixes, keys);
    default:
      return appendCodesOf<f64>(values, rows, offset, bits, prefixes, keys);
  }
}

/** The least and greatest of some 32-bit integers, as two float64 at `result`. */
export function integerExtent(values: usize, rows: usize, result: usize): void {
  let least = v128.load(values);
  let greatest = least;
  for (const end = values + rows * 4; values < end; values += 16) {
    least = i32x4.min_s(least, v128.load(values));
    greatest = i32x4.max_s(greatest, v128.load(values));
  }
  least = i32x4.min_s(least, v128.shuffle<i32>(least, least, 2, 3, 0, 1));
  greatest = i32x4.max_s(greatest, v128.shuffle<i32>(greatest, greatest, 2, 3, 0, 1));
  store<f64>(result, <f64>min(i32x4.extract_lane(least, 0), i32x4.extract_lane(least, 1)));
  store<f64>(result, <f64>max(i32x4.extract_lane(greatest, 0), i32x4.extract_lane(greatest, 1)), 8);
}

/** Replaces each byte code by its entry in a table. Returns the OR of the entries used. */
export function mapBytes(bytes: usize, rows: usize, table: usize, bits: i32): u32 {
  const entries = v128.load(table),
    end = bytes + rows;
  // A table of 16 fits one vector.
  if (bits > 4) for (let at = bytes; at < end; at++) store<u8>(at, load<u8>(table + load<u8>(at)));
  let seen = i32x4.splat(0);
  for (; bytes < end; bytes += 16) {
    const mapped = bits > 4 ? v128.load(bytes) : i8x16.swizzle(entries, v128.load(bytes));
    seen = v128.or(seen, mapped);
    v128.store(bytes, mapped);
  }
  return orLanes(seen);
}
