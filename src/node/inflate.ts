// gzip by zlib, which inflates on a thread of its own while this one scans what came before.

import { PassThrough, pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

/** Each chunk costs a round trip between the two threads. At the default of 16 KiB, those take most of the time. */
const CHUNK = 2 ** 20;
const CHUNKS_AHEAD = 16;

export async function* inflate(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let dataEnd = 0;
  async function* measured(): AsyncGenerator<Uint8Array> {
    let position = 0;
    for await (const piece of pieces) {
      const last = piece.findLastIndex((byte) => byte !== 0);
      if (last >= 0) dataEnd = position + last + 1;
      position += piece.length;
      yield piece;
    }
  }
  const roomy = { chunkSize: CHUNK, highWaterMark: 4 * CHUNK };
  const gunzip = createGunzip(roomy);
  // As objects, waiting chunks are handed over one by one, and not copied into one.
  const chunks = new PassThrough({ objectMode: true, highWaterMark: CHUNKS_AHEAD });
  const fed = new Promise<Error | null>((resolve) =>
    pipeline(Readable.from(measured(), { highWaterMark: 1 }), gunzip, chunks, resolve),
  );
  yield* chunks;
  const failure = await fed;
  if (failure) throw failure;
  // zlib takes a zero after a member for padding, and drops all that follows without a word.
  if (gunzip.bytesWritten < dataEnd) throw new Error('other bytes follow its end');
}
