// The three ways in which files wrap LZ4 blocks.

import { checksumOf, decodeLz4 } from '../../../engine/decompress.js';
import type { Decoder } from './index.js';

const viewOf = ({ buffer, byteOffset, length }: Uint8Array): DataView => new DataView(buffer, byteOffset, length);

export const lz4Block: Decoder = (input, output, engine) => decodeLz4(engine, input, output, 0) === output.length;

/** Each block follows the lengths of its output and of itself, both big-endian. */
const lz4Hadoop: Decoder = (input, output, engine) => {
  const view = viewOf(input);
  let [at, to] = [0, 0];
  while (at + 8 <= input.length) {
    const [stop, end] = [to + view.getUint32(at), at + 8 + view.getUint32(at + 4)];
    if (stop > output.length || end > input.length) return false;
    if (!lz4Block(input.subarray(at + 8, end), output.subarray(to, stop), engine)) return false;
    [at, to] = [end, stop];
  }
  return at === input.length && to === output.length;
};

const MAGIC = 0x184d2204;
const FLAGS = { blockChecksums: 16, contentSize: 8, contentChecksum: 4 };
const IS_STORED = 2 ** 31;

/**
 * A frame is [ magic | flags | block size | content size? | check byte | blocks | 0 | checksum? ],
 * and a block is [ length | bytes | checksum? ].
 */
export const lz4Frames: Decoder = (input, output, engine) => {
  const view = viewOf(input);
  let [at, to] = [0, 0];
  const word = (): number => {
    at += 4;
    return view.getUint32(at - 4, true);
  };
  const verify = (bytes: Uint8Array): void => {
    if (word() !== checksumOf(engine, bytes)) throw new Error('LZ4 data fails its checksum');
  };
  while (at < input.length) {
    if (word() !== MAGIC) return false;
    const [first, flags] = [to, input[at]];
    const descriptor = input.subarray(at, at + (flags & FLAGS.contentSize ? 10 : 2));
    at += descriptor.length;
    if (input[at++] !== ((checksumOf(engine, descriptor) >> 8) & 255)) return false;
    // A block's output is at most 64 KiB, 256 KiB, 1 MiB or 4 MiB.
    const blockSize = 256 * 4 ** ((descriptor[1] >> 4) & 7);
    for (let length = word(); length > 0; length = word()) {
      const block = input.subarray(at, at + (length % IS_STORED));
      at += block.length;
      // The checksum of the content covers its blocks.
      if (flags & FLAGS.blockChecksums && flags & FLAGS.contentChecksum) word();
      else if (flags & FLAGS.blockChecksums) verify(block);
      const count =
        length < IS_STORED
          ? decodeLz4(engine, block, output.subarray(first, to + blockSize), to - first)
          : block.length;
      if (count < 0 || to + count > output.length) return false;
      if (length >= IS_STORED) output.set(block, to);
      to += count;
    }
    if (flags & FLAGS.contentChecksum) verify(output.subarray(first, to));
  }
  return to === output.length;
};

/** Writers took Parquet's LZ4 to mean Hadoop's framing, a bare block (fastparquet) or frames. Only the right reading gives the length. */
export const lz4OfParquet: Decoder = (...given) => [lz4Hadoop, lz4Block, lz4Frames].some((decode) => decode(...given));
