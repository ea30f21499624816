// Zstandard (RFC 8878), without dictionaries. The reference decoder, built for 32-bit WebAssembly, holds only 32 bits of a
// stream at a time, and took most of the time of reading Polars' files.
//   A frame is   [ magic | flags | window? | dictionary? | content size? | blocks | checksum? ]
//   A block is   [ is last, 1 bit | type, 2 bits | size, 21 bits ]   and then bytes, one byte to repeat, or literals and sequences.

import { bitsAt, positionOf } from './bits';
import { checksumOf } from './checksum';
import { CODES_BYTES, decodeFourStreams, decodeStream, readCodes } from './huffman';
import { decodeSequences, setLiterals, startSequences } from './sequences';
import { TABLE_BYTES } from './states';

const MAGIC: u32 = 0xfd2fb528;
/** With any low 4 bits. */
const SKIPPABLE: u32 = 0x184d2a50;
const MAX_BLOCK: usize = 1 << 17;

// The types of blocks and of literals. Literals of the fourth type use the codes of the block before.
const RAW: u32 = 0;
const REPEATED: u32 = 1;
const CODED: u32 = 2;

// Places in the room: three tables for sequences, one for weights, the Huffman codes, and a block's literals.
const WEIGHT_STATES: usize = 3 * TABLE_BYTES;
const CODES: usize = WEIGHT_STATES + TABLE_BYTES;
const LITERALS: usize = CODES + CODES_BYTES;

/** The room that decoding needs. It lies just before the input, since a damaged stream is read that far backwards. */
export function zstdRoom(): usize {
  return LITERALS + MAX_BLOCK + 64;
}

let hasCodes = false;

/** The header is [ type, 2 bits | format, 1 or 2 | count | coded size? ]. Returns the address after the literals, or 0. */
function readLiterals(at: usize, end: usize, room: usize): usize {
  const type = bitsAt(positionOf(at), 2),
    format = bitsAt(positionOf(at) + 2, 2);
  if (type < CODED) {
    const length: usize = format & 1 ? 2 + (format >> 1) : 1,
      count: usize = format & 1 ? bitsAt(positionOf(at) + 4, 8 * length - 4) : bitsAt(positionOf(at) + 3, 5),
      stop = at + length + (type == RAW ? count : 1);
    if (count > MAX_BLOCK || stop >= end) return 0;
    if (type == REPEATED) memory.fill(room + LITERALS, load<u8>(at + length), count);
    setLiterals(type == RAW ? at + length : room + LITERALS, count);
    return stop;
  }
  const bits = 6 + 4 * max<u32>(format, 1),
    count: usize = bitsAt(positionOf(at) + 4, bits);
  let start = at + ((4 + 2 * bits) >> 3);
  const stop = start + bitsAt(positionOf(at) + 4 + bits, bits);
  if (count > MAX_BLOCK || stop >= end) return 0;
  if (type == CODED) {
    start = readCodes(start, stop, room + WEIGHT_STATES, room + CODES);
    hasCodes = start != 0;
  }
  if (!hasCodes) return 0;
  setLiterals(room + LITERALS, count);
  const isSound = format
    ? decodeFourStreams(start, stop, room + CODES, room + LITERALS, count)
    : decodeStream(start, stop, room + CODES, room + LITERALS, count);
  return isSound ? stop : 0;
}

/** How far the output has come. */
let written: usize;

/** Returns the address after the last block, or 0. */
function decodeBlocks(at: usize, end: usize, room: usize, limit: usize): usize {
  const first = written;
  hasCodes = false;
  startSequences(room);
  for (let isLast = false; !isLast;) {
    const header = bitsAt(positionOf(at), 24),
      type = (header >> 1) & 3,
      size = usize(header >> 3),
      stop = at + 3 + (type == REPEATED ? 1 : size);
    if (stop > end || size > MAX_BLOCK || type > CODED) return 0;
    if (type == CODED) {
      const sequences = readLiterals(at + 3, stop, room);
      written = sequences ? decodeSequences(sequences, stop, room, first, written, limit) : 0;
      if (!written) return 0;
    } else {
      if (size > limit - written) return 0;
      if (type == RAW) memory.copy(written, at + 3, size);
      else memory.fill(written, load<u8>(at, 3), size);
      written += size;
    }
    isLast = (header & 1) != 0;
    at = stop;
  }
  return at;
}

/** `at` is past the magic. Returns the address after the frame, or 0. */
function decodeFrame(at: usize, end: usize, room: usize, limit: usize): usize {
  const flags = u32(load<u8>(at)),
    isOneSegment = (flags >> 5) & 1,
    dictionaryBytes = (u32(1) << (flags & 3)) >> 1,
    sizeBytes = flags >> 6 ? u32(1) << (flags >> 6) : isOneSegment,
    first = written;
  at += 2 - isOneSegment;
  if (flags & 8 || bitsAt(positionOf(at), 8 * dictionaryBytes)) return 0;
  at += dictionaryBytes;
  const size: usize = bitsAt(positionOf(at), min<u32>(32, 8 * sizeBytes)) + (sizeBytes == 2 ? 256 : 0);
  at = decodeBlocks(at + sizeBytes, end, room, limit);
  if (!at || (sizeBytes && written - first != size)) return 0;
  if (!(flags & 4)) return at;
  return load<u32>(at) == checksumOf(first, written) ? at + 4 : 0;
}

/** Decodes every frame. Returns where the output ends, or 0 for damaged input. */
export function decodeZstd(at: usize, end: usize, room: usize, first: usize, limit: usize): usize {
  written = first;
  while (at && at + 8 <= end) {
    const magic = load<u32>(at),
      length = load<usize>(at, 4);
    if (magic == MAGIC) at = decodeFrame(at + 4, end, room, limit);
    else at = (magic & ~15) == SKIPPABLE && length <= end - at - 8 ? at + 8 + length : 0;
  }
  return at == end ? written : 0;
}
