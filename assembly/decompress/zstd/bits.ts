// A position in a stream of bits is 8 times an address, plus the bits into that byte. Entropy-coded streams are read from
// their end backwards. A damaged one runs on into what lies before it, and is refused once that shows.

// @ts-ignore: decorator
@inline
export function positionOf(address: usize): u64 {
  return u64(address) << 3;
}

/** Up to 32 bits, from a position upwards. */
// @ts-ignore: decorator
@inline
export function bitsAt(position: u64, count: u64): u32 {
  return u32((load<u64>(usize(position >> 3)) >> (position & 7)) & ((u64(1) << count) - 1));
}

// @ts-ignore: decorator
@inline
export function highestBit(value: u32): u32 {
  return 31 - clz(value);
}

/** Where a backward stream starts: below the highest 1 of its last byte. It is before `start` if there is none. */
export function topOfStream(start: usize, end: usize): u64 {
  const last = end > start ? u32(load<u8>(end - 1)) : 0;
  return last ? positionOf(end - 1) + highestBit(last) : positionOf(start) - 1;
}
