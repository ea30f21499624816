// Summing weights into cells of 32 bytes:   [ sum of w | sum of w² | rows (u32) | unused ]
// Tables start at zero, and `drainWeights` leaves them at zero again.

/** Byte keys sum into four tables this far apart, so that a run of one class does not wait on one sum. */
const LANE_BYTES: usize = 264 * 32;

// @ts-ignore: decorator
@inline
function cellAt<Key>(keys: usize, row: usize, table: usize): usize {
  return table + (<usize>load<Key>(keys + row * sizeof<Key>()) << 5) + (sizeof<Key>() == 1 ? row * LANE_BYTES : 0);
}

// @ts-ignore: decorator
@inline
function addWeight(cell: usize, weight: f64): void {
  store<f64>(cell, load<f64>(cell) + weight);
}

// @ts-ignore: decorator
@inline
function addMoments(cell: usize, moments: v128, rows: u32): void {
  v128.store(cell, f64x2.add(v128.load(cell), moments));
  store<u32>(cell, load<u32>(cell, 16) + rows, 16);
}

function weighOf<Key>(keys: usize, weights: usize, rows: usize, sumsOnly: bool, table: usize): bool {
  const zero = i32x4.splat(0);
  let negative = zero;
  for (const end = weights + rows * 8; weights < end; weights += 32, keys += 4 * sizeof<Key>()) {
    const a = v128.load(weights), b = v128.load(weights, 16);
    negative = v128.or(negative, f64x2.lt(f64x2.pmin(a, b), zero));
    if (sumsOnly) {
      addWeight(cellAt<Key>(keys, 0, table), load<f64>(weights));
      addWeight(cellAt<Key>(keys, 1, table), load<f64>(weights, 8));
      addWeight(cellAt<Key>(keys, 2, table), load<f64>(weights, 16));
      addWeight(cellAt<Key>(keys, 3, table), load<f64>(weights, 24));
    } else {
      const aa = f64x2.mul(a, a), bb = f64x2.mul(b, b);
      const present = i32x4.bitmask(v128.shuffle<i32>(f64x2.ne(a, zero), f64x2.ne(b, zero), 0, 2, 4, 6));
      addMoments(cellAt<Key>(keys, 0, table), v128.shuffle<f64>(a, aa, 0, 2), present & 1);
      addMoments(cellAt<Key>(keys, 1, table), v128.shuffle<f64>(a, aa, 1, 3), (present >> 1) & 1);
      addMoments(cellAt<Key>(keys, 2, table), v128.shuffle<f64>(b, bb, 0, 2), (present >> 2) & 1);
      addMoments(cellAt<Key>(keys, 3, table), v128.shuffle<f64>(b, bb, 1, 3), present >> 3);
    }
  }
  return !v128.any_true(negative);
}

/**
 * Adds each row's weight to its key's cell, and with `sumsOnly` nothing else. Rows of weight 0 are not counted.
 * False if a weight is negative; one that is NaN or infinite shows in its cell's sum. Keys are padded.
 */
export function weigh(keySize: i32, keys: usize, weights: usize, rows: usize, sumsOnly: bool, table: usize): bool {
  for (; rows & 3; rows++) store<f64>(weights + rows * 8, 0);
  return keySize == 1 ? weighOf<u8>(keys, weights, rows, sumsOnly, table) : weighOf<u32>(keys, weights, rows, sumsOnly, table);
}

/** Moves the cells in [from, to) that hold weight to `out`, as (cell number, rows), and their sums to `sums`. Returns how many. */
export function drainWeights(table: usize, from: u32, to: u32, out: usize, sums: usize): usize {
  let count: usize = 0;
  for (let cell = from; cell < to; cell++) {
    const address = table + (cell << 5);
    if (load<u64>(address) == 0) continue;
    store<u32>(out + (count << 3), cell);
    store<u32>(out + (count << 3), load<u32>(address, 16), 4);
    v128.store(sums + (count << 4), v128.load(address));
    v128.store(address, i32x4.splat(0));
    store<u32>(address, 0, 16);
    count++;
  }
  return count;
}
