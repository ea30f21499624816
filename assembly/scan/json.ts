// Lines of JSON that all have one shape: the same text between their values. A template lists that text in pieces,
//   [ length (u16) | what follows (u16) | bytes ]   each
// and every line is checked against it whole. Values are strings, numbers, true, false or null, as JSON spells them.

import { nonDigitsAt } from './decimals';
import { CR, LF, QUOTE } from './structure';

/** What follows a piece. An item of a wanted list may not be text. Matches src/files/formats/json/template.ts. */
const enum Next {
  Value,
  WantedValue,
  WantedItem,
  LineEnd,
}

const BACKSLASH: u8 = 92,
  MINUS: u8 = 45,
  PLUS: u8 = 43,
  POINT: u8 = 46,
  ZERO: u8 = 48;
const TRUE: u32 = 0x65757274,
  NULL: u32 = 0x6c6c756e,
  FALS: u32 = 0x736c6166,
  E: u8 = 101,
  U: u8 = 117;

/** A quote, a backslash, the last control character. */
const BYTES = memory.data<i8>([34, 92, 31]);

// Each `skip` returns where its token ends, or 0 if there is none.

// @ts-ignore: decorator
@inline
function skipText(at: usize, text: usize, length: usize): usize {
  let done: usize = 0;
  while (true) {
    const same = <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(at + done), v128.load(text + done))));
    if (done + same >= length) return at + length;
    if (same < 16) return 0;
    done += 16;
  }
}

// @ts-ignore: decorator
@inline
function skipDigits(start: usize): usize {
  let at = start;
  while (true) {
    const others = nonDigitsAt(at);
    if (others) return at + <usize>ctz(others) == start ? 0 : at + <usize>ctz(others);
    at += 16;
  }
}

// @ts-ignore: decorator
@inline
function skipEscape(at: usize): usize {
  const letter = load<u8>(at, 1);
  if (letter != U) {
    const isKnown = i8x16.eq(
      i8x16.splat(letter),
      i8x16(34, 92, 47, 98, 102, 110, 114, 116, 34, 34, 34, 34, 34, 34, 34, 34),
    );
    return v128.any_true(isKnown) ? at + 2 : 0;
  }
  for (let digit = at + 2; digit < at + 6; digit++) {
    if (<u8>(load<u8>(digit) - ZERO) > 9 && <u8>((load<u8>(digit) | 32) - 97) > 5) return 0;
  }
  return at + 6;
}

// @ts-ignore: decorator
@inline
function skipString(at: usize): usize {
  for (at++; at;) {
    const bytes = v128.load(at);
    const isControl = i8x16.eq(i8x16.min_u(bytes, v128.load8_splat(BYTES, 2)), bytes);
    const stops = i8x16.bitmask(
      v128.or(
        isControl,
        v128.or(i8x16.eq(bytes, v128.load8_splat(BYTES)), i8x16.eq(bytes, v128.load8_splat(BYTES, 1))),
      ),
    );
    at += <usize>ctz(stops | 0x10000);
    if (!stops) continue;
    if (load<u8>(at) == QUOTE) return at + 1;
    at = load<u8>(at) == BACKSLASH ? skipEscape(at) : 0;
  }
  return 0;
}

// @ts-ignore: decorator
@inline
function skipNumberOrWord(start: usize): usize {
  const first = start + <usize>(load<u8>(start) == MINUS);
  let at = skipDigits(first);
  if (!at) {
    const word = load<u32>(start);
    return word == TRUE || word == NULL ? start + 4 : word == FALS && load<u8>(start, 4) == E ? start + 5 : 0;
  }
  if ((<i32>(load<u8>(first) == ZERO)) & (<i32>(at > first + 1))) return 0;
  if (load<u8>(at) == POINT) at = skipDigits(at + 1);
  if (!at || (load<u8>(at) | 32) != E) return at;
  return skipDigits(at + 1 + <usize>(load<u8>(at, 1) == MINUS || load<u8>(at, 1) == PLUS));
}

/** Set by `matchLines`: where the last line that fits ends. */
export let matchedEnd: usize;

/**
 * Goes through lines for as long as they fit the template, and returns how many did. Lists two entries in `ends` for each
 * wanted value, laid out as for a cell of CSV. The 16 bytes after the text are overwritten.
 */
export function matchLines(text: usize, length: usize, template: usize, ends: usize): usize {
  v128.store(text + length, i32x4.splat(0)); // no token or piece holds a zero
  let lines: usize = 0,
    piece = template,
    at = text;
  matchedEnd = text;
  while (true) {
    const pieceLength = <usize>load<u16>(piece),
      next = <Next>load<u16>(piece, 2);
    const start = skipText(at, piece + 4, pieceLength);
    if (!start) return lines;
    if (next == Next.LineEnd) {
      at = start;
      if (load<u8>(at) != LF && (load<u8>(at++) != CR || load<u8>(at) != LF)) return lines;
      matchedEnd = ++at;
      lines++;
      piece = template;
      continue;
    }
    at = load<u8>(start) == QUOTE && next != Next.WantedItem ? skipString(start) : skipNumberOrWord(start);
    if (!at) return lines;
    store<u32>(ends, start - 1);
    store<u32>(ends, at, 4);
    ends += (<usize>(next != Next.Value)) << 3;
    piece += 4 + pieceLength;
  }
}
