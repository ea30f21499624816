// Snappy, which only Parquet uses. It is decoded where the page lies, which spares two copies.

import { copyLiteral, copyMatch } from '../decompress/copies';
import { afterVarint, readVarint } from './varint';

/**
 * Whether a block gives `size` bytes. It starts with that number, and then come tags.
 * The low two bits of a tag say what follows it:
 *   0  a literal: its length less 1 is in the tag, or from 60 up in the next 1 to 4 bytes
 *   1  a match of 4 to 11 bytes, with 11 bits of distance
 *   2  a match of 1 to 64 bytes, with 2 bytes of distance;  3  the same with 4 bytes
 */
export function decodeSnappy(at: usize, end: usize, size: usize, first: usize): bool {
  if (readVarint(at, end) != size || afterVarint >= end) return false;
  const limit = first + size;
  let to = first;
  at = afterVarint;
  do {
    const tag = <usize>load<u8>(at),
      kind = tag & 3;
    let length = tag >> 2;
    if (kind == 0) {
      at++;
      if (length >= 60) {
        const bytes = length - 59;
        length = load<u32>(at) & (u32.MAX_VALUE >> u32(32 - 8 * bytes));
        if ((at += bytes) > end) return false;
      }
      if (length >= end - at || length >= limit - to) return false;
      copyLiteral(to, at, ++length);
      at += length;
    } else {
      const next = <usize>load<u32>(at, 1),
        distance = select(((tag >> 5) << 8) | (next & 255), select(next & 65535, next, kind == 2), kind == 1);
      length = select((length & 7) + 4, length + 1, kind == 1);
      at += 1 + (1 << (kind - 1));
      if (distance - 1 >= to - first || length > limit - to) return false;
      copyMatch(to, distance, length);
    }
    to += length;
  } while (at < end);
  return at == end && to == limit;
}
