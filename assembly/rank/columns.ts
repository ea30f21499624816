// From a row-major matrix to its columns, and from rows to their groups.

import { loadPair } from '../count/floats';
import { claim } from './partition';

/** Four rows of four float32, or two of two float64, become as many columns. Only the first `columns` are stored. */
// @ts-ignore: decorator
@inline
function transposeSquare<F>(from: usize, rowBytes: usize, columns: usize, to: usize, columnBytes: usize): void {
  let a = v128.load(from),
    b = v128.load(from + rowBytes);
  if (sizeof<F>() == 8) {
    v128.store(to, v128.shuffle<i64>(a, b, 0, 2));
    if (columns > 1) v128.store(to + columnBytes, v128.shuffle<i64>(a, b, 1, 3));
    return;
  }
  const c = v128.load(from + 2 * rowBytes),
    d = v128.load(from + 3 * rowBytes);
  const upperLeft = v128.shuffle<i32>(a, b, 0, 4, 1, 5),
    lowerLeft = v128.shuffle<i32>(c, d, 0, 4, 1, 5);
  a = v128.shuffle<i32>(a, b, 2, 6, 3, 7);
  b = v128.shuffle<i32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<i64>(upperLeft, lowerLeft, 0, 2));
  if (columns > 1) v128.store(to + columnBytes, v128.shuffle<i64>(upperLeft, lowerLeft, 1, 3));
  if (columns > 2) v128.store(to + 2 * columnBytes, v128.shuffle<i64>(a, b, 0, 2));
  if (columns > 3) v128.store(to + 3 * columnBytes, v128.shuffle<i64>(a, b, 1, 3));
}

function transposeOf<F>(
  from: usize,
  rowBytes: usize,
  rows: usize,
  columns: usize,
  to: usize,
  columnBytes: usize,
): void {
  const side: usize = 16 / sizeof<F>();
  for (let column: usize = 0; column < columns; column += side, from += 16, to += side * columnBytes) {
    let source = from,
      target = to;
    const end = to + rows * sizeof<F>();
    do {
      transposeSquare<F>(source, rowBytes, columns - column, target, columnBytes);
      source += side * rowBytes;
    } while ((target += 16) < end);
  }
}

/** Writes a block of rows as columns. It reads and writes up to three rows more. */
export function transpose(
  size: i32,
  from: usize,
  rowBytes: usize,
  rows: usize,
  columns: usize,
  to: usize,
  columnBytes: usize,
): void {
  if (size == 4) transposeOf<f32>(from, rowBytes, rows, columns, to, columnBytes);
  else transposeOf<f64>(from, rowBytes, rows, columns, to, columnBytes);
}

function logSoftmaxOf<F>(logits: usize, rows: usize, normalisers: usize, out: usize): void {
  const end = out + rows * 8;
  do {
    const first = v128.load(normalisers),
      second = v128.load(normalisers, 16);
    const pair = loadPair<F>(logits),
      highest = v128.shuffle<f64>(first, second, 0, 2);
    const distance = v128.andnot(f64x2.sub(pair, highest), f64x2.eq(pair, highest));
    v128.store(out, f64x2.sub(distance, v128.shuffle<f64>(first, second, 1, 3)));
    logits += 2 * sizeof<F>();
    normalisers += 32;
  } while ((out += 16) < end);
}

/** A column of logits, less both of each row's normalisers, as float64. */
export function logSoftmax(size: i32, logits: usize, rows: usize, normalisers: usize, out: usize): void {
  if (size == 4) logSoftmaxOf<f32>(logits, rows, normalisers, out);
  else logSoftmaxOf<f64>(logits, rows, normalisers, out);
}

/** Which of two pairs of scores reach their cutoffs, in 32-bit lanes. */
// @ts-ignore: decorator
@inline
function fourFlags<F>(scores: usize, cutoffs: usize): v128 {
  const low = f64x2.ge(loadPair<F>(scores), v128.load(cutoffs));
  return v128.shuffle<i32>(low, f64x2.ge(loadPair<F>(scores + 2 * sizeof<F>()), v128.load(cutoffs, 16)), 0, 2, 4, 6);
}

function flagOf<F>(scores: usize, cutoffs: usize, count: usize, flags: usize): void {
  const end = flags + count;
  do {
    const masks = i16x8.narrow_i32x4_s(
      fourFlags<F>(scores, cutoffs),
      fourFlags<F>(scores + 4 * sizeof<F>(), cutoffs + 32),
    );
    v128.store64_lane(flags, i8x16.neg(i8x16.narrow_i16x8_s(masks, masks)), 0);
    scores += 8 * sizeof<F>();
    cutoffs += 64;
  } while ((flags += 8) < end);
}

/** Writes a byte for each score: 1 if it reaches its own float64 cutoff. */
export function flagAtCutoffs(size: i32, scores: usize, cutoffs: usize, count: usize, flags: usize): void {
  if (size == 4) flagOf<f32>(scores, cutoffs, count, flags);
  else flagOf<f64>(scores, cutoffs, count, flags);
}

/** A bit for each of sixteen bytes: whether it is 1. */
// @ts-ignore: decorator
@inline
function onesAt(bytes: usize): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(bytes), i8x16.splat(1)));
}

/** A bit for each 1 among the next 64 bytes, or the `left` that there are. */
// @ts-ignore: decorator
@inline
export function onesAmong(bytes: usize, left: usize): u64 {
  const ones = onesAt(bytes) | (onesAt(bytes + 16) << 16) | (onesAt(bytes + 32) << 32) | (onesAt(bytes + 48) << 48);
  return left < 64 ? ones & ((u64(1) << u64(left)) - 1) : ones;
}

/** Writes the places of the ones among some bytes, counted from `first`. Returns how many. */
export function listOnes(bytes: usize, count: usize, first: u32, places: usize): usize {
  let next = places;
  for (let at: usize = 0; at < count; at += 64) {
    for (let ones = onesAmong(bytes + at, count - at); ones; ones &= ones - 1, next += 4)
      store<u32>(next, first + <u32>at + <u32>ctz(ones));
  }
  return (next - places) >> 2;
}

/** Replaces each row's group by the next place in that group. */
export function claimGroupPlaces(groups: usize, count: usize, cursors: usize): void {
  const end = groups + count * 4;
  do store<u32>(groups, claim(cursors + (load<u32>(groups) << 2)));
  while ((groups += 4) < end);
}
