// gzip in any host. DecompressionStream would refuse a second member, which `cat`, Hadoop and bgzip all write.

import { Inflate } from 'pako';

/** Deflate packs up to 1,032 bytes into one, so this bounds what one step can give. */
const STEP = 2 ** 16;
const GZIP_ONLY = 16 + 15;

export async function* inflate(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const inflated: Uint8Array[] = [];
  let member: Inflate | undefined;
  let stream = { next_in: 0 };
  for await (const piece of pieces) {
    for (let at = 0; at < piece.length; at += stream.next_in) {
      if (!member || member.ended) {
        // Zeros may pad a file after a member.
        while (piece[at] === 0) at++;
        if (at === piece.length) break;
        member = new Inflate({ windowBits: GZIP_ONLY, chunkSize: 2 ** 16 });
        member.onData = (bytes) => inflated.push(bytes);
        member.onStart = (own) => (stream = own);
      }
      if (!member.push(piece.subarray(at, at + STEP))) throw new Error(member.msg);
      yield* inflated.splice(0);
    }
  }
  if (!member?.ended) throw new Error('unexpected end of file');
}
