// Summing weights into cells. A cell is one float64, Σw; or with moments 32 bytes:   [ Σw | Σw² | rows (u32) | unused ]
// Tables start at zero, and `drainWeights` leaves them at zero again.

/** Byte keys sum into four tables this many cells apart, so that a run of one class does not wait on one sum. */
const LANE_CELLS: usize = 264;

// @ts-ignore: decorator
@inline
function cellAt<Key>(keys: usize, row: usize, shift: usize, table: usize): usize {
  return table + (<usize>load<Key>(keys + row * sizeof<Key>()) << shift) + (sizeof<Key>() == 1 ? (row * LANE_CELLS) << shift : 0);
}

// @ts-ignore: decorator
@inline
function addMoments(cell: usize, moments: v128, rows: u32): void {
  v128.store(cell, f64x2.add(v128.load(cell), moments));
  store<u32>(cell, load<u32>(cell, 16) + rows, 16);
}

// Each of these returns the OR of its weights, for their signs.

function addMomentsOf<Key>(keys: usize, weights: usize, end: usize, table: usize): v128 {
  const zero = i32x4.splat(0);
  let bits = zero;
  for (; weights < end; weights += 32, keys += 4 * sizeof<Key>()) {
    const a = v128.load(weights), b = v128.load(weights, 16);
    const aa = f64x2.mul(a, a), bb = f64x2.mul(b, b);
    const present = i32x4.bitmask(v128.shuffle<i32>(f64x2.ne(a, zero), f64x2.ne(b, zero), 0, 2, 4, 6));
    bits = v128.or(bits, v128.or(a, b));
    addMoments(cellAt<Key>(keys, 0, 5, table), v128.shuffle<f64>(a, aa, 0, 2), present & 1);
    addMoments(cellAt<Key>(keys, 1, 5, table), v128.shuffle<f64>(a, aa, 1, 3), (present >> 1) & 1);
    addMoments(cellAt<Key>(keys, 2, 5, table), v128.shuffle<f64>(b, bb, 0, 2), (present >> 2) & 1);
    addMoments(cellAt<Key>(keys, 3, 5, table), v128.shuffle<f64>(b, bb, 1, 3), present >> 3);
  }
  return bits;
}

/** The four lanes' cells are never the same, so two are summed at once. */
function addInLanes(keys: usize, weights: usize, end: usize, table: usize): v128 {
  let bits = i32x4.splat(0);
  for (; weights < end; weights += 32, keys += 4) {
    const a = table + (<usize>load<u8>(keys, 0) << 3), b = table + (<usize>load<u8>(keys, 1) << 3);
    const c = table + (<usize>load<u8>(keys, 2) << 3), d = table + (<usize>load<u8>(keys, 3) << 3);
    const first = v128.load(weights), second = v128.load(weights, 16);
    bits = v128.or(bits, v128.or(first, second));
    const ab = f64x2.add(first, v128.load64_lane(b, v128.load64_zero(a), 1, LANE_CELLS * 8));
    const cd = f64x2.add(second, v128.load64_lane(d, v128.load64_zero(c, LANE_CELLS * 16), 1, LANE_CELLS * 24));
    v128.store64_lane(a, ab, 0);
    v128.store64_lane(b, ab, 1, LANE_CELLS * 8);
    v128.store64_lane(c, cd, 0, LANE_CELLS * 16);
    v128.store64_lane(d, cd, 1, LANE_CELLS * 24);
  }
  return bits;
}

function addOneByOne(keys: usize, weights: usize, end: usize, table: usize): v128 {
  let bits: u64 = 0;
  for (; weights < end; weights += 8, keys += 4) {
    const cell = cellAt<u32>(keys, 0, 3, table);
    bits |= load<u64>(weights);
    store<f64>(cell, load<f64>(cell) + load<f64>(weights));
  }
  return i64x2.splat(bits);
}

/**
 * Adds each row's weight to its key's cell. Rows of weight 0 are not counted. Keys are padded.
 * False if a weight is negative; one that is NaN or infinite shows in its cell's sum.
 */
export function weigh(keySize: i32, keys: usize, weights: usize, rows: usize, cellBytes: i32, table: usize): bool {
  for (; rows & 3; rows++) store<f64>(weights + rows * 8, 0);
  const end = weights + rows * 8;
  let bits: v128;
  if (cellBytes == 8) bits = keySize == 1 ? addInLanes(keys, weights, end, table) : addOneByOne(keys, weights, end, table);
  else bits = keySize == 1 ? addMomentsOf<u8>(keys, weights, end, table) : addMomentsOf<u32>(keys, weights, end, table);
  // -0 has a sign too.
  if (i64x2.bitmask(bits)) for (; weights < end; weights += 8) if (load<f64>(weights) < 0) return false;
  return true;
}

/** Moves the cells in [from, to) that hold weight to `out`, as (cell number, rows), and their two sums to `sums`. Returns how many. */
export function drainWeights(table: usize, cellBytes: u32, from: u32, to: u32, out: usize, sums: usize): usize {
  let count: usize = 0;
  for (let cell = from; cell < to; cell++) {
    const address = table + cell * cellBytes;
    if (load<u64>(address) == 0) continue;
    store<u32>(out + (count << 3), cell);
    store<u32>(out + (count << 3), load<u32>(address, 16), 4);
    v128.store(sums + (count++ << 4), v128.load(address));
    for (let at: usize = 0; at < cellBytes; at += 8) store<u64>(address + at, 0);
  }
  return count;
}
