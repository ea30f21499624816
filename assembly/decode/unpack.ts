// Levels and dictionary codes: runs of one code alternate with runs of bit-packed ones. Each run starts with a varint,
//   [ count | 0 ] then the code in whole bytes,   or   [ groups of 8 | 1 ] then the codes, lowest bit first.
// Codes of up to 8 bits come out as bytes, and wider ones as u32.

import { afterVarint, readVarint } from './varint';

/** The widest code that lies within four bytes wherever it starts. */
const MAX_LANE_BITS: usize = 25;

// Eight codes fill `bits` bytes. A swizzle gives each its own lane, holding the bytes that it lies in, and a
// multiplication, which stands in for a shift by lane, brings them all to the same bit.
const PICKS = memory.data(32, 16);
const FACTORS = memory.data(32, 16);

function prepareLanes(bits: usize): void {
  for (let lane: usize = 0; lane < 8; lane++) {
    const byte = u32((lane * bits) >> 3),
      shift = u32((lane * bits) & 7);
    if (bits <= 8) {
      store<u16>(PICKS + 2 * lane, byte * 0x0101 + 0x0100);
      store<u16>(FACTORS + 2 * lane, u32(256) >> shift);
    } else {
      // The last four lanes are loaded from half way along.
      store<u32>(PICKS + 4 * lane, (byte - u32(lane >> 2) * u32(bits >> 1)) * 0x01010101 + 0x03020100);
      store<u32>(FACTORS + 4 * lane, u32(128) >> shift);
    }
  }
}

const BYTE_OF_BIT = memory.data<u8>([0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1], 16);
const BIT_IN_BYTE = memory.data<u8>([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128], 16);

/** Gives each of `count` bits a byte. */
export function unpackBits(at: usize, count: usize, codes: usize): void {
  const stop = codes + count,
    bytes = v128.load(BYTE_OF_BIT),
    bits = v128.load(BIT_IN_BYTE);
  do {
    const isSet = i8x16.eq(v128.and(i8x16.swizzle(v128.load32_zero(at), bytes), bits), bits);
    v128.store(codes, i8x16.abs(isSet));
    at += 2;
  } while ((codes += 16) < stop);
}

function unpackNibbles(at: usize, codes: usize, stop: usize, mask: v128): void {
  do {
    const packed = v128.load(at),
      even = v128.and(packed, mask),
      odd = v128.and(i16x8.shr_u(packed, 4), mask);
    v128.store(codes, i8x16.shuffle(even, odd, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    v128.store(codes, i8x16.shuffle(even, odd, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31), 16);
    at += 16;
  } while ((codes += 32) < stop);
}

function unpackBytes(at: usize, bits: usize, codes: usize, stop: usize, mask: v128): void {
  const picks = v128.load(PICKS),
    factors = v128.load(FACTORS);
  do {
    const first = i16x8.shr_u(i16x8.mul(i8x16.swizzle(v128.load(at), picks), factors), 8),
      second = i16x8.shr_u(i16x8.mul(i8x16.swizzle(v128.load(at + bits), picks), factors), 8);
    v128.store(codes, v128.and(i8x16.narrow_i16x8_u(first, second), mask));
    at += 2 * bits;
  } while ((codes += 16) < stop);
}

// @ts-ignore: decorator
@inline
function fourWords(at: usize, half: usize): v128 {
  const lanes = i8x16.swizzle(v128.load(at), v128.load(PICKS + half));
  return i32x4.shr_u(i32x4.mul(lanes, v128.load(FACTORS + half)), 7);
}

function unpackWords(at: usize, bits: usize, codes: usize, stop: usize, mask: u32): void {
  if (bits > MAX_LANE_BITS) {
    for (let bit: u64 = 0; codes < stop; codes += 4, bit += bits)
      store<u32>(codes, u32(load<u64>(at + usize(bit >> 3)) >> (bit & 7)) & mask);
    return;
  }
  const masks = i32x4.splat(mask);
  do {
    v128.store(codes, v128.and(fourWords(at, 0), masks));
    v128.store(codes, v128.and(fourWords(at + (bits >> 1), 16), masks), 16);
    at += bits;
  } while ((codes += 32) < stop);
}

function repeat(copies: v128, codes: usize, stop: usize): void {
  do {
    v128.store(codes, copies);
    v128.store(codes, copies, 16);
  } while ((codes += 32) < stop);
}

/** Writes `count` codes of 1 to 32 bits. False if the runs end early. */
export function unpackRuns(at: usize, end: usize, bits: usize, count: usize, codes: usize): bool {
  const mask = u32((u64(1) << u64(bits)) - 1),
    size: usize = bits <= 8 ? 1 : 4;
  prepareLanes(bits);
  while (count) {
    const header = u32(readVarint(at, end)),
      isPacked = header & 1;
    const rows = usize(min<u64>(count, u64(header >> 1) << (isPacked ? 3 : 0)));
    const length = usize(((isPacked ? u64(rows) : 1) * bits + 7) >> 3),
      stop = codes + rows * size;
    at = afterVarint;
    if (at > end || length > end - at) return false;
    if (!isPacked)
      repeat(size == 1 ? i8x16.splat(i8(load<u8>(at) & mask)) : i32x4.splat(load<u32>(at) & mask), codes, stop);
    else if (bits == 1) unpackBits(at, rows, codes);
    else if (bits == 4) unpackNibbles(at, codes, stop, i8x16.splat(i8(mask)));
    else if (size == 1) unpackBytes(at, bits, codes, stop, i8x16.splat(i8(mask)));
    else unpackWords(at, bits, codes, stop, mask);
    at += length;
    codes = stop;
    count -= rows;
  }
  return true;
}
