// The structural pass over a window of CSV that starts at a row: where each cell ends.
// `ends` is a list of u32 addresses, after a first entry for the byte before the window. Cell i lies between
// entries i and i + 1. Cells keep their quotes, spaces and a CRLF's CR; whoever reads a cell strips those.

import { sumBytes } from '../vectors';
import { bitsOf, bitsOfMasks, breaksIn, CR, LF, QUOTE, SPACE } from './blocks';
import { escapersIn, prefixXor, Quoting, realQuotes } from './quotes';

/** Results of the last `findCells`. */
export let rowCount: u32, hasQuotedBreaks: bool, hasOddQuotes: bool, endsInQuotes: bool, strayQuote: usize;
/** The bytes at the start of the text whose line breaks are not in the index. */
export let unindexed: usize;

/** Text after a closing quote is harmless within a line. After a line break it means that a stray quote has swallowed rows. */
function checkClosings(block: usize, followers: u64, next: usize, separator: u8, end: usize): void {
  for (; followers && !strayQuote; followers &= followers - 1) {
    const follower = block + <usize>ctz(followers);
    let at = follower;
    while (at < end && load<u8>(at) == SPACE) at++;
    const byte = load<u8>(at);
    if (at >= end || byte == separator || byte == LF || byte == CR) continue;
    hasOddQuotes = true;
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

/** As `listStops`, for quoted text, where a block seldom has more than four. */
// @ts-ignore: decorator
@inline
function listFewStops(stops: u64, block: usize, at: usize): usize {
  const next = at + ((<usize>popcnt(stops)) << 2);
  store<u32>(at, block + <usize>ctz(stops));
  stops &= stops - 1;
  store<u32>(at, block + <usize>ctz(stops), 4);
  stops &= stops - 1;
  store<u32>(at, block + <usize>ctz(stops), 8);
  stops &= stops - 1;
  store<u32>(at, block + <usize>ctz(stops), 12);
  stops &= stops - 1;
  if (stops) listStops(stops, block, at + 16);
  return next;
}

let nextEnd: usize, quotedBreaks: u32;

/** The most that `findPlainCells` takes at a time: a byte lane of its counts gains up to 4 a block. */
const PLAIN_RUN: usize = 63 * 64;

/** The short way, for whole blocks with no quote or CR, outside a quoted cell. Returns the first block that is not such. */
export function findPlainCells(block: usize, end: usize): usize {
  const separators = v128.load(BYTES),
    lfs = v128.load(BYTES, 16),
    crs = v128.load(BYTES, 32),
    quotes = v128.load(BYTES, 48);
  let next = nextEnd,
    counts = i32x4.splat(0);
  for (end = min(end, block + PLAIN_RUN); block + 64 <= end; block += 64) {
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

/** The long way, from outside a quoted cell until the short way may serve again. Returns the block after its last. */
export function findAnyCells(block: usize, end: usize, separator: u8, quoting: Quoting, lines: usize): usize {
  let next = nextEnd,
    rows = rowCount,
    breakCount = rowCount + quotedBreaks;
  // What each block carries over from the one before: all ones inside quotes, and else its lowest bit.
  let inside: u64 = 0,
    afterStop = <u64>(<usize>load<u32>(next - 4) == block - 1),
    afterClosing: u64 = 0,
    escaped: u64 = 0;
  let isPlain: bool;
  do {
    const a = v128.load(block),
      b = v128.load(block, 16),
      c = v128.load(block, 32),
      d = v128.load(block, 48);
    const crs = v128.load(BYTES, 32);
    let breaks = bitsOf(a, b, c, d, v128.load(BYTES, 16)),
      returns: u64 = 0;
    if (
      v128.any_true(v128.or(v128.or(i8x16.eq(a, crs), i8x16.eq(b, crs)), v128.or(i8x16.eq(c, crs), i8x16.eq(d, crs))))
    ) {
      returns = bitsOf(a, b, c, d, crs);
      breaks = breaksIn(block, breaks, returns);
    }
    if (block + 64 > end) breaks &= ((<u64>1) << u64(end - block)) - 1;
    const stops = bitsOf(a, b, c, d, v128.load(BYTES)) | breaks;
    let marks = bitsOf(a, b, c, d, v128.load(BYTES, 48));
    if (quoting == Quoting.None) marks = 0;
    else if (quoting == Quoting.Backslash) {
      const escapers = escapersIn(block, escaped);
      marks &= ~((escapers << 1) | escaped);
      escaped = escapers >> 63;
    }
    let quoted = prefixXor(marks) ^ inside;
    const mayOpen = (stops << 1) | afterStop | afterClosing;
    if (marks & quoted & ~(mayOpen | ((marks & ~quoted) << 1))) {
      hasOddQuotes = true;
      marks = realQuotes(marks, mayOpen, inside != 0);
      quoted = prefixXor(marks) ^ inside;
    }
    const closings = marks & ~quoted;
    const strays = ((closings << 1) | afterClosing) & ~(stops | marks | returns);
    afterStop = (stops & ~quoted) >> 63;
    afterClosing = closings >> 63;
    inside = <u64>((<i64>quoted) >> 63);
    store<u64>(lines, breaks);
    store<u32>(lines, breakCount, 8);
    breakCount += <u32>popcnt(breaks);
    rows += <u32>popcnt(breaks & ~quoted);
    next = listFewStops(stops & ~quoted, block, next);
    if (strays) checkClosings(block, strays, next, separator, end);
    isPlain = (marks | returns | inside | escaped | (<u64>(breakCount - rows))) == 0;
    block += 64;
    lines += 16;
  } while (block <= end && !isPlain);
  nextEnd = next;
  rowCount = rows;
  quotedBreaks = breakCount - rows;
  endsInQuotes = inside != 0;
  return block;
}

/** Lists the ends of all cells in whole rows, and returns how many. The 65 bytes after the text are overwritten. */
export function findCells(
  text: usize,
  length: usize,
  separator: u8,
  quoting: Quoting,
  ends: usize,
  lines: usize,
): usize {
  const end = text + length;
  memory.fill(end, LF, 65); // so that a last CR, whose LF may be yet to come, ends no line
  v128.store(BYTES, i8x16.splat(separator));
  v128.store(BYTES, i8x16.splat(LF), 16);
  v128.store(BYTES, i8x16.splat(CR), 32);
  v128.store(BYTES, i8x16.splat(quoting == Quoting.None ? CR : QUOTE), 48);
  store<u32>(ends, text - 1);
  nextEnd = ends + 4;
  rowCount = strayQuote = unindexed = quotedBreaks = 0;
  hasOddQuotes = endsInQuotes = false;

  for (let block = text; block <= end;) {
    const first = block;
    // Rows that span lines need the index of lines, which only the long way makes.
    if (!quotedBreaks) block = findPlainCells(block, end);
    if (block > first) unindexed = block - text;
    if (block < first + PLAIN_RUN) block = findAnyCells(block, end, separator, quoting, lines + ((block - text) >> 2));
  }
  hasQuotedBreaks = quotedBreaks != 0;

  let next = nextEnd;
  while (next > ends + 4 && load<u8>(load<u32>(next - 4)) == separator) next -= 4;
  const count = ((next - ends) >> 2) - 1;
  return separator == SPACE ? squeezeSpaces(ends, count) : count;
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
