// The structural pass over a window of CSV that starts at a row: where each cell ends.
// `ends` is a list of u32 addresses, after a first entry for the byte before the window. Cell i lies between
// entries i and i + 1. Cells keep their quotes, spaces and a CRLF's CR; whoever reads a cell strips those.

const QUOTE: u8 = 34, LF: u8 = 10, CR: u8 = 13, SPACE: u8 = 32, TAB: u8 = 9;

/** Results of the last `findCells`. */
export let rowCount: u32, lineCount: u32, endsInQuotes: bool, strayQuote: usize;

// @ts-ignore: decorator
@inline
function bitsOf(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  const low = <u32>(i8x16.bitmask(i8x16.eq(a, byte)) | (i8x16.bitmask(i8x16.eq(b, byte)) << 16));
  const high = <u32>(i8x16.bitmask(i8x16.eq(c, byte)) | (i8x16.bitmask(i8x16.eq(d, byte)) << 16));
  return <u64>low | (<u64>high << 32);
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

/**
 * Lists the ends of all cells in whole rows, and returns how many. For each 64 bytes, `lines` gets the bits of their
 * line breaks and the count of those before. The 64 bytes after the text are overwritten.
 */
export function findCells(text: usize, length: usize, separator: u8, ends: usize, lines: usize): usize {
  const end = text + length;
  memory.fill(end, LF, 65); // so that a last CR, whose LF may be yet to come, ends no line
  const separators = i8x16.splat(separator);
  // Derived from an argument, so that they stay in registers.
  const lfs = i8x16.splat(LF | <u8>(text >> 31)), crs = i8x16.splat(CR | <u8>(text >> 31)), quotes = i8x16.splat(QUOTE | <u8>(text >> 31));
  let next = ends + 4, rows: u32 = 0, breaksBefore: u32 = 0;
  let inside: u64 = 0, afterClosing: u64 = 0, afterSeparator: u64 = 1;
  store<u32>(ends, text - 1);
  strayQuote = 0;

  for (let block = text; block < end; block += 64, lines += 16) {
    const a = v128.load(block), b = v128.load(block, 16), c = v128.load(block, 32), d = v128.load(block, 48);
    const inText: u64 = end - block >= 64 ? -1 : (<u64>1 << <u64>(end - block)) - 1;
    let breaks = bitsOf(a, b, c, d, lfs);
    let stops = bitsOf(a, b, c, d, separators) | breaks;
    let quoted: u64 = 0, strays: u64 = 0;
    const rare = v128.or(
      v128.or(v128.or(i8x16.eq(a, quotes), i8x16.eq(b, quotes)), v128.or(i8x16.eq(c, quotes), i8x16.eq(d, quotes))),
      v128.or(v128.or(i8x16.eq(a, crs), i8x16.eq(b, crs)), v128.or(i8x16.eq(c, crs), i8x16.eq(d, crs))),
    );
    if (v128.any_true(rare) | <bool>((inside | afterClosing) != 0)) {
      const returns = bitsOf(a, b, c, d, crs);
      breaks |= returns & ~((breaks >> 1) | (<u64>(load<u8>(block, 64) == LF) << 63));
      stops |= breaks;
      let marks = bitsOf(a, b, c, d, quotes);
      quoted = prefixXor(marks) ^ inside;
      const mayOpen = (stops << 1) | afterSeparator | afterClosing;
      if (marks & quoted & ~(mayOpen | ((marks & ~quoted) << 1))) {
        marks = realQuotes(marks, mayOpen, inside != 0);
        quoted = prefixXor(marks) ^ inside;
      }
      const closings = marks & ~quoted;
      strays = ((closings << 1) | afterClosing) & ~(stops | marks | returns);
      afterClosing = closings >> 63;
      inside = <u64>(<i64>quoted >> 63);
    }
    afterSeparator = stops >> 63;
    breaks &= inText;
    store<u64>(lines, breaks);
    store<u32>(lines, breaksBefore, 8);
    breaksBefore += <u32>popcnt(breaks);
    rows += <u32>popcnt(breaks & ~quoted);
    stops &= inText & ~quoted;

    // Ends are written six at a time without looking; the surplus is overwritten by the next block.
    let at = next;
    next += <usize>popcnt(stops) << 2;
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
    if (strays) checkClosings(block, strays, next, separator, end);
  }
  store<u64>(lines, 0);
  store<u32>(lines, breaksBefore, 8);
  rowCount = rows;
  lineCount = breaksBefore;
  endsInQuotes = inside != 0;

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

/** Whether a row holds only spaces, quotes and separators. Its separators then become spaces. */
function clearIfEmpty(from: usize, to: usize, separator: u8): bool {
  for (let at = from; at < to; at++) {
    const byte = load<u8>(at);
    if (byte != separator && byte != SPACE && byte != TAB && byte != CR && byte != LF && byte != QUOTE) return false;
  }
  for (let at = from; at < to; at++) if (load<u8>(at) == separator || load<u8>(at) == QUOTE) store<u8>(at, SPACE);
  return true;
}

/** Set by `findRows`: the entry that a ragged row starts after, and its number of cells. */
export let raggedStart: usize, raggedCells: usize;

/**
 * Leaves in `ends` the rows of `width` cells, and returns how many. An empty row is taken out, and becomes white space
 * in the next row's first cell. Stops at any other ragged row.
 */
export function findRows(ends: usize, count: usize, width: usize, separator: u8): usize {
  raggedCells = 0;
  const last = ends + count * 4;
  if (count == <usize>rowCount * width && width > 1) {
    let isRagged = false;
    for (let entry = ends + width * 4; entry <= last; entry += width * 4) isRagged |= load<u8>(load<u32>(entry)) == separator;
    if (!isRagged) return rowCount;
  }
  let kept = ends, rowStart = ends, previous = <usize>load<u32>(ends);
  for (let entry = ends + 4; entry <= last; entry += 4) {
    const at = <usize>load<u32>(entry);
    store<u32>((kept += 4), at);
    if (load<u8>(at) == separator) continue;
    const cells = (kept - rowStart) >> 2;
    // In a file of one column, `""` is a missing value and not an empty row.
    const mayBeEmpty = width == 1 ? load<u8>(previous + 1) != QUOTE : cells != width;
    if (mayBeEmpty && clearIfEmpty(previous + 1, at, separator)) {
      kept = rowStart;
    } else if (cells != width) {
      raggedStart = previous + 1;
      raggedCells = cells;
      break;
    }
    rowStart = kept;
    previous = at;
  }
  return ((rowStart - ends) >> 2) / width;
}

/** How many line breaks come before an address in the text. */
export function linesBefore(text: usize, at: usize, lines: usize): u32 {
  const block = lines + (((at - text) >> 6) << 4);
  return load<u32>(block, 8) + <u32>popcnt(load<u64>(block) & ((<u64>1 << <u64>((at - text) & 63)) - 1));
}

/** Writes the line that each row starts on, counting from `firstLine`, as float64. */
export function numberLines(text: usize, ends: usize, rows: usize, width: usize, lines: usize, firstLine: f64, out: usize): void {
  for (let row: usize = 0; row < rows; row++, ends += width * 4) {
    let at = <usize>load<u32>(ends) + 1;
    while (at < <usize>load<u32>(ends, 4) && load<u8>(at) <= SPACE) at++;
    store<f64>(out + row * 8, firstLine + <f64>linesBefore(text, at, lines));
  }
}
