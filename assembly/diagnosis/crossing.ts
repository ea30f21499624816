// Tables over several features at once. A feature is a byte a row, and a code past its last counts as its last.

import { compacted } from '../vectors';

/** key = key * size + code, in 16 bits. The first feature's keys are its codes. Rows are padded. */
export function crossCodes(keys: usize, codes: usize, rows: usize, size: i32, isFirst: bool): void {
  const radix = i16x8.splat(<i16>(isFirst ? 0 : size)),
    greatest = i8x16.splat(<i8>(size - 1));
  const end = codes + rows;
  do {
    const lanes = i8x16.min_u(v128.load(codes), greatest);
    v128.store(keys, i16x8.add(i16x8.mul(v128.load(keys), radix), i16x8.extend_low_i8x16_u(lanes)));
    v128.store(keys, i16x8.add(i16x8.mul(v128.load(keys, 16), radix), i16x8.extend_high_i8x16_u(lanes)), 16);
    keys += 32;
  } while ((codes += 16) < end);
}

// @ts-ignore: decorator
@inline
function countRow(key: u32, state: u32, cells: u32, table: usize): void {
  const cell = table + ((state * cells + key) << 2);
  store<u32>(cell, load<u32>(cell) + 1);
}

/** The table has a layer of `cells` counts for each state. */
export function countStates(keys: usize, states: usize, rows: usize, cells: u32, table: usize): void {
  const end = states + rows;
  if (rows >= 4) {
    do {
      countRow(load<u16>(keys), load<u8>(states), cells, table);
      countRow(load<u16>(keys, 2), load<u8>(states, 1), cells, table);
      countRow(load<u16>(keys, 4), load<u8>(states, 2), cells, table);
      countRow(load<u16>(keys, 6), load<u8>(states, 3), cells, table);
      keys += 8;
    } while ((states += 4) + 4 <= end);
  }
  for (; states < end; states++, keys += 2) countRow(load<u16>(keys), load<u8>(states), cells, table);
}

/** Adds each row's six float64 to those of its cell. */
export function addTerms(keys: usize, terms: usize, rows: usize, table: usize): void {
  const end = keys + (rows << 1);
  do {
    const cell = table + <usize>load<u16>(keys) * 48;
    v128.store(cell, f64x2.add(v128.load(cell), v128.load(terms)));
    v128.store(cell, f64x2.add(v128.load(cell, 16), v128.load(terms, 16)), 16);
    v128.store(cell, f64x2.add(v128.load(cell, 32), v128.load(terms, 32)), 32);
    terms += 48;
  } while ((keys += 2) < end);
}

// @ts-ignore: decorator
@inline
function within(codes: usize, first: v128, span: v128): v128 {
  const offsets = i8x16.sub(v128.load(codes), first);
  return i8x16.eq(i8x16.min_u(offsets, span), offsets);
}

/** Lists the rows in [start, end) whose codes lie in both ranges, which include their ends. Returns how many. */
export function rowsWithin(
  a: usize,
  firstA: i32,
  lastA: i32,
  b: usize,
  firstB: i32,
  lastB: i32,
  start: i32,
  end: i32,
  found: usize,
): usize {
  const fromA = i8x16.splat(<i8>firstA),
    spanA = i8x16.splat(<i8>(lastA - firstA)),
    fromB = i8x16.splat(<i8>firstB),
    spanB = i8x16.splat(<i8>(lastB - firstB)),
    four = i32x4.splat(4);
  let rows = i32x4.add(i32x4.splat(start), i32x4(0, 1, 2, 3));
  let next = found;
  do {
    let kept = i8x16.bitmask(v128.and(within(a, fromA, spanA), within(b, fromB, spanB)));
    if (end - start < 16) kept &= (1 << (end - start)) - 1;
    for (let quarter = 0; quarter < 4; quarter++, kept >>= 4) {
      v128.store(next, compacted(rows, kept & 15));
      next += popcnt(kept & 15) << 2;
      rows = i32x4.add(rows, four);
    }
    a += 16;
    b += 16;
  } while ((start += 16) < end);
  return (next - found) >> 2;
}

// @ts-ignore: decorator
@inline
function lowHalves(a: v128, b: v128): v128 {
  return v128.shuffle<i32>(a, b, 0, 2, 4, 6);
}

/** For each float64, how many of the cuts it is not below; one more than all of them for NaN. Rows are padded. */
export function binByCuts(values: usize, rows: usize, cuts: usize, cutCount: usize, codes: usize): void {
  const end = codes + rows,
    lastCut = cuts + (cutCount << 3),
    all = i64x2.splat(cutCount);
  do {
    const a = v128.load(values),
      b = v128.load(values, 16),
      c = v128.load(values, 32),
      d = v128.load(values, 48);
    // A comparison that holds is -1.
    let binsA = i64x2.sub(all, f64x2.ne(a, a)),
      binsB = i64x2.sub(all, f64x2.ne(b, b)),
      binsC = i64x2.sub(all, f64x2.ne(c, c)),
      binsD = i64x2.sub(all, f64x2.ne(d, d));
    for (let at = cuts; at < lastCut; at += 8) {
      const cut = v128.load64_splat(at);
      binsA = i64x2.add(binsA, f64x2.lt(a, cut));
      binsB = i64x2.add(binsB, f64x2.lt(b, cut));
      binsC = i64x2.add(binsC, f64x2.lt(c, cut));
      binsD = i64x2.add(binsD, f64x2.lt(d, cut));
    }
    const bins = i16x8.narrow_i32x4_u(lowHalves(binsA, binsB), lowHalves(binsC, binsD));
    v128.store64_lane(codes, i8x16.narrow_i16x8_u(bins, bins), 0);
    values += 64;
  } while ((codes += 8) < end);
}

/** Rows are padded. */
export function greatestCode(codes: usize, rows: usize): u32 {
  const end = codes + rows;
  let greatest = i32x4.splat(0);
  do {
    const low = i8x16.max_u(v128.load(codes), v128.load(codes, 16)),
      high = i8x16.max_u(v128.load(codes, 32), v128.load(codes, 48));
    greatest = i8x16.max_u(greatest, i8x16.max_u(low, high));
  } while ((codes += 64) < end);
  greatest = i8x16.max_u(greatest, v128.shuffle<u64>(greatest, greatest, 1, 0));
  greatest = i8x16.max_u(greatest, i64x2.shr_u(greatest, 32));
  greatest = i8x16.max_u(greatest, i64x2.shr_u(greatest, 16));
  return i8x16.extract_lane_u(i8x16.max_u(greatest, i64x2.shr_u(greatest, 8)), 0);
}
