// Text 64 bytes at a time, as a bit for each byte.

export const LF: u8 = 10,
  CR: u8 = 13,
  SPACE: u8 = 32,
  QUOTE: u8 = 34,
  BACKSLASH: u8 = 92;

// @ts-ignore: decorator
@inline
export function bitsOfMasks(a: v128, b: v128, c: v128, d: v128): u64 {
  return (
    (<u64>(<u32>(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)))) |
    ((<u64>(<u32>(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16)))) << 32)
  );
}

// @ts-ignore: decorator
@inline
export function bitsOf(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  return bitsOfMasks(i8x16.eq(a, byte), i8x16.eq(b, byte), i8x16.eq(c, byte), i8x16.eq(d, byte));
}

// @ts-ignore: decorator
@inline
export function bitsAt(block: usize, byte: u8): u64 {
  return bitsOf(v128.load(block), v128.load(block, 16), v128.load(block, 32), v128.load(block, 48), i8x16.splat(byte));
}

/** The bits of 64 bytes that end a line: an LF, or a CR that has none after it. */
// @ts-ignore: decorator
@inline
export function breaksIn(block: usize, lfs: u64, crs: u64): u64 {
  return lfs | (crs & ~((lfs >> 1) | ((<u64>(load<u8>(block, 64) == LF)) << 63)));
}
