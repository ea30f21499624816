// The codecs of Parquet and Arrow. Each loads when it is first met. Parquet's reader decodes Snappy itself.

import type { Engine } from '../../../engine/engine.js';

/** Fills `output`. Returns false, or throws, if `input` is damaged or holds more or fewer bytes than that. */
export type Decoder = (input: Uint8Array, output: Uint8Array, engine: Engine) => boolean;

/** Parquet's names, and Arrow's LZ4_FRAME. `ratio` is the most that the format can make of a byte of input. */
const CODECS = {
  GZIP: { ratio: 1032, load: async () => (await import('./gzip.js')).gzip },
  BROTLI: { ratio: 2 ** 22, load: async () => (await import('./brotli.js')).brotli },
  LZ4: { ratio: 255, load: async () => (await import('./lz4.js')).lz4OfParquet },
  LZ4_RAW: { ratio: 255, load: async () => (await import('./lz4.js')).lz4Block },
  LZ4_FRAME: { ratio: 255, load: async () => (await import('./lz4.js')).lz4Frames },
  ZSTD: { ratio: 2 ** 15, load: async (engine: Engine) => (await import('./zstd.js')).loadZstd(engine) },
} satisfies Record<string, { ratio: number; load(engine: Engine): Promise<Decoder> }>;

export type Codec = keyof typeof CODECS;

export const isCodec = (name: string): name is Codec => Object.hasOwn(CODECS, name);

/**
 * Returns exactly `length` bytes, or throws an `Error` for the reader to word. They are written at the start of `room`
 * if that is long enough, and else to a new array.
 */
export type Decompress = (input: Uint8Array, length: number, room?: Uint8Array) => Uint8Array;

export async function loadCodec(codec: Codec, engine: Engine): Promise<Decompress> {
  const { ratio, load } = CODECS[codec];
  const decode: Decoder = await load(engine);
  return (input, length, room) => {
    if (!(length >= 0 && length <= ratio * input.length))
      throw new Error(`${input.length} compressed bytes cannot hold ${length}`);
    const output = room && room.length >= length ? room.subarray(0, length) : new Uint8Array(length);
    if (length > 0 && !decode(input, output, engine))
      throw new Error(`compressed data does not give the ${length} bytes that it declares`);
    return output;
  };
}
