// Snappy and LZ4, which are both runs of literal bytes and matches: copies of earlier output.
// Each kernel returns where its output ends, or 0 for damaged input. It may read and write 64 bytes past either end.

export { ACIERTO } from '../constants';

// @ts-ignore: decorator
@inline
function copyLiteral(to: usize, from: usize, length: usize): void {
  v128.store(to, v128.load(from));
  if (length <= 16) return;
  if (length > 64) {
    memory.copy(to, from, length);
    return;
  }
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** A match that overlaps itself repeats its first `distance` bytes, so each copy of them doubles what can be copied at once. */
// @ts-ignore: decorator
@inline
function copyMatch(to: usize, distance: usize, length: usize): void {
  const stop = to + length;
  while (distance < 16) {
    v128.store(to, v128.load(to - distance));
    if ((to += distance) >= stop) return;
    distance <<= 1;
  }
  do v128.store(to, v128.load(to - distance));
  while ((to += 16) < stop);
}

/**
 * The low two bits of a tag say what follows it:
 *   0  a literal: its length less 1 is in the tag, or from 60 up in the next 1 to 4 bytes
 *   1  a match of 4 to 11 bytes, with 11 bits of distance
 *   2  a match of 1 to 64 bytes, with 2 bytes of distance;  3  the same with 4 bytes
 */
export function decodeSnappy(at: usize, end: usize, first: usize, limit: usize): usize {
  let to = first;
  do {
    const tag = <usize>load<u8>(at),
      kind = tag & 3;
    let length = tag >> 2;
    if (kind == 0) {
      at++;
      if (length >= 60) {
        const bytes = length - 59;
        length = load<u32>(at) & (u32.MAX_VALUE >> u32(32 - 8 * bytes));
        if ((at += bytes) > end) return 0;
      }
      if (length >= end - at || length >= limit - to) return 0;
      copyLiteral(to, at, ++length);
      at += length;
    } else {
      const next = <usize>load<u32>(at, 1),
        distance = select(((tag >> 5) << 8) | (next & 255), select(next & 65535, next, kind == 2), kind == 1);
      length = select((length & 7) + 4, length + 1, kind == 1);
      at += 1 + (1 << (kind - 1));
      if (distance - 1 >= to - first || length > limit - to) return 0;
      copyMatch(to, distance, length);
    }
    to += length;
  } while (at < end);
  return at == end ? to : 0;
}

/**
 * A sequence is [ token | literals | 2 bytes of distance ], and the last has no distance. The token holds two lengths of
 * 4 bits, and each goes on past 15 in further bytes. Matches may reach back to `first`.
 */
export function decodeLz4(at: usize, end: usize, first: usize, to: usize, limit: usize): usize {
  do {
    const token = <usize>load<u8>(at++);
    let length = token >> 4;
    for (let more = length == 15; more && at < end && length <= limit - to; more = load<u8>(at++) == 255)
      length += load<u8>(at);
    if (length > end - at || length > limit - to) return 0;
    copyLiteral(to, at, length);
    to += length;
    if ((at += length) == end) return to;

    const distance = <usize>load<u16>(at);
    at += 2;
    length = (token & 15) + 4;
    for (let more = length == 19; more && at < end && length <= limit - to; more = load<u8>(at++) == 255)
      length += load<u8>(at);
    if (distance - 1 >= to - first || length > limit - to) return 0;
    copyMatch(to, distance, length);
    to += length;
  } while (at < end);
  return 0;
}
