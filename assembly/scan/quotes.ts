// Which of a block's quotes open and close cells.

import { BACKSLASH, bitsAt, QUOTE } from './blocks';

/** How a quote is written inside a quoted cell, if any cell is quoted. Matches QUOTINGS in scanner.ts. */
export const enum Quoting {
  Double,
  Backslash,
  None,
}

/** Bit i is the parity of bits 0 to i: set from an opening quote up to, but not including, its closing one. */
// @ts-ignore: decorator
@inline
export function prefixXor(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/** Drops the quotes that stand inside an unquoted cell, as in `6" nail`. `mayOpen` marks the bytes that follow a separator. */
export function realQuotes(quotes: u64, mayOpen: u64, inside: bool): u64 {
  let real: u64 = 0;
  for (; quotes; quotes &= quotes - 1) {
    const bit = quotes & -quotes;
    if (!inside && !(bit & mayOpen)) continue;
    real |= bit;
    if (inside) mayOpen |= bit << 1; // a doubled quote closes and reopens
    inside = !inside;
  }
  return real;
}

/** The backslashes that escape the byte after them: of a run, the first, the third and so on. */
// @ts-ignore: decorator
@inline
export function escapersIn(block: usize, startsEscaped: u64): u64 {
  let escapers: u64 = 0;
  for (let slashes = bitsAt(block, BACKSLASH) & ~startsEscaped; slashes;) {
    const bit = slashes & -slashes;
    escapers |= bit;
    slashes &= ~(bit | (bit << 1));
  }
  return escapers;
}

/** Whether a backslash stands before a quote anywhere. Call it after `findCells`, which pads the text. */
export function hasEscapedQuote(text: usize, length: usize): bool {
  const slashes = i8x16.splat(BACKSLASH),
    quotes = i8x16.splat(QUOTE);
  let found = i8x16.splat(0),
    at = text;
  do {
    found = v128.or(found, v128.and(i8x16.eq(v128.load(at), slashes), i8x16.eq(v128.load(at, 1), quotes)));
    at += 16;
  } while (at < text + length);
  return v128.any_true(found);
}
