// A sequence is some literals and then a match. Their lengths and the match's distance each have a table of states.

import { copyLiteral, copyMatch } from '../copies';
import { bitsAt, positionOf, topOfStream } from './bits';
import {
  entryOf,
  extraBits,
  NO_TABLE,
  nextEntry,
  readTable,
  singleTable,
  stepBits,
  TABLE_BYTES,
  usualTable,
  valueOf,
} from './states';

// The alphabets and their usual shares, from RFC 8878, in the forms that states.ts describes.
const LITERAL_ALPHABET = memory.data<u8>([
  36, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14,
  15, 16,
]);
const LITERAL_SHARES = memory.data<i8>([
  6, 4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1,
]);
const DISTANCE_ALPHABET = memory.data<u8>([
  32, 8, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
  29, 30, 31,
]);
const DISTANCE_SHARES = memory.data<i8>([
  5, 1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, 0, 0, 0,
]);
const MATCH_ALPHABET = memory.data<u8>([
  53, 9, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1,
  2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);
const MATCH_SHARES = memory.data<i8>([
  6, 1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);

/** The last three distances, which last from block to block. */
let latest: usize, second: usize, third: usize;

export function startSequences(tables: usize): void {
  latest = 1;
  second = 4;
  third = 8;
  for (let table: usize = 0; table < 3; table++) store<u32>(tables + table * TABLE_BYTES, NO_TABLE);
}

/** The usual table, one symbol, a new table, or that of the block before. Returns the address after it, or 0. */
function chooseTable(mode: u32, at: usize, end: usize, alphabet: usize, shares: usize, table: usize): usize {
  if (!at || at >= end) return 0;
  if (mode == 1) return singleTable(at, alphabet, table);
  if (mode == 2) return readTable(at, end, alphabet, table);
  if (mode == 0) usualTable(alphabet, shares, table);
  return load<u32>(table) == NO_TABLE ? 0 : at;
}

/** Codes 1 to 3 name a recent distance, and after no literals the one after it. */
// @ts-ignore: decorator
@inline
function distanceOf(code: usize, hasLiterals: bool): usize {
  const recent = code - usize(hasLiterals);
  if (!recent) return latest;
  const distance = code > 3 ? code - 3 : recent == 1 ? second : recent == 2 ? third : latest - 1;
  if (recent > 1) third = second;
  second = latest;
  return (latest = distance);
}

/** The block's literals that are not yet copied. */
let literals: usize, literalsEnd: usize;

function runSequences(at: usize, end: usize, count: u32, tables: usize, first: usize, to: usize, limit: usize): usize {
  const distances = tables + TABLE_BYTES,
    matches = distances + TABLE_BYTES;
  let position = topOfStream(at, end) - load<u32>(tables);
  let ofLiteral = entryOf(tables, bitsAt(position, load<u32>(tables))),
    ofDistance = entryOf(distances, bitsAt((position -= load<u32>(distances)), load<u32>(distances))),
    ofMatch = entryOf(matches, bitsAt((position -= load<u32>(matches)), load<u32>(matches)));
  while (position >= positionOf(at)) {
    const code = valueOf(ofDistance, (position -= extraBits(ofDistance))),
      matched = valueOf(ofMatch, (position -= extraBits(ofMatch))),
      copied = valueOf(ofLiteral, (position -= extraBits(ofLiteral))),
      distance = distanceOf(code, copied > 0);
    if (copied > literalsEnd - literals || copied + matched > limit - to || distance - 1 >= to + copied - first)
      return 0;
    copyLiteral(to, literals, copied);
    copyMatch(to + copied, distance, matched);
    literals += copied;
    to += copied + matched;
    if (!--count) return position == positionOf(at) ? to : 0;
    ofLiteral = nextEntry(tables, ofLiteral, (position -= stepBits(ofLiteral)));
    ofMatch = nextEntry(matches, ofMatch, (position -= stepBits(ofMatch)));
    ofDistance = nextEntry(distances, ofDistance, (position -= stepBits(ofDistance)));
  }
  return 0;
}

export function setLiterals(start: usize, count: usize): void {
  literals = start;
  literalsEnd = start + count;
}

/** Writes a block at `to`. Matches may reach back to `first`. Returns where the output ends, or 0. */
export function decodeSequences(at: usize, end: usize, tables: usize, first: usize, to: usize, limit: usize): usize {
  let count = u32(load<u8>(at++));
  if (count == 255) count = u32(load<u16>((at += 2) - 2)) + 0x7f00;
  else if (count >= 128) count = ((count - 128) << 8) + u32(load<u8>(at++));
  if (count) {
    const modes = u32(load<u8>(at++));
    at = chooseTable(modes >> 6, at, end, LITERAL_ALPHABET, LITERAL_SHARES, tables);
    at = chooseTable((modes >> 4) & 3, at, end, DISTANCE_ALPHABET, DISTANCE_SHARES, tables + TABLE_BYTES);
    at = chooseTable((modes >> 2) & 3, at, end, MATCH_ALPHABET, MATCH_SHARES, tables + 2 * TABLE_BYTES);
    to = at && !(modes & 3) ? runSequences(at, end, count, tables, first, to, limit) : 0;
  } else if (at != end) return 0;
  const rest = literalsEnd - literals;
  if (!to || rest > limit - to) return 0;
  memory.copy(to, literals, rest);
  return to + rest;
}
