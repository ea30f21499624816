// Numbering distinct values in order of appearance, for labels and cells too scattered to index a table.
// An open-addressing table of 16-byte slots, [ value (u64) | number + 1 (u32) | unused ], kept at most half full.

function internOf<T>(
  values: usize,
  rows: usize,
  slots: usize,
  slotBits: i32,
  distinct: usize,
  count: u32,
  codes: usize,
): u32 {
  const mask = ((<usize>16) << slotBits) - 1;
  for (const end = codes + rows * 4; codes < end; codes += 4, values += sizeof<T>()) {
    const value = <u64>load<T>(values);
    let slot = (<usize>(((value ^ (value >> 29)) * 0x9e3779b97f4a7c15) >> (<u64>(64 - slotBits)))) << 4;
    let entry = load<u32>(slots + slot, 8);
    while (entry != 0 && load<u64>(slots + slot) != value) {
      slot = (slot + 16) & mask;
      entry = load<u32>(slots + slot, 8);
    }
    if (entry == 0) {
      store<T>(distinct + count * sizeof<T>(), <T>value);
      entry = ++count;
      store<u64>(slots + slot, value);
      store<u32>(slots + slot, entry, 8);
    }
    store<u32>(codes, entry - 1);
  }
  return count;
}

/** Writes each value's number to `codes` and appends new values to `distinct`, which holds `count`. Returns the new count. */
export function intern(
  size: i32,
  values: usize,
  rows: usize,
  slots: usize,
  slotBits: i32,
  distinct: usize,
  count: u32,
  codes: usize,
): u32 {
  return size == 4
    ? internOf<u32>(values, rows, slots, slotBits, distinct, count, codes)
    : internOf<u64>(values, rows, slots, slotBits, distinct, count, codes);
}

/** Three columns of codes below 2^21 as one 64-bit cell:   [ a | b | c ]   21 bits each */
export function joinCodes(a: usize, b: usize, c: usize, rows: usize, cells: usize): void {
  for (let at: usize = 0; at < rows * 4; at += 8) {
    const high = v128.or(i64x2.shl(v128.load32x2_u(a + at), 42), i64x2.shl(v128.load32x2_u(b + at), 21));
    v128.store(cells + at * 2, v128.or(high, v128.load32x2_u(c + at)));
  }
}
