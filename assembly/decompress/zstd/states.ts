// Finite State Entropy. A table is [ log2 of its states, or NO_TABLE | unused ] as u32, and then 8 bytes for each state:
//   [ least value of its symbol, u32 | least next state, u16 | bits to add to that, u8 | bits to add to the value, u8 ]

import { bitsAt, highestBit, positionOf } from './bits';

export const TABLE_BYTES: usize = 8 + 8 * 512;
export const NO_TABLE: u32 = 255;

const MAX_SYMBOLS = 53;
/** Each symbol's share of the states, as i16. -1 is less than one state's worth. */
const SHARES = memory.data(2 * MAX_SYMBOLS, 2);
const LEAST_VALUES = memory.data(4 * MAX_SYMBOLS, 4);

/** An alphabet is [ symbols | greatest log2 of states | least value ], and then the extra bits of each symbol, all bytes. */
// @ts-ignore: decorator
@inline
function symbolsIn(alphabet: usize): u32 {
  return load<u8>(alphabet);
}

function buildTable(alphabet: usize, log: u32, table: usize): void {
  const size = u32(1) << log,
    states = table + 8;
  let rare = size,
    value = u32(load<u8>(alphabet, 2));
  for (let symbol: u32 = 0; symbol < symbolsIn(alphabet); symbol++) {
    if (load<i16>(SHARES + 2 * symbol) < 0) store<u32>(states + 8 * --rare, symbol);
    store<u32>(LEAST_VALUES + 4 * symbol, value);
    const extra = u32(load<u8>(alphabet + symbol, 3));
    value += u32(1) << extra;
  }
  for (let symbol: u32 = 0, state: u32 = 0; symbol < symbolsIn(alphabet); symbol++) {
    const share = i32(load<i16>(SHARES + 2 * symbol));
    for (let left = share; left > 0; left--) {
      store<u32>(states + 8 * state, symbol);
      do state = (state + (size >> 1) + (size >> 3) + 3) & (size - 1);
      while (state >= rare);
    }
    store<i16>(SHARES + 2 * symbol, abs(share));
  }
  for (let entry = states; entry < states + 8 * size; entry += 8) {
    const symbol = load<u32>(entry),
      rank = u32(load<u16>(SHARES + 2 * symbol)),
      bits = log - highestBit(rank);
    store<u16>(SHARES + 2 * symbol, rank + 1);
    store<u32>(entry, load<u32>(LEAST_VALUES + 4 * symbol));
    store<u16>(entry, (rank << bits) - size, 4);
    store<u8>(entry, bits, 6);
    store<u8>(entry, load<u8>(alphabet + symbol, 3), 7);
  }
  store<u32>(table, log);
}

/** `shares` is [ log2 of states | each symbol's share ], as i8. */
export function usualTable(alphabet: usize, shares: usize, table: usize): void {
  for (let symbol: u32 = 0; symbol < symbolsIn(alphabet); symbol++)
    store<i16>(SHARES + 2 * symbol, load<i8>(shares + symbol, 1));
  buildTable(alphabet, load<u8>(shares), table);
}

/** A table of the one symbol at `at`. Returns the address after it, or 0 if it is unsound. */
export function singleTable(at: usize, alphabet: usize, table: usize): usize {
  const symbol = u32(load<u8>(at));
  if (symbol >= symbolsIn(alphabet)) return 0;
  memory.fill(SHARES, 0, 2 * MAX_SYMBOLS);
  store<i16>(SHARES + 2 * symbol, 1);
  buildTable(alphabet, 0, table);
  return at + 1;
}

/** Reads each symbol's share, in as few bits as what remains allows. Returns the address after them, or 0. */
export function readTable(at: usize, end: usize, alphabet: usize, table: usize): usize {
  const log = bitsAt(positionOf(at), 4) + 5;
  if (log > u32(load<u8>(alphabet, 1))) return 0;
  memory.fill(SHARES, 0, 2 * MAX_SYMBOLS);
  let position = positionOf(at) + 4;
  for (let symbol: u32 = 0, remaining = u32(1) << log; remaining; symbol++) {
    if (symbol >= symbolsIn(alphabet) || position > positionOf(end)) return 0;
    const bits = highestBit(remaining + 1),
      spare = (u32(2) << bits) - 2 - remaining;
    let value = bitsAt(position, bits);
    position += bits;
    if (value >= spare && bitsAt(position++, 1)) value += (u32(1) << bits) - spare;
    store<i16>(SHARES + 2 * symbol, value - 1);
    remaining -= value ? value - 1 : 1;
    // After a share of 0, two bits at a time count more of them.
    for (let more = value == 1; more && symbol < symbolsIn(alphabet); position += 2) {
      symbol += bitsAt(position, 2);
      more = bitsAt(position, 2) == 3;
    }
  }
  if (position > positionOf(end)) return 0;
  buildTable(alphabet, log, table);
  return usize((position + 7) >> 3);
}

/** The address of a state's entry. */
// @ts-ignore: decorator
@inline
export function entryOf(table: usize, state: u32): usize {
  return table + 8 + (state << 3);
}

/** How many bits lead from an entry to the next. */
// @ts-ignore: decorator
@inline
export function stepBits(entry: usize): u64 {
  return load<u8>(entry, 6);
}

// @ts-ignore: decorator
@inline
export function nextEntry(table: usize, entry: usize, position: u64): usize {
  return entryOf(table, u32(load<u16>(entry, 4)) + bitsAt(position, stepBits(entry)));
}

/** How many bits are added to an entry's value. */
// @ts-ignore: decorator
@inline
export function extraBits(entry: usize): u64 {
  return load<u8>(entry, 7);
}

// @ts-ignore: decorator
@inline
export function valueOf(entry: usize, position: u64): usize {
  return load<u32>(entry) + bitsAt(position, extraBits(entry));
}
