// The structural pass over a window of CSV that starts at a row: where each cell ends.
// `ends` is a list of u32 addresses, after a first entry for the byte before the window. Cell i lies between
// entries i and i + 1. Cells keep their quotes, spaces and a CRLF's CR; whoever reads a cell strips those.

import { sumBytes } from '../vectors';

export const QUOTE: u8 = 34,
  LF: u8 = 10,
  CR: u8 = 13,
  SPACE: u8 = 32;

/** Results of the last `findCells`. */
export let rowCount: u32, hasQuotedBreaks: bool, endsInQuotes: bool, strayQuote: usize;

// @ts-ignore: decorator
@inline
function bitsOfMasks(a: v128, b: v128, c: v128, d: v128): u64 {
  return (
    (<u64>(<u32>(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)))) |
    ((<u64>(<u32>(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16)))) << 32)
  );
}

// @ts-ignore: decorator
@inline
function bitsOf(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  return bitsOfMasks(i8x16.eq(a, byte), i8x16.eq(b, byte), i8x16.eq(c, byte), i8x16.eq(d, byte));
}

/** Bit i is the parity of bits 0 to i: set from an opening quote up to, but not including, its closing one. */
// @ts-ignore: decorator
@inline
function prefixXor(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/** Drops the quotes that stand inside an unquoted cell, as in `6" nail`. `mayOpen` marks the bytes that follow a separator. */
function realQuotes(quotes: u64, mayOpen: u64, inside: bool): u64 {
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

/** Text after a closing quote is harmless within a line. After a line break it means that a stray quote has swallowed rows. */
function checkClosings(block: usize, followers: u64, next: usize, separator: u8, end: usize): void {
  for (; followers && !strayQuote; followers &= followers - 1) {
    const follower = block + <usize>ctz(followers);
    let at = follower;
    while (at < end && load<u8>(at) == SPACE) at++;
    const byte = load<u8>(at);
    if (at >= end || byte == separator || byte == LF || byte == CR) continue;
    let entry = next - 4;
    while (load<usize>(entry) > follower) entry -= 4;
    for (at = load<u32>(entry) + 1; at < follower; at++) {
      if (load<u8>(at) == LF || load<u8>(at) == CR) strayQuote = load<u32>(entry) + 1;
    }
  }
}

/** The separator, LF, CR and the quote, each filling a vector. */
const BYTES = memory.data(64, 16);

/** Writes six ends at a time without looking; the surplus is overwritten by the next block. Returns where that one's go. */
// @ts-ignore: decorator
@inline
function listStops(stops: u64, block: usize, at: usize): usize {
  const next = at + ((<usize>popcnt(stops)) << 2);
  do {
    store<u32>(at, block + <usize>ctz(stops));
    stops &= stops - 1;
    store<u32>(at, block + <usize>ctz(stops), 4);
    stops &= stops - 1;
    store<u32>(at, block + <usize>ctz(stops), 8);
    stops &= stops - 1;
    store<u32>(at, block + <usize>ctz(stops), 12);
    stops &= stops - 1;
    store<u32>(at, block + <usize>ctz(stops), 16);
    stops &= stops - 1;
    store<u32>(at, block + <usize>ctz(stops), 20);
    stops &= stops - 1;
    at += 24;
  } while (at < next);
  return next;
}

/** The bits of 64 bytes that end a line: an LF, or a CR that has none after it. */
// @ts-ignore: decorator
@inline
function breaksIn(block: usize, lfs: u64, crs: u64): u64 {
  return lfs | (crs & ~((lfs >> 1) | ((<u64>(load<u8>(block, 64) == LF)) << 63)));
}

let nextEnd: usize;

/** The short way, for whole blocks with no quote or CR, outside a quoted cell. Returns the first block that is not such. */
export function findPlainCells(block: usize, end: usize): usize {
  const separators = v128.load(BYTES),
    lfs = v128.load(BYTES, 16),
    crs = v128.load(BYTES, 32),
    quotes = v128.load(BYTES, 48);
  let next = nextEnd,
    counts = i32x4.splat(0);
  // A byte lane of `counts` gains up to 4 a block.
  for (end = min(end, block + 63 * 64); block + 64 <= end; block += 64) {
    const a = v128.load(block),
      b = v128.load(block, 16),
      c = v128.load(block, 32),
      d = v128.load(block, 48);
    const hasQuote = v128.or(
      v128.or(i8x16.eq(a, quotes), i8x16.eq(b, quotes)),
      v128.or(i8x16.eq(c, quotes), i8x16.eq(d, quotes)),
    );
    const hasReturn = v128.or(v128.or(i8x16.eq(a, crs), i8x16.eq(b, crs)), v128.or(i8x16.eq(c, crs), i8x16.eq(d, crs)));
    if (v128.any_true(v128.or(hasQuote, hasReturn))) break;
    const lfA = i8x16.eq(a, lfs),
      lfB = i8x16.eq(b, lfs),
      lfC = i8x16.eq(c, lfs),
      lfD = i8x16.eq(d, lfs);
    counts = i8x16.sub(counts, i8x16.add(i8x16.add(lfA, lfB), i8x16.add(lfC, lfD)));
    const stops = bitsOfMasks(
      v128.or(lfA, i8x16.eq(a, separators)),
      v128.or(lfB, i8x16.eq(b, separators)),
      v128.or(lfC, i8x16.eq(c, separators)),
      v128.or(lfD, i8x16.eq(d, separators)),
    );
    next = listStops(stops, block, next);
  }
  rowCount += sumBytes(counts);
  nextEnd = next;
  return block;
}

/** Lists the ends of all cells in whole rows, and returns how many. The 65 bytes after the text are overwritten. */
export function findCells(text: usize, length: usize, separator: u8, ends: usize): usize {
  const end = text + length;
  memory.fill(end, LF, 65); // so that a last CR, whose LF may be yet to come, ends no line
  v128.store(BYTES, i8x16.splat(separator));
  v128.store(BYTES, i8x16.splat(LF), 16);
  v128.store(BYTES, i8x16.splat(CR), 32);
  v128.store(BYTES, i8x16.splat(QUOTE), 48);
  store<u32>(ends, text - 1);
  nextEnd = ends + 4;
  rowCount = strayQuote = 0;
  let inside: u64 = 0,
    afterClosing: u64 = 0,
    quotedBreaks: u64 = 0;
  let isPlain = true;

  for (let block = text; block < end; block += 64) {
    if (isPlain) block = findPlainCells(block, end);
    if (block == end) break;
    const a = v128.load(block),
      b = v128.load(block, 16),
      c = v128.load(block, 32),
      d = v128.load(block, 48);
    const inText: u64 = end - block >= 64 ? -1 : ((<u64>1) << u64(end - block)) - 1;
    const returns = bitsOf(a, b, c, d, v128.load(BYTES, 32));
    const breaks = breaksIn(block, bitsOf(a, b, c, d, v128.load(BYTES, 16)), returns);
    const stops = bitsOf(a, b, c, d, v128.load(BYTES)) | breaks;
    let marks = bitsOf(a, b, c, d, v128.load(BYTES, 48));
    let quoted = prefixXor(marks) ^ inside;
    const mayOpen = (stops << 1) | (<u64>(<usize>load<u32>(nextEnd - 4) == block - 1)) | afterClosing;
    if (marks & quoted & ~(mayOpen | ((marks & ~quoted) << 1))) {
      marks = realQuotes(marks, mayOpen, inside != 0);
      quoted = prefixXor(marks) ^ inside;
    }
    const closings = marks & ~quoted;
    const strays = ((closings << 1) | afterClosing) & ~(stops | marks | returns);
    afterClosing = closings >> 63;
    inside = <u64>((<i64>quoted) >> 63);
    isPlain = (marks | returns | inside) == 0;
    quotedBreaks |= breaks & inText & quoted;
    rowCount += <u32>popcnt(breaks & inText & ~quoted);
    nextEnd = listStops(stops & inText & ~quoted, block, nextEnd);
    if (strays) checkClosings(block, strays, nextEnd, separator, end);
  }
  hasQuotedBreaks = quotedBreaks != 0;
  endsInQuotes = inside != 0;

  let next = nextEnd;
  while (next > ends + 4 && load<u8>(load<u32>(next - 4)) == separator) next -= 4;
  const count = ((next - ends) >> 2) - 1;
  return separator == SPACE ? squeezeSpaces(ends, count) : count;
}

/** After `findCells`, for `linesBefore`: for each 64 bytes, the bits of their line breaks and the count of those before. */
export function indexLines(text: usize, length: usize, lines: usize): void {
  let before: u32 = 0;
  for (let block = text; block <= text + length; block += 64, lines += 16) {
    const a = v128.load(block),
      b = v128.load(block, 16),
      c = v128.load(block, 32),
      d = v128.load(block, 48);
    const breaks = breaksIn(block, bitsOf(a, b, c, d, v128.load(BYTES, 16)), bitsOf(a, b, c, d, v128.load(BYTES, 32)));
    store<u64>(lines, breaks);
    store<u32>(lines, before, 8);
    before += <u32>popcnt(breaks);
  }
}

/** A run of spaces is one separator, and at either end of a line it is none. */
function squeezeSpaces(ends: usize, count: usize): usize {
  let kept = ends;
  for (let entry = ends + 4; entry <= ends + count * 4; entry += 4) {
    const at = load<u32>(entry);
    if (load<u8>(at) == SPACE) {
      if (at == load<u32>(entry - 4) + 1) continue;
      let after = at;
      while (load<u8>(after) == SPACE) after++;
      if (load<u8>(after) == LF || load<u8>(after) == CR) continue;
    }
    store<u32>((kept += 4), at);
  }
  return (kept - ends) >> 2;
}
