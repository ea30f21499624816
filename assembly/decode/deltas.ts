// DELTA_BINARY_PACKED. Numbers in headers are varints, and the signed ones zigzag:
//   [ values in a block | miniblocks in a block | all values | first value ]   and then, for each block,
//   [ least difference | a byte for each miniblock: its bits | each miniblock's differences less the least, bit-packed ]

import { copyLiteral } from '../decompress/copies';
import { afterVarint, readVarint } from './varint';

// @ts-ignore: decorator
@inline
function unzigzag(folded: u64): u64 {
  return (folded >> 1) ^ (0 - (folded & 1));
}

function sumMiniblock<T>(at: usize, bits: u64, least: u64, values: usize, stop: usize): void {
  const mask = bits ? u64(-1) >> (64 - bits) : 0;
  let sum = u64(load<T>(values - sizeof<T>()));
  for (let bit: u64 = 0; values < stop; values += sizeof<T>(), bit += bits) {
    const first = at + usize(bit >> 3),
      shift = bit & 7;
    // Over 57 bits may reach into a ninth byte.
    sum += least + (((load<u64>(first) >> shift) | ((u64(load<u8>(first, 8)) << 56) << (8 - shift))) & mask);
    store<T>(values, <T>sum);
  }
}

function sumAll<T>(at: usize, end: usize, count: usize, values: usize): usize {
  const inBlock = usize(readVarint(at, end)),
    miniblocks = usize(readVarint(afterVarint, end)),
    total = usize(readVarint(afterVarint, end));
  store<T>(values, <T>unzigzag(readVarint(afterVarint, end)));
  at = afterVarint;
  const inMiniblock = miniblocks ? inBlock / miniblocks : 0;
  if (total != count || !inMiniblock || inMiniblock & 7 || at > end) return 0;
  for (let done: usize = 1; done < count;) {
    const least = unzigzag(readVarint(at, end)),
      widths = afterVarint;
    if (widths > end || miniblocks > end - widths) return 0;
    at = widths + miniblocks;
    for (let miniblock: usize = 0; miniblock < miniblocks && done < count; miniblock++) {
      const bits = u64(load<u8>(widths + miniblock)),
        taken = min<usize>(inMiniblock, count - done),
        first = values + done * sizeof<T>();
      if (bits > 64 || (bits * taken + 7) >> 3 > u64(end - at)) return 0;
      sumMiniblock<T>(at, bits, least, first, first + taken * sizeof<T>());
      // The last miniblock is padded, unless the page ends there.
      at += usize(min<u64>((bits * inMiniblock) >> 3, end - at));
      done += taken;
    }
  }
  return at;
}

/** Writes `count` integers of 4 or 8 bytes. Returns where their encoding ends, or 0 if it is unsound. */
export function sumDeltas(at: usize, end: usize, size: i32, count: usize, values: usize): usize {
  return size == 4 ? sumAll<u32>(at, end, count, values) : sumAll<u64>(at, end, count, values);
}

/**
 * DELTA_BYTE_ARRAY: each cell is a prefix of the one before, and then the next bytes of `suffixes`. The lengths of the
 * prefixes are u32. `bounds` holds where each cell is to start, and where the last is to end.
 */
export function joinPrefixes(prefixes: usize, suffixes: usize, bounds: usize, count: usize): void {
  for (let cell: usize = 0, previous = load<usize>(bounds); cell < count; cell++, bounds += 4) {
    const start = load<usize>(bounds),
      prefix = load<usize>(prefixes + 4 * cell),
      suffix = load<usize>(bounds, 4) - start - prefix;
    copyLiteral(start, previous, prefix);
    copyLiteral(start + prefix, suffixes, suffix);
    suffixes += suffix;
    previous = start;
  }
}
