// Decimal text to exactly the double that Number() gives. Whatever is unusual or too close to call is left to JavaScript.

const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
/** Loading from `LAST_BYTES + n` gives ones in the last n of 24 bytes. */
const LAST_BYTES = memory.data<i64>([0, 0, 0, -1, -1, -1]);
/** The top 64 bits of 10^e, rounded down, for e from -MAX_POWER to MAX_POWER. The caller fills the table. */
const MAX_POWER = 280;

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
function highProduct(a: u64, b: u64): u64 {
  const a0 = a & 0xffffffff,
    a1 = a >> 32,
    b0 = b & 0xffffffff,
    b1 = b >> 32;
  const middle = a1 * b0 + ((a0 * b0) >> 32);
  return a1 * b1 + (middle >> 32) + ((a0 * b1 + (middle & 0xffffffff)) >> 32);
}

/**
 * digits · 10^power, after Eisel and Lemire, or NaN. The product's top word is short by less than 2, so only when the
 * bits to be rounded off lie that close to one half can the result be in doubt.
 */
// @ts-ignore: decorator
@inline
function scaled(digits: u64, power: i32, wide: usize): f64 {
  if (digits < 9007199254740992 && <u32>(power + 22) <= 22) return <f64>(<i64>digits) / load<f64>(-power << 3, POWERS);
  if (digits == 0) return 0;
  if (abs(power) > MAX_POWER) return NaN;
  const zeros = clz(digits);
  const product = highProduct(digits << zeros, load<u64>(wide + ((power + MAX_POWER) << 3)));
  const dropped = 10 + (product >> 63);
  const half = (<u64>1) << (dropped - 1);
  if (half - (product & (2 * half - 1)) <= 2) return NaN;
  const exponent = ((<i64>power * 217706) >> 16) + 1076 + <i64>dropped - <i64>zeros;
  // The mantissa's leading 1, and any carry from rounding, add into the exponent.
  return reinterpret<f64>(((<u64>(exponent - 1)) << 52) + (((product >> (dropped - 1)) + 1) >> 1));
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

const WHOLE_POWERS = memory.data<u64>([
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000,
  10000000000000000000,
]);

/** The digit 0, the digit 9 less that, and what joins digits into 2, 4 and 8. */
const JOINERS = memory.data<u32>([0x30303030, 0x09090909, 0x0a010a01, 0x00010064, 0x00012710]);

/**
 * Parses for as long as cells look as probabilities do: one digit, the mark, and up to 19 more. Returns the row that does not.
 * The last 16 digits join in lanes, so a cell's length costs no branch.
 */
export function parseUsual(ends: usize, stride: usize, row: u32, rows: u32, mark: u8, wide: usize, values: usize): u32 {
  for (; row < rows; row++, ends += stride) {
    const start = load<usize>(ends) + 1;
    let end = load<usize>(ends, 4);
    end -= <usize>(load<u8>(end - 1) == 13);
    const count = end - start - 2,
      whole = <u64>load<u8>(start) - 48;
    if (count > 19 || whole > 9 || load<u8>(start, 1) != mark) break;
    const lanes = v128.and(
      i8x16.sub(v128.load(end - 16), v128.load32_splat(JOINERS)),
      v128.load(count, LAST_BYTES + 8),
    );
    if (v128.any_true(i8x16.sub_sat_u(lanes, v128.load32_splat(JOINERS, 4)))) break;
    const twos = i16x8.shr_u(i16x8.mul(lanes, v128.load32_splat(JOINERS, 8)), 8);
    const fours = i32x4.dot_i16x8_s(twos, v128.load32_splat(JOINERS, 12));
    const eights = <u64>(
      i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load32_splat(JOINERS, 16)), 0)
    );
    let digits = (eights & 0xffffffff) * 100000000 + (eights >> 32) + whole * load<u64>(count << 3, WHOLE_POWERS);
    if (count > 12) {
      const top = (load<u32>(end - 20) ^ 0x30303030) & load<u32>(count, LAST_BYTES + 4);
      if ((top | (top + 0x06060606)) & 0xf0f0f0f0 || (whole > 0 && count > 18)) break;
      digits += <u64>(((top >> 8) & 15) * 100 + ((top >> 16) & 15) * 10 + (top >> 24)) * 10000000000000000;
    }
    const value = scaled(digits, -(<i32>count), wide);
    if (value != value) break;
    store<f64>(values + (row << 3), value);
  }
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
  for (let row: u32 = 0; row < rows; row++) {
    row = parseUsual(ends + <usize>row * stride, stride, row, rows, mark, wide, values);
    if (row == rows) break;
    const value = parse(
      load<usize>(ends + <usize>row * stride) + 1,
      load<usize>(ends + <usize>row * stride, 4),
      mark,
      wide,
    );
    store<f64>(values + (row << 3), value);
    if (value == value) continue;
    store<u32>(next, row);
    next += 4;
  }
  return (next - hard) >> 2;
}
