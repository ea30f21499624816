// Decimal text to exactly the double that Number() gives. Whatever is unusual or too close to call is left to JavaScript.

import { roughlyScaled, scaled } from './powers';

/** Loading from `LAST_BYTES + n` gives ones in the last n of 24 bytes. */
const LAST_BYTES = memory.data<i64>([0, 0, 0, -1, -1, -1]);

/** Adding the first to a byte takes the digits to the ten lowest signed values, which end at the second. */
const DIGIT_TEST = memory.data<i8>([80, -119]);

// @ts-ignore: decorator
@inline
export function nonDigitsIn(bytes: v128): v128 {
  return i8x16.gt_s(i8x16.add(bytes, v128.load8_splat(DIGIT_TEST)), v128.load8_splat(DIGIT_TEST, 1));
}

/** A bit for each of 16 bytes that is no digit. */
// @ts-ignore: decorator
@inline
export function nonDigitsAt(at: usize): i32 {
  return i8x16.bitmask(nonDigitsIn(v128.load(at)));
}

/** Eight digit values, the first in the lowest byte, as a number. */
// @ts-ignore: decorator
@inline
function eightDigits(digits: u64): u64 {
  digits = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  digits = ((digits * 6553601) >> 16) & 0x0000ffff0000ffff;
  return (digits * 42949672960001) >> 32;
}

// @ts-ignore: decorator
@inline
function group(end: usize, count: usize, index: usize): u64 {
  return eightDigits(load<u64>(end - 24 + index * 8) & 0x0f0f0f0f0f0f0f0f & load<u64>(count + index * 8, LAST_BYTES));
}

/** The value of up to 24 digits that end at `end`, or all ones if it has more than 19 that matter. */
// @ts-ignore: decorator
@inline
function digitsBefore(end: usize, count: usize): u64 {
  const value = group(end, count, 2) + group(end, count, 1) * 100000000;
  if (count <= 12) return value;
  const top = group(end, count, 0);
  return top < 1000 ? value + top * 10000000000000000 : u64.MAX_VALUE;
}

// @ts-ignore: decorator
@inline
function parse(start: usize, end: usize, mark: u8, wide: usize): f64 {
  if (load<u8>(start) <= 34 || load<u8>(end - 1) <= 34) {
    while (start < end && load<u8>(start) <= 32) start++;
    while (start < end && load<u8>(end - 1) <= 32) end--;
    if (end - start >= 2 && load<u8>(start) == 34 && load<u8>(end - 1) == 34) {
      start++;
      end--;
    }
  }
  const isNegative = <u32>(load<u8>(start) == 45);
  start += isNegative;
  const length = end - start;
  if (length - 1 >= 31) return NaN;

  // A bit for each byte that is no digit, and one for the end.
  let others = nonDigitsAt(start) | (nonDigitsAt(start + 16) << 16);
  others |= 1 << (<i32>length);
  const whole = <usize>ctz(others);
  let next = whole,
    fraction: usize = 0;
  if (whole < length && load<u8>(start + whole) == mark) {
    others &= others - 1;
    next = <usize>ctz(others);
    fraction = next - whole - 1;
  }
  if (whole + fraction == 0 || whole > 19 || fraction > 24) return NaN;

  let power = -(<i32>fraction);
  if (next < length) {
    const sign = load<u8>(start + next + 1);
    const first = next + 1 + <usize>(sign == 45 || sign == 43);
    if (
      (load<u8>(start + next) | 32) != 101 ||
      length - first - 1 >= 3 ||
      first + <usize>ctz(others >>> (<i32>first)) != length
    )
      return NaN;
    const exponent = <i32>group(end, length - first, 2);
    power += sign == 45 ? -exponent : exponent;
  }

  const before = whole == 1 ? <u64>(load<u8>(start) & 15) : digitsBefore(start + whole, whole);
  let digits = digitsBefore(start + next, fraction);
  if (before) {
    if (whole + fraction > 19) return NaN;
    digits += before * load<u64>(fraction << 3, WHOLE_POWERS);
  } else if (digits == u64.MAX_VALUE) return NaN;
  return reinterpret<f64>(reinterpret<u64>(scaled(digits, power, wide)) | ((<u64>isNegative) << 63));
}

/** 10^20 does not fit, and only ever multiplies 0. */
const WHOLE_POWERS = memory.data<u64>([
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000,
  10000000000000000000, 0,
]);

/** The digit 0, the digit 9 less that, and what joins digits into 2, 4 and 8. */
const JOINERS = memory.data<u32>([0x30303030, 0x09090909, 0x0a010a01, 0x00010064, 0x00012710]);

/** Sixteen digits as four numbers of four. `pairs` has the weights of each two. */
// @ts-ignore: decorator
@inline
function foursOf(digits: v128, pairs: v128): v128 {
  return i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, pairs), 8), v128.load32_splat(JOINERS, 12));
}

// @ts-ignore: decorator
@inline
function eightsOf(fours: v128, moreFours: v128): v128 {
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, moreFours), v128.load32_splat(JOINERS, 16));
}

// @ts-ignore: decorator
@inline
function signAt(cell: usize): usize {
  return usize(load<u8>(load<usize>(cell), 1) == 45);
}

/** Before any CR. */
// @ts-ignore: decorator
@inline
function endAt(cell: usize): usize {
  return load<usize>(cell, 4) - usize(load<u8>(load<usize>(cell, 4) - 1) == 13);
}

/** Loading from `FIRST_BYTES + 16 - n` gives ones in the first n of 16 bytes. */
const FIRST_BYTES = memory.data<i64>([-1, -1, 0, 0]);
/** 10^14 for two cells, with each pair of signs. */
const DIVISORS = memory.data<f64>([1e14, 1e14, -1e14, 1e14, 1e14, -1e14, -1e14, -1e14], 16);

