// Huffman-coded literals. The table has an entry for each value of the next 11 bits:   [ length of the code | byte ]

import { bitsAt, highestBit, positionOf, topOfStream } from './bits';
import { entryOf, nextEntry, readTable, stepBits } from './states';

const MAX_BITS: u32 = 11;
export const CODES_BYTES: usize = 2 << 11;

/** A byte's weight w gives it 2^(w - 1) shares of the table, and 0 none. */
const WEIGHTS = memory.data(260);
const WEIGHT_ALPHABET = memory.data<u8>([12, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
/** For each weight, the next entry of the table that is free. */
const PLACES = memory.data(4 * 16, 4);

/** Two states take turns until the stream runs out. Returns how many weights, or 0. */
function readCodedWeights(at: usize, end: usize, table: usize): u32 {
  const start = readTable(at, end, WEIGHT_ALPHABET, table);
  if (!start) return 0;
  const log = u64(load<u32>(table));
  let position = topOfStream(start, end) - 2 * log,
    current = entryOf(table, bitsAt(position + log, log)),
    other = entryOf(table, bitsAt(position, log));
  if (position < positionOf(start)) return 0;
  for (let count: u32 = 0; count < 254; count++) {
    store<u8>(WEIGHTS + count, load<u8>(current));
    store<u8>(WEIGHTS + count, load<u8>(other), 1);
    position -= stepBits(current);
    if (position < positionOf(start)) return count + 2;
    const next = nextEntry(table, current, position);
    current = other;
    other = next;
  }
  return 0;
}

/** The last weight is left out: it is what fills the table. Lighter bytes come first. */
function buildCodes(count: u32, codes: usize): bool {
  let total: u32 = 0;
  for (let byte: u32 = 0; byte < count; byte++) {
    const weight = u32(load<u8>(WEIGHTS + byte));
    total += (u32(1) << weight) >> 1;
  }
  const longest = highestBit(total) + 1,
    rest = (u32(1) << longest) - total;
  if (!total || longest > MAX_BITS || rest & (rest - 1)) return false;
  store<u8>(WEIGHTS + count, highestBit(rest) + 1);
  const unit = u32(1) << (MAX_BITS - longest);
  memory.fill(PLACES, 0, 4 * 16);
  for (let byte: u32 = 0; byte <= count; byte++) {
    const weight = u32(load<u8>(WEIGHTS + byte));
    if (weight) store<u32>(PLACES + 4 * weight, load<u32>(PLACES + 4 * weight, 4) + (unit << weight), 4);
  }
  for (let place = PLACES; place < PLACES + 4 * longest; place += 4)
    store<u32>(place, load<u32>(place) + load<u32>(place, 4), 4);
  for (let byte: u32 = 0; byte <= count; byte++) {
    const weight = u32(load<u8>(WEIGHTS + byte)),
      first = load<u32>(PLACES + 4 * weight),
      stop = first + (unit << weight);
    if (!weight) continue;
    for (let at = first; at < stop; at += 2) store<u16>(codes + at, (byte << 8) | (longest + 1 - weight));
    store<u32>(PLACES + 4 * weight, stop);
  }
  return true;
}

/** Reads a table of codes, using `states` as room. Returns the address after it, or 0 if it is unsound. */
export function readCodes(at: usize, end: usize, states: usize, codes: usize): usize {
  const header = u32(load<u8>(at++)),
    stop = at + (header < 128 ? header : (header - 126) >> 1);
  if (stop > end) return 0;
  if (header < 128) return buildCodes(readCodedWeights(at, stop, states), codes) ? stop : 0;
  for (let byte: u32 = 0; byte < header - 127; byte++)
    store<u8>(WEIGHTS + byte, (u32(load<u8>(at + (byte >> 1))) >> (byte & 1 ? 0 : 4)) & 15);
  return buildCodes(header - 127, codes) ? stop : 0;
}

/** The 56 or more bits below a position, at the top. The 1 at the bottom shows afterwards how far they were shifted. */
// @ts-ignore: decorator
@inline
function refill(position: u64): u64 {
  return (load<u64>(usize(position >> 3) - 7) << (8 - (position & 7))) | 1;
}

/** Writes the next byte, and returns the bits that are left. A shift heeds only the low bits of the entry. */
// @ts-ignore: decorator
@inline
function decodeByte(bits: u64, codes: usize, to: usize, offset: usize): u64 {
  const entry = u64(load<u16>(codes + (usize(bits >> 53) << 1)));
  store<u8>(to + offset, entry >> 8);
  return bits << entry;
}

/** Whether the stream that starts at `start` ends just as `stop` is reached. */
function finishStream(start: usize, position: u64, codes: usize, to: usize, stop: usize): bool {
  for (; to < stop; to++) position -= ctz(decodeByte(refill(position), codes, to, 0));
  return position == positionOf(start);
}

export function decodeStream(at: usize, end: usize, codes: usize, to: usize, count: usize): bool {
  return finishStream(at, topOfStream(at, end), codes, to, to + count);
}

/** Four streams, after the lengths of the first three. Each waits on its own last byte, so they are decoded side by side. */
export function decodeFourStreams(at: usize, end: usize, codes: usize, first: usize, count: usize): bool {
  const a = at + 6,
    b = a + usize(load<u16>(at)),
    c = b + usize(load<u16>(at, 2)),
    d = c + usize(load<u16>(at, 4)),
    quarter = (count + 3) >> 2;
  if (d >= end || quarter * 3 > count) return false;
  let inA = topOfStream(a, b),
    inB = topOfStream(b, c),
    inC = topOfStream(c, d),
    inD = topOfStream(d, end),
    to = first;
  for (const stop = first + count - 3 * quarter; to + 5 <= stop; to += 5) {
    const toB = to + quarter,
      toC = toB + quarter,
      toD = toC + quarter;
    inA -= decodeFive(inA, codes, to);
    inB -= decodeFive(inB, codes, toB);
    inC -= decodeFive(inC, codes, toC);
    inD -= decodeFive(inD, codes, toD);
  }
  return (
    finishStream(a, inA, codes, to, first + quarter) &&
    finishStream(b, inB, codes, to + quarter, first + 2 * quarter) &&
    finishStream(c, inC, codes, to + 2 * quarter, first + 3 * quarter) &&
    finishStream(d, inD, codes, to + 3 * quarter, first + count)
  );
}

/** Returns how many bits they took. */
// @ts-ignore: decorator
@inline
function decodeFive(position: u64, codes: usize, to: usize): u64 {
  let bits = decodeByte(refill(position), codes, to, 0);
  bits = decodeByte(bits, codes, to, 1);
  bits = decodeByte(bits, codes, to, 2);
  bits = decodeByte(bits, codes, to, 3);
  return ctz(decodeByte(bits, codes, to, 4));
}
