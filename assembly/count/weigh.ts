// Summing weights into cells. A cell is one float64, Σw; or with moments four:   [ Σw | Σw² | rows | unused ]
// Tables start at zero, and `drainWeights` leaves them at zero again. They have the lanes of lanes.ts.

import { constant, ONE } from '../constants';
import { addTo } from './floats';

// @ts-ignore: decorator
@inline
function cellAt<Key>(keys: usize, index: usize, shift: usize, table: usize): usize {
  return table + ((<usize>load<Key>(keys + index * sizeof<Key>())) << shift);
}

/** Adds two rows, given their weights in lanes. */
// @ts-ignore: decorator
@inline
function addMoments(first: usize, second: usize, weights: v128, one: v128): void {
  const zero = i32x4.splat(0),
    squares = f64x2.mul(weights, weights),
    present = v128.and(f64x2.ne(weights, zero), one);
  addTo(first, v128.shuffle<f64>(weights, squares, 0, 2));
  addTo(first + 16, v128.shuffle<f64>(present, zero, 0, 2));
  addTo(second, v128.shuffle<f64>(weights, squares, 1, 3));
  addTo(second + 16, v128.shuffle<f64>(present, zero, 1, 3));
}

// Each of these returns the OR of its weights, for their signs.

function addMomentsOf<Key>(keys: usize, weights: usize, end: usize, table: usize, laneBytes: usize): v128 {
  const one = constant(ONE);
  let bits = i32x4.splat(0);
  do {
    const a = v128.load(weights),
      b = v128.load(weights, 16);
    bits = v128.or(bits, v128.or(a, b));
    addMoments(cellAt<Key>(keys, 0, 5, table), cellAt<Key>(keys, 1, 5, table + laneBytes), a, one);
    addMoments(cellAt<Key>(keys, 2, 5, table + 2 * laneBytes), cellAt<Key>(keys, 3, 5, table + 3 * laneBytes), b, one);
    keys += 4 * sizeof<Key>();
  } while ((weights += 32) < end);
  return bits;
}

/** With the keys of `packPairs`, one addition sums two rows. */
function addPairs(pairs: usize, weights: usize, end: usize, table: usize, laneBytes: usize): v128 {
  let bits = i32x4.splat(0);
  do {
    const a = v128.load(weights),
      b = v128.load(weights, 16),
      c = v128.load(weights, 32),
      d = v128.load(weights, 48);
    bits = v128.or(bits, v128.or(v128.or(a, b), v128.or(c, d)));
    addTo(cellAt<u16>(pairs, 0, 4, table), a);
    addTo(cellAt<u16>(pairs, 1, 4, table + laneBytes), b);
    addTo(cellAt<u16>(pairs, 2, 4, table + 2 * laneBytes), c);
    addTo(cellAt<u16>(pairs, 3, 4, table + 3 * laneBytes), d);
    pairs += 8;
  } while ((weights += 64) < end);
  return bits;
}

// @ts-ignore: decorator
@inline
function addOne(cell: usize, weight: f64): void {
  store<f64>(cell, load<f64>(cell) + weight);
}

function addOneByOne(keys: usize, weights: usize, end: usize, table: usize, laneBytes: usize): v128 {
  let bits = i32x4.splat(0);
  do {
    bits = v128.or(bits, v128.or(v128.load(weights), v128.load(weights, 16)));
    addOne(cellAt<u32>(keys, 0, 3, table), load<f64>(weights));
    addOne(cellAt<u32>(keys, 1, 3, table + laneBytes), load<f64>(weights, 8));
    addOne(cellAt<u32>(keys, 2, 3, table + 2 * laneBytes), load<f64>(weights, 16));
    addOne(cellAt<u32>(keys, 3, 3, table + 3 * laneBytes), load<f64>(weights, 24));
    keys += 16;
  } while ((weights += 32) < end);
  return bits;
}

/**
 * Adds each row's weight to its key's cell. Rows of weight 0 are not counted. Keys are padded.
 * False if a weight is negative; one that is NaN or infinite shows in its cell's sum.
 */
export function weigh(
  keySize: i32,
  keys: usize,
  weights: usize,
  rows: usize,
  cellBytes: i32,
  table: usize,
  laneBytes: usize,
): bool {
  for (; rows & 7; rows++) store<f64>(weights + rows * 8, 0);
  const end = weights + rows * 8;
  let bits: v128;
  if (cellBytes == 8)
    bits =
      keySize == 1 ? addPairs(keys, weights, end, table, laneBytes) : addOneByOne(keys, weights, end, table, laneBytes);
  else
    bits =
      keySize == 1
        ? addMomentsOf<u8>(keys, weights, end, table, laneBytes)
        : addMomentsOf<u32>(keys, weights, end, table, laneBytes);
  // -0 has a sign too.
  if (i64x2.bitmask(bits)) for (; weights < end; weights += 8) if (load<f64>(weights) < 0) return false;
  return true;
}

/** As `foldPairs`, for pairs of sums. */
export function foldWeightPairs(pairs: usize, cells: usize, table: usize): void {
  for (let high = table; high < table + cells * 8; high += 8) {
    let ofHigh: f64 = 0;
    for (let low = table; low < table + cells * 8; low += 8, pairs += 16) {
      addOne(low, load<f64>(pairs));
      ofHigh += load<f64>(pairs, 8);
      v128.store(pairs, i32x4.splat(0));
    }
    addOne(high, ofHigh);
  }
}

/**
 * Moves the cells in [from, to) that hold weight to `out`, as (cell number, rows), and their two sums to `sums`. Returns how many.
 * Without moments, only Σw means anything.
 */
export function drainWeights(table: usize, cellBytes: u32, from: u32, to: u32, out: usize, sums: usize): usize {
  let count: usize = 0;
  for (let cell = from; cell < to; cell++) {
    const address = table + cell * cellBytes;
    if (load<u64>(address) == 0) continue;
    store<u32>(out + (count << 3), cell);
    store<u32>(out + (count << 3), <u32>load<f64>(address, 16), 4);
    v128.store(sums + (count++ << 4), v128.load(address));
    for (let at: usize = 0; at < cellBytes; at += 8) store<u64>(address + at, 0);
  }
  return count;
}
