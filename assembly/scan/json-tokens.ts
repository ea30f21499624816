// The tokens of JSON, checked as they are passed over. Each `skip` returns where its token ends, or 0 if there is none.
// Entering a loop costs a check of the stack, so the usual case is settled before each.

import { nonDigitsAt, nonDigitsIn } from './decimals';
import { BACKSLASH, CR, LF, QUOTE, SPACE } from './blocks';

export const COMMA: u8 = 44,
  COLON: u8 = 58,
  OPEN_LIST: u8 = 91,
  CLOSE_LIST: u8 = 93,
  OPEN_OBJECT: u8 = 123,
  CLOSE_OBJECT: u8 = 125;
const TAB: u8 = 9,
  PLUS: u8 = 43,
  MINUS: u8 = 45,
  POINT: u8 = 46,
  ZERO: u8 = 48,
  B: u8 = 98,
  E: u8 = 101;
export const NULL: u32 = 0x6c6c756e,
  NAN: u32 = 0x4e614e;
const TRUE: u32 = 0x65757274,
  FALS: u32 = 0x736c6166,
  INFINITY: u64 = 0x7974696e69666e49;

/** A bit for each byte that is white space. */
let spaces: u64;

/** In JSON Lines, a line break ends the record and so is no white space. */
export function setBreaksAreSpaces(areSpaces: bool): void {
  spaces = (u64(1) << SPACE) | (1 << TAB) | (areSpaces ? (1 << LF) | (1 << CR) : 0);
}

// @ts-ignore: decorator
@inline
export function skipSpaces(at: usize): usize {
  if (load<u8>(at) <= SPACE) while (load<u8>(at) <= SPACE && (spaces >> load<u8>(at)) & 1) at++;
  return at;
}

/** Passes over the same bytes as those at `text`. */
// @ts-ignore: decorator
@inline
export function skipText(at: usize, text: usize, length: usize): usize {
  let same = <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(text))));
  if (same >= length) return at + length;
  for (let done: usize = 16; same < length; done += 16) {
    if (same < done) return 0;
    same += <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(at + done), v128.load(text + done))));
  }
  return at + length;
}

/** The letters that usually follow a backslash, each in the lane of its low four bits: r, t, u, f, n and the slash. */
const ESCAPES = memory.data<u8>([1, 0, 114, 0, 116, 117, 102, 0, 0, 0, 0, 0, 0, 0, 110, 47], 16);
/** A quote, a backslash, the last control character, u, the low bits, the bit of case, and two for the test of a to f. */
const BYTES = memory.data<i8>([34, 92, 31, 117, 15, 32, 31, -123]);

// @ts-ignore: decorator
@inline
function controlsIn(bytes: v128): v128 {
  return i8x16.eq(i8x16.min_u(bytes, v128.load8_splat(BYTES, 2)), bytes);
}

/** Bits for the quotes that no backslash precedes, the control characters, and the unusual letters after a backslash. */
// @ts-ignore: decorator
@inline
function stopsIn(bytes: v128, escaped: v128): u32 {
  const usual = i8x16.eq(i8x16.swizzle(v128.load(ESCAPES), v128.and(bytes, v128.load8_splat(BYTES, 4))), bytes);
  const quotes = i8x16.eq(bytes, v128.load8_splat(BYTES));
  return i8x16.bitmask(v128.or(v128.xor(v128.andnot(escaped, usual), quotes), controlsIn(bytes)));
}

// @ts-ignore: decorator
@inline
function unicodeEscapesIn(bytes: v128, escaped: v128): u32 {
  return i8x16.bitmask(v128.and(escaped, i8x16.eq(bytes, v128.load8_splat(BYTES, 3))));
}

// @ts-ignore: decorator
@inline
function nonHexIn(bytes: v128): u32 {
  const shifted = i8x16.add(v128.or(bytes, v128.load8_splat(BYTES, 5)), v128.load8_splat(BYTES, 6));
  return i8x16.bitmask(v128.and(nonDigitsIn(bytes), i8x16.gt_s(shifted, v128.load8_splat(BYTES, 7))));
}

/**
 * Goes on through a string from just after a backslash, 32 bytes at a time, with no branch on an escape. Returns a
 * place outside any escape: the closing quote, a control character, or what follows `\\` or `\b`.
 */
