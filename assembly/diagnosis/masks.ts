// Selections as a bit a row, which stay in the cache where bytes would not. Row r is bit r % 32 of word r / 32.

import { orLanes } from '../vectors';

/** Rows are padded with zeros. Returns how many bytes are 1, or -1 if one is neither 0 nor 1. */
export function packBits(bytes: usize, rows: usize, bits: usize): i32 {
  const end = bytes + rows;
  let seen = i32x4.splat(0);
  let ones = 0;
  do {
    const low = v128.load(bytes),
      high = v128.load(bytes, 16);
    seen = v128.or(seen, v128.or(low, high));
    const word = i8x16.bitmask(i16x8.shl(low, 7)) | (i8x16.bitmask(i16x8.shl(high, 7)) << 16);
    store<i32>(bits, word);
    ones += popcnt(word);
    bits += 4;
  } while ((bytes += 32) < end);
  return orLanes(seen) & 0xfefefefe ? -1 : ones;
}

/** Adds to three float64 at `sums` how many of the mask's bits are also in `a`, in `b`, and in both. */
export function countBits(mask: usize, a: usize, b: usize, bytes: usize, sums: usize): void {
  let inA: i64 = 0,
    inB: i64 = 0,
    inBoth: i64 = 0;
  let at: usize = 0;
  do {
    const kept = load<i64>(mask + at);
    const x = kept & load<i64>(a + at),
      y = kept & load<i64>(b + at);
    inA += popcnt(x);
    inB += popcnt(y);
    inBoth += popcnt(x & y);
  } while ((at += 8) < bytes);
  store<f64>(sums, load<f64>(sums) + <f64>inA);
  store<f64>(sums, load<f64>(sums, 8) + <f64>inB, 8);
  store<f64>(sums, load<f64>(sums, 16) + <f64>inBoth, 16);
}

const LAST_OF_SCORE: u32 = 2;

// @ts-ignore: decorator
@inline
function keep<T>(entries: usize, end: usize, bits: usize, last: usize): usize {
  const wanted: u32 = sizeof<T>() == 1 ? 3 : u32.MAX_VALUE;
  let latest = <u32>load<T>(last);
  do {
    const entry = load<u32>(entries);
    const isKept = (load<u32>(bits + ((entry >> 7) << 2)) >> (entry >> 2)) & 1;
    latest = (latest & (isKept - 1)) | (entry & ((-isKept & wanted) | LAST_OF_SCORE));
    last += isKept * sizeof<T>();
    store<T>(last, latest);
  } while ((entries += 4) < end);
  return last;
}

/**
 * Appends the entries   [ row | last of its score | positive ]   whose row's bit is set, whole or as marks of one byte.
 * An entry that is left out hands its "last" to the one kept before it. `last` is the address of the latest that was
 * kept, and so is the result.
 */
export function keepSorted(entries: usize, count: usize, bits: usize, size: usize, last: usize): usize {
  const end = entries + (count << 2);
  return size == 1 ? keep<u8>(entries, end, bits, last) : keep<u32>(entries, end, bits, last);
}
