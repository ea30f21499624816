// LZ4 blocks. The kernel returns where its output ends, or 0 for damaged input. It may read and write 64 bytes past either end.

import { copyLiteral, copyMatch } from './copies';

export { xxHash32 } from './xxhash';
export { ACIERTO } from '../constants';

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
