// Levels, a byte each. An entry has a value if its definition level is the greatest, and starts a row if its repetition level is 0.

/** How many of the levels are `level`, or -1 if one is above `greatest`. */
export function countLevel(levels: usize, count: usize, level: u32, greatest: u32): i32 {
  const end = levels + count,
    wanted = i8x16.splat(i8(level));
  let found = 0,
    highest = i8x16.splat(0);
  for (; levels + 16 <= end; levels += 16) {
    const lanes = v128.load(levels);
    found += popcnt(i8x16.bitmask(i8x16.eq(lanes, wanted)));
    highest = i8x16.max_u(highest, lanes);
  }
  for (; levels < end; levels++) {
    found += i32(u32(load<u8>(levels)) == level);
    highest = i8x16.max_u(highest, v128.load8_splat(levels));
  }
  return v128.any_true(i8x16.gt_u(highest, i8x16.splat(i8(greatest)))) ? -1 : found;
}

/** Writes where each of the first `rows` rows starts, as u32, and then where the last ends. */
export function findRowStarts(repetitions: usize, count: usize, rows: usize, starts: usize): void {
  const last = starts + 4 * rows;
  for (let entry: usize = 0; entry < count && starts <= last; entry += 16) {
    let zeros = i8x16.bitmask(i8x16.eq(v128.load(repetitions + entry), i8x16.splat(0)));
    for (; zeros; zeros &= zeros - 1, starts += 4) store<u32>(starts, entry + ctz(zeros));
  }
  if (starts <= last || load<usize>(last) > count) store<u32>(last, count);
}

/** With no branch: lane i takes the value whose place is the number of values in the lanes before it. */
function spreadBytes(levels: usize, end: usize, level: u32, values: usize, blank: u64, spread: usize): void {
  const wanted = i8x16.splat(i8(level)),
    blanks = i8x16.splat(i8(blank)),
    zero = i8x16.splat(0);
  do {
    const isThere = i8x16.eq(v128.load(levels), wanted);
    let upTo = i8x16.abs(isThere);
    upTo = i8x16.add(upTo, i64x2.shl(upTo, 8));
    upTo = i8x16.add(upTo, i64x2.shl(upTo, 16));
    upTo = i8x16.add(upTo, i64x2.shl(upTo, 32));
    const lowHalf = i8x16.shuffle(upTo, upTo, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7);
    upTo = i8x16.add(upTo, i8x16.shuffle(zero, lowHalf, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23));
    const taken = i8x16.swizzle(v128.load(values), i8x16.add(upTo, isThere));
    v128.store(spread, v128.bitselect(taken, blanks, isThere));
    values += popcnt(i8x16.bitmask(isThere));
    spread += 16;
  } while ((levels += 16) < end);
}

function spreadWide<T>(levels: usize, end: usize, level: u32, values: usize, blank: T, spread: usize): void {
  do {
    const isThere = u32(load<u8>(levels)) == level;
    store<T>(spread, select<T>(load<T>(values), blank, isThere));
    values += usize(isThere) * sizeof<T>();
    spread += sizeof<T>();
  } while (++levels < end);
}

/** Gives each of `count` entries the next value of `size` bytes if its level is `level`, and otherwise the one at `blank`. */
export function spreadValues(
  levels: usize,
  count: usize,
  level: u32,
  values: usize,
  size: i32,
  blank: usize,
  spread: usize,
): void {
  const end = levels + count;
  if (size == 1) spreadBytes(levels, end, level, values, load<u8>(blank), spread);
  else if (size == 2) spreadWide<u16>(levels, end, level, values, load<u16>(blank), spread);
  else if (size == 4) spreadWide<u32>(levels, end, level, values, load<u32>(blank), spread);
  else spreadWide<u64>(levels, end, level, values, load<u64>(blank), spread);
}
