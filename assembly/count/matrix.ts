// Rows of a score matrix.

import { greatestLane } from './floats';

const GROUP_BYTES = memory.data<u32>([64]);

function highestOneByOne<F>(row: usize, width: usize): i32 {
  let best = 0;
  for (let column = 0; column < <i32>width; column++) {
    const value = load<F>(row + column * sizeof<F>());
    if (value != value) return -1;
    best = select(column, best, value > load<F>(row + best * sizeof<F>()));
  }
  return best;
}

/** A bit for each column from `offset` on that equals `highest`, counted from the start of `group`. */
// @ts-ignore: decorator
@inline
function matches<F>(group: usize, offset: usize, highest: v128): i32 {
  const equal = v128.eq<F>(v128.load(group + offset), highest);
  return (sizeof<F>() == 4 ? i32x4.bitmask(equal) : i64x2.bitmask(equal)) << i32(offset >> alignof<F>());
}

/** The first highest column of a row, or -1 if it holds a NaN. */
// @ts-ignore: decorator
@inline
export function highestColumn<F>(row: usize, width: usize): i32 {
  const bytes = width * sizeof<F>();
  if (bytes < 16) return highestOneByOne<F>(row, width);
  // Vectors are taken in groups of four, which overlap where they would pass the row's end. Each lane keeps
  // its highest value and the group where that first stood; only the winning group is then searched.
  const second = min<usize>(16, bytes - 16),
    third = min<usize>(32, bytes - 16),
    fourth = min<usize>(48, bytes - 16);
  const lastGroup = bytes - 16 - fourth;
  let highest = v128.load(row),
    sums = i32x4.splat(0),
    groups = sums,
    group = sums;
  for (let at: usize = 0; at < lastGroup + 64; at += 64) {
    const start = row + min(at, lastGroup);
    const a = v128.load(start),
      b = v128.load(start + second),
      c = v128.load(start + third),
      d = v128.load(start + fourth);
    const top = v128.pmax<F>(v128.pmax<F>(a, b), v128.pmax<F>(c, d));
    sums = v128.add<F>(sums, v128.add<F>(v128.add<F>(a, b), v128.add<F>(c, d)));
    groups = i32x4.max_s(groups, v128.and(v128.gt<F>(top, highest), group));
    highest = v128.pmax<F>(highest, top);
    group = i32x4.add(group, v128.load32_splat(GROUP_BYTES));
  }
  // A NaN sum means a NaN, or infinities of both signs.
  if (v128.any_true(v128.ne<F>(sums, sums))) return highestOneByOne<F>(row, width);
  const top = greatestLane<F>(highest);
  let first = v128.or(groups, v128.ne<F>(highest, top));
  first = i32x4.min_u(first, v128.shuffle<i32>(first, first, 2, 3, 0, 1));
  first = i32x4.min_u(first, v128.shuffle<i32>(first, first, 1, 0, 3, 2));
  const offset = min(<usize>i32x4.extract_lane(first, 0), lastGroup),
    start = row + offset;
  const found =
    matches<F>(start, 0, top) |
    matches<F>(start, second, top) |
    matches<F>(start, third, top) |
    matches<F>(start, fourth, top);
  return <i32>(offset >> alignof<F>()) + ctz(found);
}

function argmaxOf<F>(scores: usize, rows: usize, width: usize, columns: usize): bool {
  let seen = 0;
  for (const end = columns + rows * 4; columns < end; columns += 4, scores += width * sizeof<F>()) {
    const column = highestColumn<F>(scores, width);
    store<i32>(columns, column);
    seen |= column;
  }
  return seen >= 0;
}

/** Writes each row's first highest column, or -1 for a row with a NaN. False if there is such a row. */
export function argmax(size: i32, scores: usize, rows: usize, width: usize, columns: usize): bool {
  return size == 4 ? argmaxOf<f32>(scores, rows, width, columns) : argmaxOf<f64>(scores, rows, width, columns);
}

/** How many columns of a float64 row outrank this one: those that are higher, and equal ones before it. */
export function rankOfColumn(row: usize, width: usize, column: usize): u32 {
  const score = load<f64>(row + column * 8);
  const scores = f64x2.splat(score);
  let ahead = i32x4.splat(0);
  let rank: u32 = 0;
  let at: usize = 0;
  for (; at + 1 < column; at += 2) ahead = i64x2.sub(ahead, f64x2.ge(v128.load(row + at * 8), scores));
  if (at < column) rank += <u32>(load<f64>(row + at * 8) >= score);
  for (at = column + 1; at + 1 < width; at += 2) ahead = i64x2.sub(ahead, f64x2.gt(v128.load(row + at * 8), scores));
  if (at < width) rank += <u32>(load<f64>(row + at * 8) > score);
  return rank + i32x4.extract_lane(ahead, 0) + i32x4.extract_lane(ahead, 2);
}
