// Ranking without sorting the negatives. The positives' distinct scores are the pivots, highest first, and each negative
// is looked up among them. Its slot says where it fell:
//
//   slot    0       1       2       3      ...     2m
//         above  = first  between  = second      below all m
//
// A score is found by the key of its nearest float32 (see partition.ts). The key's top bits name a region, which is cut
// into about as many equal bins as it has pivots. A bin names its first pivot, and one comparison takes in four from there.

import { addTo } from '../count/floats';
import { compacted } from '../vectors';
import { claim, toKeys } from './partition';

// The index in use. A region is   [ number of its first bin, less that bin's key bits | shift from a key to its bin ]
let pivots: usize, regions: usize, bins: usize;
let firstKey: u32, keySpan: u32, regionShift: u32;

function listPivotsOf<F>(scores: usize, marks: usize, weights: usize, count: usize, found: usize): u32 {
  let distinct: u32 = 0,
    sum: f64 = 0;
  store<f64>(found, 0);
  for (let at: usize = 0; at < count; at++) {
    sum += weights ? load<f64>(weights + at * 8) : 1;
    store<F>(scores + distinct * sizeof<F>(), load<F>(scores + at * sizeof<F>()));
    store<f64>(found + distinct * 8, sum, 8);
    distinct += load<u8>(marks + at) >> 1;
  }
  // No score is below a NaN or equal to one, so a comparison may pass the last pivot.
  memory.fill(scores + distinct * sizeof<F>(), 255, 32);
  return distinct;
}

/** Keeps the distinct scores of sorted rows, and writes to `found` the weight before each and after the last. Returns how many. */
export function listPivots(size: i32, scores: usize, marks: usize, weights: usize, count: usize, found: usize): u32 {
  return size == 4
    ? listPivotsOf<f32>(scores, marks, weights, count, found)
    : listPivotsOf<f64>(scores, marks, weights, count, found);
}

/** Four scores as float32. Rounding keeps their order. */
// @ts-ignore: decorator
@inline
function loadFour<F>(at: usize): v128 {
  if (sizeof<F>() == 4) return v128.load(at);
  return v128.shuffle<i64>(f32x4.demote_f64x2_zero(v128.load(at)), f32x4.demote_f64x2_zero(v128.load(at, 16)), 0, 2);
}

// @ts-ignore: decorator
@inline
function binOf(offset: u32, table: usize, shift: u32): u32 {
  const region = table + ((offset >> shift) << 3);
  return load<u32>(region) + (offset >> load<u32>(region, 4));
}

/** Indexes `count` pivots. There is room for 2^regionBits regions, and for two bins a pivot and one a region. */
export function indexPivots(
  size: i32,
  scores: usize,
  count: u32,
  regionBits: i32,
  keys: usize,
  regionTable: usize,
  binTable: usize,
): void {
  pivots = scores;
  regions = regionTable;
  bins = binTable;
  const end = keys + count * 4;
  for (let at = keys; at < end; at += 16, scores += 4 * size)
    v128.store(at, toKeys<u32>(size == 4 ? loadFour<f32>(scores) : loadFour<f64>(scores)));
  const first = (firstKey = load<u32>(keys));
  keySpan = load<u32>(end - 4) - first;
  const shift = (regionShift = <u32>max(0, 32 - <i32>clz(keySpan) - regionBits));

  let binCount: u32 = 0;
  for (let region: u32 = 0, at = keys; region <= keySpan >> shift; region++) {
    const start = at;
    while (at < end && (load<u32>(at) - first) >> shift == region) at += 4;
    const bits = at == start ? 0 : min(shift, 32 - clz(u32((at - start) >> 2) - 1));
    store<u32>(regionTable + (region << 3), binCount - (region << bits));
    store<u32>(regionTable + (region << 3), shift - bits, 4);
    binCount += 1 << bits;
  }

  memory.fill(binTable, 0, (binCount + 1) * 4);
  for (let at = keys; at < end; at += 4) claim(binTable + 4 + (binOf(load<u32>(at) - first, regionTable, shift) << 2));
  for (let bin: u32 = 1, before: u32 = 0; bin <= binCount; bin++)
    store<u32>(binTable + (bin << 2), (before += load<u32>(binTable + (bin << 2))));
}

/** Lists the rows that may reach `floor`, and their scores as float32. NaN does not. Returns the bytes in each list. */
function sieve<F>(scores: usize, count: usize, first: u32, floor: f32, rows: usize, kept: usize): usize {
  const end = scores + count * sizeof<F>(),
    floors = f32x4.splat(floor),
    four = i32x4.splat(4);
  let numbers = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  let next: usize = 0;
  v128.store(end, i32x4.splat(-1));
  v128.store(end, i32x4.splat(-1), 16);
  do {
    const lanes = loadFour<F>(scores);
    const reaching = i32x4.bitmask(f32x4.ge(lanes, floors));
    v128.store(kept + next, compacted(lanes, reaching));
    v128.store(rows + next, compacted(numbers, reaching));
    next += popcnt(reaching) << 2;
    numbers = i32x4.add(numbers, four);
  } while ((scores += 4 * sizeof<F>()) < end);
  return next;
}

/** Replaces float32 scores by their bins. Those past either end of the pivots go to the bin at that end. */
function findBins(scores: usize, end: usize): void {
  const first = i32x4.splat(firstKey),
    span = i32x4.splat(keySpan),
    table = regions,
    shift = regionShift;
  let at = scores;
  do v128.store(at, i32x4.min_u(i32x4.sub(i32x4.max_u(toKeys<u32>(v128.load(at)), first), first), span));
  while ((at += 16) < end);
  // The offsets past the end are in range too, so these go four at a time.
  do {
    store<u32>(scores, binOf(load<u32>(scores), table, shift));
    store<u32>(scores, binOf(load<u32>(scores, 4), table, shift), 4);
    store<u32>(scores, binOf(load<u32>(scores, 8), table, shift), 8);
    store<u32>(scores, binOf(load<u32>(scores, 12), table, shift), 12);
  } while ((scores += 16) < end);
}