export function skipEscapes(at: usize): usize {
  let digitsDue: u64 = 0;
  while (true) {
    const low = v128.load(at),
      high = v128.load(at, 16);
    const lowEscaped = i8x16.eq(v128.load(at - 1), v128.load8_splat(BYTES, 1)),
      highEscaped = i8x16.eq(v128.load(at, 15), v128.load8_splat(BYTES, 1));
    // Times 0b11110 marks the four bytes after each u. Where two such runs overlap, the first has a fault before that.
    digitsDue =
      (digitsDue >> 32) |
      (u64(unicodeEscapesIn(low, lowEscaped) | (unicodeEscapesIn(high, highEscaped) << 16)) * 0b11110);
    const faults = u32(digitsDue) & (nonHexIn(low) | (nonHexIn(high) << 16));
    const stops = faults | stopsIn(low, lowEscaped) | (stopsIn(high, highEscaped) << 16);
    if (stops) {
      if (faults & stops & -stops) return 0;
      at += ctz(stops);
      if (load<u8>(at - 1) != BACKSLASH) return at;
      return load<u8>(at) == BACKSLASH || load<u8>(at) == B ? at + 1 : 0;
    }
    at += 32;
  }
}

/** A bit for each of 16 bytes that is a quote, a backslash or a control character. */
// @ts-ignore: decorator
@inline
function marksAt(at: usize): u32 {
  const bytes = v128.load(at);
  const marks = v128.or(i8x16.eq(bytes, v128.load8_splat(BYTES)), i8x16.eq(bytes, v128.load8_splat(BYTES, 1)));
  return i8x16.bitmask(v128.or(marks, controlsIn(bytes)));
}

export function skipRestOfString(at: usize): usize {
  do {
    const marks = marksAt(at) | (marksAt(at + 16) << 16);
    if (!marks) {
      at += 32;
      continue;
    }
    at += ctz(marks);
    if (load<u8>(at) == QUOTE) return at + 1;
    at = load<u8>(at) == BACKSLASH ? skipEscapes(at + 1) : 0;
  } while (at);
  return 0;
}

// @ts-ignore: decorator
@inline
export function skipString(start: usize): usize {
  const at = start + 1 + ctz(marksAt(start + 1) | 0x10000);
  return load<u8>(at) == QUOTE ? at + 1 : skipRestOfString(at);
}

/** Only one that has no escape. */
// @ts-ignore: decorator
@inline
export function skipPlainString(start: usize): usize {
  let at = start + 1,
    marks = marksAt(at);
  if (!marks) {
    do marks = marksAt((at += 16));
    while (!marks);
  }
  at += ctz(marks);
  return load<u8>(at) == QUOTE ? at + 1 : 0;
}

/** The first byte that is no digit, where `others` has a bit for each such among the first 16. */
// @ts-ignore: decorator
@inline
function endOfDigits(at: usize, others: i32): usize {
  if (!others) {
    do others = nonDigitsAt((at += 16));
    while (!others);
  }
  return at + <usize>ctz(others);
}

// @ts-ignore: decorator
@inline
function skipDigits(start: usize): usize {
  const others = nonDigitsAt(start);
  return others & 1 ? 0 : endOfDigits(start, others);
}

/** Python's NaN and Infinity are words too. */
// @ts-ignore: decorator
@inline
export function skipNumberOrWord(start: usize): usize {
  const sign = i32(load<u8>(start) == MINUS);
  const first = start + sign;
  let at = endOfDigits(start, nonDigitsAt(start) ^ sign);
  if (at == first) {
    const word = load<u32>(start);
    if (word == TRUE || word == NULL) return start + 4;
    if (word == FALS && load<u8>(start, 4) == E) return start + 5;
    return (word & 0xffffff) == NAN ? start + 3 : load<u64>(first) == INFINITY ? first + 8 : 0;
  }
  if ((<i32>(load<u8>(first) == ZERO)) & (<i32>(at > first + 1))) return 0;
  if (load<u8>(at) == POINT) at = skipDigits(at + 1);
  if (!at || (load<u8>(at) | 32) != E) return at;
  return skipDigits(at + 1 + <usize>(load<u8>(at, 1) == MINUS || load<u8>(at, 1) == PLUS));
}
