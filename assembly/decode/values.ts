// Values of 1, 2, 4 or 8 bytes.

function greatestByte(lanes: v128): i32 {
  lanes = i8x16.max_u(lanes, i64x2.shr_u(lanes, 32));
  lanes = i8x16.max_u(lanes, i64x2.shr_u(lanes, 16));
  lanes = i8x16.max_u(lanes, i64x2.shr_u(lanes, 8));
  return max<i32>(i8x16.extract_lane_u(lanes, 0), i8x16.extract_lane_u(lanes, 8));
}

function gatherEach<Code, T>(codes: usize, end: usize, table: usize, entries: u32, values: usize): bool {
  for (; codes < end; codes += sizeof<Code>(), values += sizeof<T>()) {
    const code = u32(load<Code>(codes));
    if (code >= entries) return false;
    store<T>(values, load<T>(table + code * sizeof<T>()));
  }
  return true;
}

function gatherAny<Code>(codes: usize, count: usize, table: usize, entries: u32, size: i32, values: usize): bool {
  const end = codes + count * sizeof<Code>();
  if (size == 1) return gatherEach<Code, u8>(codes, end, table, entries, values);
  if (size == 2) return gatherEach<Code, u16>(codes, end, table, entries, values);
  if (size == 4) return gatherEach<Code, u32>(codes, end, table, entries, values);
  return gatherEach<Code, u64>(codes, end, table, entries, values);
}

/** Bytes from a table of one vector. `count` is a multiple of 32. Returns the greatest code. */
function gatherFromVector(codes: usize, count: usize, table: usize, values: usize): i32 {
  const end = codes + count,
    entries = v128.load(table);
  let greatest = i8x16.splat(0);
  do {
    const first = v128.load(codes),
      second = v128.load(codes, 16);
    greatest = i8x16.max_u(greatest, i8x16.max_u(first, second));
    v128.store(values, i8x16.swizzle(entries, first));
    v128.store(values, i8x16.swizzle(entries, second), 16);
    values += 32;
  } while ((codes += 32) < end);
  return greatestByte(greatest);
}

/** The same from several vectors. A swizzle gives 0 for the codes that belong to another. */
function gatherFromVectors(codes: usize, count: usize, table: usize, entries: u32, values: usize): i32 {
  const end = codes + count,
    step = i8x16.splat(16);
  let greatest = i8x16.splat(0);
  do {
    let lanes = v128.load(codes),
      found = i8x16.splat(0),
      part: usize = 0;
    greatest = i8x16.max_u(greatest, lanes);
    do {
      found = v128.or(found, i8x16.swizzle(v128.load(table + part), lanes));
      lanes = i8x16.sub(lanes, step);
    } while ((part += 16) < entries);
    v128.store(values, found);
    values += 16;
  } while ((codes += 16) < end);
  return greatestByte(greatest);
}

/** Writes the table's entry of `size` bytes for each code of `codeSize`. False if a code lies outside the table. */
export function gatherEntries(
  codes: usize,
  codeSize: i32,
  count: usize,
  table: usize,
  entries: u32,
  size: i32,
  values: usize,
): bool {
  if (codeSize == 4) return gatherAny<u32>(codes, count, table, entries, size, values);
  const done: usize = size == 1 && entries <= 128 ? count & ~31 : 0;
  if (done) {
    const greatest =
      entries <= 16
        ? gatherFromVector(codes, done, table, values)
        : gatherFromVectors(codes, done, table, entries, values);
    if (u32(greatest) >= entries) return false;
  }
  return gatherAny<u8>(codes + done, count - done, table, entries, size, values + done);
}

/** The low words of the four integers at `at`. */
// @ts-ignore: decorator
@inline
function lowWords<T>(at: usize): v128 {
  return sizeof<T>() == 4 ? v128.load(at) : v128.shuffle<i32>(v128.load(at), v128.load(at, 16), 0, 2, 4, 6);
}

function narrow<T>(values: usize, count: usize, bytes: usize): i32 {
  const end = bytes + count,
    quarter = 4 * sizeof<T>();
  let seen = i8x16.splat(0),
    greatest = seen;
  for (; bytes + 16 <= end; bytes += 16, values += 4 * quarter) {
    for (let at = values; at < values + 4 * quarter; at += 64) {
      const half = v128.or(v128.load(at), v128.load(at, 16));
      seen = v128.or(seen, v128.or(half, v128.or(v128.load(at, 32), v128.load(at, 48))));
    }
    const lanes = i8x16.narrow_i16x8_u(
      i16x8.narrow_i32x4_u(lowWords<T>(values), lowWords<T>(values + quarter)),
      i16x8.narrow_i32x4_u(lowWords<T>(values + 2 * quarter), lowWords<T>(values + 3 * quarter)),
    );
    greatest = i8x16.max_u(greatest, lanes);
    v128.store(bytes, lanes);
  }
  for (; bytes < end; bytes++, values += sizeof<T>()) {
    seen = v128.or(seen, v128.load_splat<T>(values));
    greatest = i8x16.max_u(greatest, v128.load8_splat(values));
    store<u8>(bytes, load<u8>(values));
  }
  return v128.any_true(v128.shr<T>(seen, 8)) ? -1 : greatestByte(greatest);
}

/** Writes integers of 4 or 8 bytes as bytes. Returns the greatest, or -1 if one does not fit. */
export function narrowIntegers(values: usize, size: i32, count: usize, bytes: usize): i32 {
  return size == 4 ? narrow<u32>(values, count, bytes) : narrow<u64>(values, count, bytes);
}

/** Joins four streams for 16 values, and stores each value's four bytes `size` apart. */
// @ts-ignore: decorator
@inline
function joinFour(streams: usize, count: usize, size: usize, values: usize): void {
  for (let half: usize = 0; half < 16; half += 8, values += 8 * size) {
    const at = streams + half;
    const low = v128.or(v128.load8x8_u(at), i16x8.shl(v128.load8x8_u(at + count), 8)),
      high = v128.or(v128.load8x8_u(at + 2 * count), i16x8.shl(v128.load8x8_u(at + 3 * count), 8));
    storeWords(v128.shuffle<i16>(low, high, 0, 8, 1, 9, 2, 10, 3, 11), size, values);
    storeWords(v128.shuffle<i16>(low, high, 4, 12, 5, 13, 6, 14, 7, 15), size, values + 4 * size);
  }
}

// @ts-ignore: decorator
@inline
function storeWords(words: v128, size: usize, at: usize): void {
  v128.store32_lane(at, words, 0);
  v128.store32_lane(at + size, words, 1);
  v128.store32_lane(at + 2 * size, words, 2);
  v128.store32_lane(at + 3 * size, words, 3);
}

/** BYTE_STREAM_SPLIT stores the first byte of every value, then the second, and so on. Values may have any size. */
export function joinStreams(streams: usize, size: usize, count: usize, values: usize): void {
  const done: usize = size & 3 ? 0 : count & ~15;
  for (let value: usize = 0; value < done; value += 16)
    for (let byte: usize = 0; byte < size; byte += 4)
      joinFour(streams + byte * count + value, count, size, values + value * size + byte);
  for (let byte: usize = 0; byte < size; byte++)
    for (let value = done; value < count; value++)
      store<u8>(values + value * size + byte, load<u8>(streams + byte * count + value));
}