/** A bit for each of four pivots that is above a score, which is in every lane. */
// @ts-ignore: decorator
@inline
function aboveBits<F>(at: usize, score: v128): i32 {
  if (sizeof<F>() == 4) return i32x4.bitmask(f32x4.gt(v128.load(at), score));
  return i64x2.bitmask(f64x2.gt(v128.load(at), score)) | (i64x2.bitmask(f64x2.gt(v128.load(at, 16), score)) << 2);
}

/** Replaces bins by slots. `scores` is where row 0 would be. */
function findSlotsInBins<F>(scores: usize, rows: usize, slots: usize, end: usize): void {
  const table = bins,
    sorted = pivots;
  do {
    const bin = table + (load<u32>(slots) << 2),
      score = v128.load_splat<F>(scores + load<u32>(rows) * sizeof<F>());
    let place = load<u32>(bin);
    const above = aboveBits<F>(sorted + place * sizeof<F>(), score);
    place += popcnt(above);
    if (above == 15) {
      for (let left = load<u32>(bin, 4) - place; left > 0; left >>= 1) {
        const isAbove = load<F>(sorted + (place + (left >> 1)) * sizeof<F>()) > v128.extract_lane<F>(score, 0);
        place += (left - (left >> 1)) & -u32(isAbove);
      }
    }
    // The pivot there is not above the score, so it is tied if it is not below.
    store<u32>(slots, 2 * place + u32(load<F>(sorted + place * sizeof<F>()) >= v128.extract_lane<F>(score, 0)));
    rows += 4;
  } while ((slots += 4) < end);
}

/**
 * Looks up a window of scores, whose first row is `first`. Writes the rows that it looked up and their slots, and returns
 * how many. It leaves out every NaN, and most scores below `floor`.
 */
export function findSlots(
  size: i32,
  scores: usize,
  count: usize,
  first: u32,
  floor: f32,
  rows: usize,
  slots: usize,
): usize {
  const bytes =
    size == 4
      ? sieve<f32>(scores, count, first, floor, rows, slots)
      : sieve<f64>(scores, count, first, floor, rows, slots);
  if (bytes == 0) return 0;
  findBins(slots, slots + bytes);
  if (size == 4) findSlotsInBins<f32>(scores - first * 4, rows, slots, slots + bytes);
  else findSlotsInBins<f64>(scores - first * 8, rows, slots, slots + bytes);
  return bytes >> 2;
}

/** Adds each listed row's weight to its slot's float64. `weights` are those of the window from row `first`. */
export function weighSlots(rows: usize, slots: usize, count: usize, first: u32, weights: usize, sums: usize): void {
  for (let at: usize = 0; at < count * 4; at += 4) {
    const sum = sums + (load<u32>(slots + at) << 3);
    store<f64>(sum, load<f64>(sum) + load<f64>(weights + ((load<u32>(rows + at) - first) << 3)));
  }
}

/** Adds two float64 for each listed row's class: the row's weight times that of the positives below it, and of those not above it. */
export function sumPairsLost(
  rows: usize,
  slots: usize,
  count: usize,
  first: u32,
  weights: usize,
  classes: usize,
  found: usize,
  positives: f64,
  sums: usize,
): void {
  const all = f64x2.splat(positives);
  let at: usize = 0;
  do {
    const slot = load<u32>(slots + at),
      row = load<u32>(rows + at) - first;
    const above = v128.load64_lane(found + ((slot >> 1) << 3), v128.load64_zero(found + (((slot + 1) >> 1) << 3)), 1);
    let lost = f64x2.sub(all, above);
    if (weights) lost = f64x2.mul(lost, v128.load64_splat(weights + (row << 3)));
    addTo(sums + (load<u32>(classes + (row << 2)) << 4), lost);
  } while ((at += 4) < count * 4);
}

function listCornersOf<Amount>(amounts: usize, found: usize, last: u32, tps: usize, fps: usize, slots: usize): u32 {
  let next: u32 = 1,
    fp: f64 = 0;
  for (let slot: u32 = 0; slot <= last; slot++) {
    const amount = load<Amount>(amounts + slot * sizeof<Amount>());
    store<f64>(tps + next * 8, load<f64>(found + (((slot + 1) >> 1) << 3)));
    store<f64>(fps + next * 8, (fp += <f64>amount));
    store<u32>(slots + next * 4, slot);
    next += (slot & 1) | u32(amount > 0);
  }
  store<f64>(tps, 0);
  store<f64>(fps, 0);
  return next - 1;
}

/** Writes a row of the threshold table for each slot that holds rows, after one of zeros. Returns how many. */
export function listCorners(
  weighted: bool,
  amounts: usize,
  found: usize,
  lastSlot: u32,
  tps: usize,
  fps: usize,
  slots: usize,
): u32 {
  return weighted
    ? listCornersOf<f64>(amounts, found, lastSlot, tps, fps, slots)
    : listCornersOf<u32>(amounts, found, lastSlot, tps, fps, slots);
}

/** Keeps the rows whose slots have a 1 in `wanted`. Returns how many. */
export function keepSlots(rows: usize, slots: usize, count: usize, wanted: usize): usize {
  let next = rows;
  for (let at: usize = 0; at < count * 4; at += 4) {
    store<u32>(next, load<u32>(rows + at));
    next += usize(load<u8>(wanted + load<u32>(slots + at))) << 2;
  }
  return (next - rows) >> 2;
}
