// Bytes, wherever they come from.

import { AciertoError } from '../../errors/error.js';
import { printable } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';

export interface Source {
  /** For messages. */
  readonly name: string;
  /** Known if any position can be read at any time. Otherwise a read never starts before the one before it. */
  readonly size?: number;
  /** How far into the stored bytes reading has come. */
  readonly progress: number;
  /** Fills `target`, or as much of it as there is left. Returns how many bytes. */
  read(target: Uint8Array, position: number): number | Promise<number>;
  close(): void | Promise<void>;
  /** The host's own way to inflate gzip, where it has a faster one. */
  readonly inflate?: (pieces: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;
}

export function fileError(
  source: { name: string },
  reason: Wording,
  advice: Wording = '',
  line?: number,
): AciertoError {
  return new AciertoError('invalid-file', reason, advice, { location: { file: source.name, line } });
}

/** A library's complaint about a file, as our refusal. A lack of memory is not the file's fault. */
export function damaged(source: { name: string }, format: string, cause: unknown): unknown {
  if (cause instanceof AciertoError || (cause instanceof RangeError && /allocat/i.test(cause.message))) return cause;
  const detail = printable(cause instanceof Error ? cause.message || String(cause.cause ?? cause.name) : String(cause));
  return fileError(source, `this ${format} file is cut short or damaged (${detail}).`, 'Copy or write it again.');
}

export async function readBytes(source: Source, position: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(Math.max(0, Math.min(length, (source.size ?? Infinity) - position)));
  return bytes.subarray(0, await source.read(bytes, position));
}

const BLOCK = 2 ** 21;
/** Parquet's columns are read in turns, each from a place of its own. */
const KEPT_BLOCKS = 16;

/** Reads in large blocks, since each read of a `Blob` is slow to start, and a block ahead while they are read in order. */
export function blobSource(blob: Blob, name: string): Source {
  const blocks = new Map<number, Promise<ArrayBuffer | Error>>();
  const blockAt = (index: number): Promise<ArrayBuffer | Error> => {
    const read = (): Promise<ArrayBuffer> => blob.slice(index * BLOCK, (index + 1) * BLOCK).arrayBuffer();
    const block = blocks.get(index) ?? read().catch((error: Error) => error);
    // The map is in order of last use.
    blocks.delete(index);
    blocks.set(index, block);
    if (blocks.size > KEPT_BLOCKS) blocks.delete(blocks.keys().next().value as number);
    return block;
  };
  const source = {
    name,
    size: blob.size,
    progress: 0,
    async read(target: Uint8Array, position: number): Promise<number> {
      const end = Math.min(blob.size, position + target.length);
      for (let at = position; at < end; ) {
        const index = Math.floor(at / BLOCK);
        const pending = blockAt(index);
        if (blocks.has(index - 1)) blockAt(index + 1);
        const block = await pending;
        if (!('byteLength' in block))
          throw fileError({ name }, `it could not be read (${block.message}).`, 'Choose it again.');
        const length = Math.min(end, (index + 1) * BLOCK) - at;
        target.set(new Uint8Array(block, at % BLOCK, length), at - position);
        at += length;
        source.progress = at;
      }
      return Math.max(0, end - position);
    },
    close: () => blocks.clear(),
  };
  return source;
}

/** `stored` is what the pieces are made from, if they are not themselves the stored bytes. */
export function streamSource(pieces: AsyncIterator<Uint8Array>, name: string, stored?: Source): Source {
  const held: Uint8Array[] = [];
  let [start, end, isDone] = [0, 0, false];
  return {
    name,
    get progress() {
      return stored?.progress ?? end;
    },
    async read(target, position) {
      while (!isDone && end < position + target.length) {
        const { done, value } = await pieces.next();
        isDone = !!done;
        if (!done && !ArrayBuffer.isView(value))
          throw fileError({ name }, 'the stream must give bytes, as Uint8Array.');
        if (!done) end += held[held.push(value) - 1].length;
      }
      while (held.length > 0 && start + held[0].length <= position) start += (held.shift() as Uint8Array).length;
      let [filled, at] = [0, start];
      for (const piece of held) {
        const part = piece.subarray(Math.max(0, position - at)).subarray(0, target.length - filled);
        target.set(part, filled);
        filled += part.length;
        at += piece.length;
      }
      return filled;
    },
    async close() {
      await pieces.return?.().catch(() => {});
      await stored?.close();
    },
  };
}

/** Not every browser can iterate over a stream. */
export async function* piecesOfStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) yield piece.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

async function* piecesOf(source: Source, size = 2 ** 18): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  for (let position = 0; ; ) {
    const piece = await readBytes(source, position, size);
    if (piece.length === 0) return;
    position += piece.length;
    yield piece;
  }
}

/** The file may have any number of members. */
export function gunzipped(source: Source): Source {
  async function* inflated(): AsyncGenerator<Uint8Array> {
    const inflate = source.inflate ?? (await import('./inflate.js')).inflate;
    try {
      yield* inflate(piecesOf(source, 2 ** 20));
    } catch (error) {
      throw damaged(source, 'gzip', error);
    }
  }
  return streamSource(inflated(), source.name, source);
}

/** Text in another encoding, as UTF-8. */
export function transcoded(source: Source, encoding: string): Source {
  async function* convert(): AsyncGenerator<Uint8Array> {
    const [decoder, encoder] = [new TextDecoder(encoding), new TextEncoder()];
    for await (const piece of piecesOf(source)) yield encoder.encode(decoder.decode(piece, { stream: true }));
    yield encoder.encode(decoder.decode());
  }
  return streamSource(convert(), source.name, source);
}

/** For formats that are not read from front to back: a stream is held in memory. */
export async function seekable(source: Source): Promise<Source & { size: number }> {
  if (source.size !== undefined) return source as Source & { size: number };
  const pieces: BlobPart[] = [];
  for await (const piece of piecesOf(source)) pieces.push(piece);
  return blobSource(new Blob(pieces), source.name) as Source & { size: number };
}

/** Undefined if any size is unknown. */
export const totalSize = (sizes: readonly (number | undefined)[]): number | undefined =>
  sizes.reduce((total, size) => (total === undefined || size === undefined ? undefined : total + size), 0);

export const totalProgress = (sources: readonly Source[]): number =>
  sources.reduce((bytes, { progress }) => bytes + progress, 0);

export async function closeAll(sources: readonly Source[]): Promise<void> {
  for (const source of sources) await source.close();
}
