// The lines that rows start on. The index has 16 bytes for each 64 of text:
//   [ the bits of their line breaks: u64 | the count of those before: u32 | unused ]

import { bitsAt, breaksIn, CR, LF, SPACE } from './blocks';
import { passedCount } from './rows';

/** Indexes the blocks that start within `length` bytes. `findCells` has done the rest in passing. */
export function indexLines(text: usize, length: usize, lines: usize): void {
  let before: u32 = 0;
  for (let block = text; block < text + length; block += 64, lines += 16) {
    const breaks = breaksIn(block, bitsAt(block, LF), bitsAt(block, CR));
    store<u64>(lines, breaks);
    store<u32>(lines, before, 8);
    before += <u32>popcnt(breaks);
  }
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
    // A row that was taken out lies before the next row's first cell, as white space.
    while (passedCount && at < <usize>load<u32>(ends, 4) && load<u8>(at) <= SPACE) at++;
    store<f64>(out + row * 8, firstLine + <f64>linesBefore(text, at, lines));
  }
}
