// From the cell ends that structure.ts lists to rows of one width, and the lines that they start on.

import { CR, LF, QUOTE, rowCount, SPACE } from './structure';

const TAB: u8 = 9;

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
    let entry = ends + width * 4;
    while (entry <= last && load<u8>(load<u32>(entry)) != separator) entry += width * 4;
    if (entry > last) return rowCount;
  }
  let kept = ends,
    rowStart = ends,
    previous = <usize>load<u32>(ends);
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
  return load<u32>(block, 8) + <u32>popcnt(load<u64>(block) & (((<u64>1) << u64((at - text) & 63)) - 1));
}

/** Writes the line that each row starts on, counting from `firstLine`, as float64. */
export function numberLines(
  text: usize,
  ends: usize,
  rows: usize,
  width: usize,
  lines: usize,
  firstLine: f64,
  out: usize,
): void {
  for (let row: usize = 0; row < rows; row++, ends += width * 4) {
    let at = <usize>load<u32>(ends) + 1;
    while (at < <usize>load<u32>(ends, 4) && load<u8>(at) <= SPACE) at++;
    store<f64>(out + row * 8, firstLine + <f64>linesBefore(text, at, lines));
  }
}