/**
 * Parses two cells at a time for as long as they look as float32 does: a sign, one digit, the mark, and up to 14 more.
 * Returns the first row left. Padded with zeros, each is a whole number below 2^53 over 10^14, which is rounded once.
 *   text   0 . 0 4 6 5 2 , 0 . 1 8 2 6 8 3
 *   lanes  0 0 0 4 6 5 2 0 0 0 0 0 0 0 0 0     the first two weigh 1 and 0, where the others weigh 10 and 1
 */
export function parseShort(ends: usize, stride: usize, row: u32, rows: u32, mark: u8, values: usize): u32 {
  const zeros = i8x16.replace_lane(v128.load32_splat(JOINERS), 1, mark),
    most = i8x16.replace_lane(v128.load32_splat(JOINERS, 4), 1, 0),
    pairs = i16x8.replace_lane(v128.load32_splat(JOINERS, 8), 0, 0x100),
    shift = f64x2.splat(1e8);
  for (; row + 1 < rows; row += 2, ends += 2 * stride) {
    const signA = signAt(ends),
      signB = signAt(ends + stride);
    const startA = load<usize>(ends) + 1 + signA,
      startB = load<usize>(ends + stride) + 1 + signB;
    const spareA = startA + 16 - endAt(ends),
      spareB = startB + 16 - endAt(ends + stride);
    if (u32(spareA | spareB) > 15) break;
    const a = v128.and(v128.xor(v128.load(startA), zeros), v128.load(spareA, FIRST_BYTES)),
      b = v128.and(v128.xor(v128.load(startB), zeros), v128.load(spareB, FIRST_BYTES));
    if (v128.any_true(i8x16.sub_sat_u(i8x16.max_u(a, b), most))) break;
    const eights = eightsOf(foursOf(a, pairs), foursOf(b, pairs));
    const high = f64x2.convert_low_i32x4_s(v128.shuffle<u32>(eights, eights, 0, 2, 0, 2)),
      low = f64x2.convert_low_i32x4_s(v128.shuffle<u32>(eights, eights, 1, 3, 1, 3));
    const divisors = v128.load((signA + 2 * signB) << 4, DIVISORS);
    v128.store(values + (row << 3), f64x2.div(f64x2.add(f64x2.mul(high, shift), low), divisors));
  }
  return row;
}

/**
 * Parses for as long as cells look as float64 does: a sign, one digit, the mark, and up to 20 more. Returns the row that
 * does not. The last 16 digits join in lanes, so a cell's length costs no branch.
 */
export function parseLong(ends: usize, stride: usize, row: u32, rows: u32, mark: u8, wide: usize, values: usize): u32 {
  do {
    const sign = signAt(ends);
    const start = load<usize>(ends) + 1 + sign,
      end = endAt(ends);
    const count = end - start - 2,
      whole = <u64>load<u8>(start) - 48;
    if (count > 20 || whole > 9 || load<u8>(start, 1) != mark) break;
    const lanes = v128.and(v128.xor(v128.load(end - 16), v128.load32_splat(JOINERS)), v128.load(count, LAST_BYTES + 8));
    if (v128.any_true(i8x16.sub_sat_u(lanes, v128.load32_splat(JOINERS, 4)))) break;
    const top = (load<u32>(end - 20) ^ 0x30303030) & load<u32>(count, LAST_BYTES + 4);
    // At most 19 digits may matter, so a 20th is 0.
    if (((top | (top + 0x06060600)) & 0xf0f0f0ff) | (u32(whole > 0) & u32(count > 18))) break;
    const fours = foursOf(lanes, v128.load32_splat(JOINERS, 8));
    const eights = <u64>i64x2.extract_lane(eightsOf(fours, fours), 0);
    const digits =
      whole * load<u64>(count << 3, WHOLE_POWERS) +
      <u64>(((top >> 8) & 15) * 100 + ((top >> 16) & 15) * 10 + (top >> 24)) * 10000000000000000 +
      (eights & 0xffffffff) * 100000000 +
      (eights >> 32);
    const value = roughlyScaled(digits, -(<i32>count), wide);
    if (value != value) break;
    store<u64>(values + (row << 3), reinterpret<u64>(value) | (u64(sign) << 63));
    ends += stride;
  } while (++row < rows);
  return row;
}

/** Parses a column of cells, laid out as for `codeTexts`. Lists in `hard` the rows that it left as NaN, and returns how many. */
export function parseDecimals(
  ends: usize,
  stride: usize,
  rows: u32,
  mark: u8,
  wide: usize,
  values: usize,
  hard: usize,
): usize {
  let next = hard;
  for (let row: u32 = 0, patience: u32 = 2; row < rows;) {
    const first = row,
      cell = ends + <usize>row * stride;
    row =
      endAt(cell) - load<usize>(cell) - signAt(cell) <= 17
        ? parseShort(cell, stride, row, rows, mark, values)
        : parseLong(cell, stride, row, rows, mark, wide, values);
    // Where few cells have those looks, they are tried less and less often.
    patience = row - first < 4 ? min<u32>(2 * patience, 64) : 2;
    for (const stop = min(rows, row + patience); row < stop; row++) {
      const at = ends + <usize>row * stride;
      const value = parse(load<usize>(at) + 1, load<usize>(at, 4), mark, wide);
      store<f64>(values + (row << 3), value);
      if (value == value) continue;
      store<u32>(next, row);
      next += 4;
    }
  }
  return (next - hard) >> 2;
}
