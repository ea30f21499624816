// Counting rows into cells. Tables start at zero, and `drain*` leaves them at zero again. They have the lanes of lanes.ts.

import { compacted, orLanes, sumBytes } from '../vectors';

// @ts-ignore: decorator
@inline
function bump(cell: usize, amount: u32): void {
  store<u32>(cell, load<u32>(cell) + amount);
}

/** Two columns of 0/1 bytes into four cells, from three sums: a, b and either. False, with nothing counted, on any other byte. */
export function countBinary(a: usize, b: usize, rows: usize, table: usize): bool {
  let inA: u32 = 0,
    inB: u32 = 0,
    inEither: u32 = 0;
  let seen = i32x4.splat(0);
  const end = a + (rows & ~63);
  while (a < end) {
    let sumA = i32x4.splat(0),
      sumB = sumA,
      sumEither = sumA;
    // A byte lane overflows at 256, so the sums are widened every 63 rounds of four vectors.
    const stop = min(end, a + 63 * 64);
    do {
      const a0 = v128.load(a),
        a1 = v128.load(a, 16),
        a2 = v128.load(a, 32),
        a3 = v128.load(a, 48);
      const b0 = v128.load(b),
        b1 = v128.load(b, 16),
        b2 = v128.load(b, 32),
        b3 = v128.load(b, 48);
      const e0 = v128.or(a0, b0),
        e1 = v128.or(a1, b1),
        e2 = v128.or(a2, b2),
        e3 = v128.or(a3, b3);
      seen = v128.or(seen, v128.or(v128.or(e0, e1), v128.or(e2, e3)));
      sumA = i8x16.add(sumA, i8x16.add(i8x16.add(a0, a1), i8x16.add(a2, a3)));
      sumB = i8x16.add(sumB, i8x16.add(i8x16.add(b0, b1), i8x16.add(b2, b3)));
      sumEither = i8x16.add(sumEither, i8x16.add(i8x16.add(e0, e1), i8x16.add(e2, e3)));
      b += 64;
    } while ((a += 64) < stop);
    inA += sumBytes(sumA);
    inB += sumBytes(sumB);
    inEither += sumBytes(sumEither);
  }
  let bits = orLanes(seen);
  for (let row: usize = 0; row < (rows & 63); row++) {
    const x = <u32>load<u8>(a + row),
      y = <u32>load<u8>(b + row);
    bits |= x | y;
    inA += x;
    inB += y;
    inEither += x | y;
  }
  if (bits & 0xfefefefe) return false;
  bump(table, <u32>rows - inEither);
  bump(table + 4, inEither - inA);
  bump(table + 8, inEither - inB);
  bump(table + 12, inA + inB - inEither);
  return true;
}

// @ts-ignore: decorator
@inline
function packed(a: v128, b: v128, radixes: v128, slack: v128): v128 {
  const cells = i16x8.add(i16x8.mul(a, radixes), b);
  return i16x8.sub(cells, i16x8.mul(i16x8.shr_u(cells, 8), slack));
}

/**
 * Packs two columns of codes below `radix` (at most 16) two rows at a time, into 16 bits:
 *   cell = a * radix + b      pair = cell1 * radix² + cell0
 * With radix 16 that is one cell a byte. Rows are padded. False on a greater code.
 */
export function packPairs(a: usize, b: usize, rows: usize, radix: i32, pairs: usize): bool {
  const radixes = i16x8.splat(<i16>radix),
    slack = i16x8.splat(<i16>(256 - radix * radix));
  const end = pairs + rows;
  let greatest = i32x4.splat(0);
  do {
    const a0 = v128.load(a),
      a1 = v128.load(a, 16),
      b0 = v128.load(b),
      b1 = v128.load(b, 16);
    greatest = i8x16.max_u(greatest, i8x16.max_u(i8x16.max_u(a0, b0), i8x16.max_u(a1, b1)));
    v128.store(pairs, packed(a0, b0, radixes, slack));
    v128.store(pairs, packed(a1, b1, radixes, slack), 16);
    a += 32;
    b += 32;
  } while ((pairs += 32) < end);
  return i8x16.all_true(i8x16.lt_u(greatest, i8x16.splat(<i8>radix)));
}

