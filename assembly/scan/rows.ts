// From the cell ends that structure.ts lists to rows of one width. Each row that is taken out is listed:
//   [ how many rows were kept before it | its first byte | its line break | its cells, or 0 if it is blank ]   u32 each

import { CR, LF, QUOTE, SPACE } from './blocks';
import { rowCount } from './structure';

/** Whether a row holds only white space and separators; or quotes too, unless they are a lone column's empty cell. */
function isBlank(from: usize, to: usize, separator: u8, width: usize): bool {
  for (let at = from; at < to; at++) {
    const byte = load<u8>(at);
    if (byte != separator && byte != SPACE && <u32>byte - 9 > 4 && (byte != QUOTE || width == 1)) return false;
  }
  return true;
}

/** Set by `findRows`: the rows that it took out, and those of them that are not blank. */
export let passedCount: u32, raggedCount: u32;

function endsEveryRow(ends: usize, last: usize, width: usize, separator: u8): bool {
  let entry = ends + width * 4;
  while (entry <= last && load<u8>(load<u32>(entry)) != separator) entry += width * 4;
  return entry > last;
}

/** Leaves in `ends` the rows of `width` cells, and returns how many. Up to `room` of the others are listed in `passed`. */
export function findRows(
  ends: usize,
  count: usize,
  width: usize,
  separator: u8,
  keepsBlanks: bool,
  passed: usize,
  room: u32,
): usize {
  passedCount = raggedCount = 0;
  const last = ends + count * 4,
    dropsBlanks = width == 1 && !keepsBlanks;
  if (count == <usize>rowCount * width && !dropsBlanks && endsEveryRow(ends, last, width, separator)) return rowCount;
  let kept = ends,
    rowStart = ends,
    rows: u32 = 0,
    previous = <usize>load<u32>(ends);
  for (let entry = ends + 4; entry <= last; entry += 4) {
    const at = <usize>load<u32>(entry);
    store<u32>((kept += 4), at);
    if (load<u8>(at) == separator) continue;
    const cells = (kept - rowStart) >> 2;
    const blank = (cells != width || dropsBlanks) && isBlank(previous + 1, at, separator, width);
    if (blank || cells != width) {
      if (passedCount < room) v128.store(passed + (passedCount << 4), i32x4(rows, previous + 1, at, blank ? 0 : cells));
      passedCount++;
      raggedCount += <u32>!blank;
      kept = rowStart;
    } else rows++;
    rowStart = kept;
    previous = at;
  }
  return rows;
}

/** The rows that were taken out lie in the next row's first cell. This turns them into white space, which is trimmed. */
export function wipePassed(passed: usize): void {
  for (let entry = passed; entry < passed + (passedCount << 4); entry += 16) {
    for (let at = load<usize>(entry, 4); at < load<usize>(entry, 8); at++)
      if (load<u8>(at) != LF && load<u8>(at) != CR) store<u8>(at, SPACE);
  }
}

/** Turns codes below 256 into bytes, where they lie. It reads up to 15 codes too many. */
export function narrowCodes(codes: usize, count: usize): void {
  let done: usize = 0;
  do {
    const from = codes + done * 4;
    const low = i16x8.narrow_i32x4_u(v128.load(from), v128.load(from, 16)),
      high = i16x8.narrow_i32x4_u(v128.load(from, 32), v128.load(from, 48));
    v128.store(codes + done, i8x16.narrow_i16x8_u(low, high));
    done += 16;
  } while (done < count);
}