/** Two columns of bytes as 16-bit keys, which `countPairs` takes as one row each. */
export function interleave(low: usize, high: usize, rows: usize, keys: usize): void {
  for (let row: usize = 0; row < rows; row += 16, keys += 32) {
    const a = v128.load(low + row),
      b = v128.load(high + row);
    v128.store(keys, v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(keys, v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
  }
}

/** Counts four keys, one in each lane. */
// @ts-ignore: decorator
@inline
function countFour<Key>(keys: usize, table: usize, laneBytes: usize): void {
  bump(table + ((<usize>load<Key>(keys)) << 2), 1);
  bump(table + laneBytes + ((<usize>load<Key>(keys, sizeof<Key>())) << 2), 1);
  bump(table + 2 * laneBytes + ((<usize>load<Key>(keys, 2 * sizeof<Key>())) << 2), 1);
  bump(table + 3 * laneBytes + ((<usize>load<Key>(keys, 3 * sizeof<Key>())) << 2), 1);
}

/** One increment counts two rows. The smaller the radix, the more of the table stays in the first-level cache. */
export function countPairs(pairs: usize, rows: usize, table: usize, laneBytes: usize): void {
  const end = pairs + rows;
  do {
    countFour<u16>(pairs, table, laneBytes);
    countFour<u16>(pairs + 8, table, laneBytes);
  } while ((pairs += 16) < end);
}

/** Moves a table of pairs into `cells` plain cells: each pair counts for its row and for its column. */
export function foldPairs(pairs: usize, cells: usize, table: usize): void {
  for (let high: usize = 0; high < cells * 4; high += 4) {
    let sum: u32 = 0;
    for (let low: usize = 0; low < cells * 4; low += 4, pairs += 4) {
      const count = load<u32>(pairs);
      sum += count;
      bump(table + low, count);
      store<u32>(pairs, 0);
    }
    bump(table + high, sum);
  }
}

/** With `isPlain`, values are their own codes and none is ignored, which takes a third fewer steps. */
// @ts-ignore: decorator
@inline
function listMarginKeys(
  isPlain: bool,
  a: usize,
  b: usize,
  rows: usize,
  offsetA: i32,
  offsetB: i32,
  bits: i32,
  shift: i32,
  ignored: i32,
  keys: usize,
  misses: usize,
): i32 {
  const offsetsA = i32x4.splat(offsetA),
    offsetsB = i32x4.splat(offsetB),
    shifts = i32x4.splat(shift),
    ignoreds = i32x4.splat(ignored);
  const padded = (rows + 3) & ~3,
    end = keys + padded * 4;
  let seen = i32x4.splat(0),
    next = misses,
    missed = 0;
  do {
    const x = isPlain ? v128.load(a) : i32x4.sub(v128.load(a), offsetsA),
      y = isPlain ? v128.load(b) : i32x4.sub(v128.load(b), offsetsB);
    const hits = i32x4.eq(isPlain ? x : i32x4.add(x, shifts), y);
    seen = v128.or(seen, v128.or(x, y));
    v128.store(keys, i32x4.sub(i32x4.add(x, x), hits));
    missed = i32x4.bitmask(isPlain ? hits : v128.or(hits, i32x4.eq(x, ignoreds))) ^ 15;
    v128.store(next, compacted(y, missed));
    next += popcnt(missed) << 2;
    a += 16;
    b += 16;
  } while ((keys += 16) < end);
  return orLanes(seen) >> bits ? -1 : <i32>((next - misses) >> 2) - (missed >> 3) * <i32>(padded - rows);
}

/**
 * Lists the keys that count a matrix's margins and no more. Each row gives 2a + hit, where a hit has a + shift = b.
 * Each miss also lists its b, unless a is `ignored`. `a` and `b` are padded columns of 32-bit integers, and their
 * offsets make them codes. Returns how many misses, or -1 if a code is not below 2^bits.
 */
export function marginKeys(
  a: usize,
  b: usize,
  rows: usize,
  offsetA: i32,
  offsetB: i32,
  bits: i32,
  shift: i32,
  ignored: i32,
  keys: usize,
  misses: usize,
): i32 {
  return offsetA | offsetB | shift | ~ignored
    ? listMarginKeys(false, a, b, rows, offsetA, offsetB, bits, shift, ignored, keys, misses)
    : listMarginKeys(true, a, b, rows, 0, 0, bits, 0, -1, keys, misses);
}

/** table[key] += 1 */
export function countKeys(keys: usize, rows: usize, table: usize, laneBytes: usize): void {
  const end = keys + rows * 4;
  if (rows >= 8)
    do {
      countFour<u32>(keys, table, laneBytes);
      countFour<u32>(keys + 16, table, laneBytes);
    } while ((keys += 32) + 32 <= end);
  for (; keys < end; keys += 4) bump(table + (load<u32>(keys) << 2), 1);
}

/** Moves the cells in [from, to) that hold rows to `out`, as (cell number, rows) in 32 bits each. Returns how many. */
export function drainCounts(table: usize, from: u32, to: u32, out: usize): usize {
  let at = out;
  for (let cell = from; cell < to; cell += 4) {
    const address = table + (cell << 2);
    if (!v128.any_true(v128.load(address))) continue;
    for (let lane: u32 = 0; lane < 4; lane++) {
      const rows = load<u32>(address + (lane << 2));
      store<u32>(at, cell + lane);
      store<u32>(at, rows, 4);
      at += (<usize>(rows != 0)) << 3;
    }
    v128.store(address, i32x4.splat(0));
  }
  return (at - out) >> 3;
}
