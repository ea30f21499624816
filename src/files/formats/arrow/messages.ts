// Finds the messages of an Arrow stream or file. Their bodies stay where they are until a buffer is wanted.

import { readBytes, type Source } from '../../io/source.js';
import { FlatTable } from './flatbuffer.js';

export const SCHEMA = 1;
export const DICTIONARY_BATCH = 2;
export const RECORD_BATCH = 3;

export interface Message {
  type: number;
  version: number;
  header: FlatTable;
  /** Where its body starts and ends in the source. */
  start: number;
  end: number;
  /** The whole body, if it is short or the source cannot go back to it. */
  body?: Uint8Array;
}

const SHORT_BODY = 2 ** 16;

/** A damaged length costs no more memory than twice the bytes that a pipe then gives. */
async function readExactly(source: Source, position: number, length: number): Promise<Uint8Array> {
  if (length >= 0 && position >= 0 && position + length <= (source.size ?? Infinity)) {
    for (let tried = source.size ?? 2 ** 22; ; tried *= 2) {
      const bytes = await readBytes(source, position, Math.min(length, tried));
      if (bytes.length === length) return bytes;
      if (bytes.length < tried) break;
    }
  }
  throw new Error('a message ends early');
}

/** A message is [ 0xffffffff | metadata length | metadata | body ]. Undefined for the length 0 that ends a stream. */
async function readMetadata(source: Source, position: number): Promise<Message | undefined> {
  const prefix = new DataView((await readExactly(source, position, 8)).buffer);
  if (prefix.getInt32(0, true) !== -1) throw new Error('a message does not start as one does');
  const length = prefix.getInt32(4, true);
  if (length === 0) return undefined;
  const message = FlatTable.root(await readExactly(source, position + 8, length));
  const [header, start] = [message.table(2), position + 8 + length];
  const end = start + message.integer(3, 8);
  if (!header || end < start || end > (source.size ?? Infinity)) throw new Error('a message ends early');
  return { type: message.integer(1, 1), version: message.integer(0, 2), header, start, end };
}

async function withBody(source: Source, message: Message): Promise<Message> {
  const { start, end } = message;
  if (source.size !== undefined && end - start > SHORT_BODY) return message;
  return { ...message, body: await readExactly(source, start, end - start) };
}

/** Every message from `first` on, through any streams that were joined end to end. */
export async function* messagesOfStream(source: Source, first: number): AsyncGenerator<Message, undefined> {
  for (let position = first, hasEnded = false; ; ) {
    // Before version 0.15, four zeros ended a stream.
    const next = await readBytes(source, position, 8);
    if (next.length === 0 || (next.length === 4 && next.every((byte) => byte === 0))) return;
    const message = await readMetadata(source, position);
    if (hasEnded && message?.type !== SCHEMA) throw new Error('there is more after the end of its stream');
    hasEnded = !message;
    position = message?.end ?? position + 8;
    if (message) yield await withBody(source, message);
  }
}

/** Where a file's footer says that a message lies. */
export interface Block {
  position: number;
  start: number;
  end: number;
}

export interface Footer {
  schema: FlatTable;
  dictionaries: Block[];
  batches: Block[];
}

/** The footer's length, and ARROW1. */
const TRAILER = 10;
const BLOCK_BYTES = 24;
/** The mark that ends a stream, and padding. */
const MOST_BEFORE_FOOTER = 8 + 64;

/** A file is [ ARROW1 | a stream | footer | trailer ]. */
export async function readFooter(source: Source & { size: number }): Promise<Footer> {
  const trailer = await readExactly(source, source.size - TRAILER, TRAILER);
  if (new TextDecoder().decode(trailer.subarray(4)) !== 'ARROW1') throw new Error('its footer is missing');
  const length = new DataView(trailer.buffer).getInt32(0, true);
  const position = source.size - TRAILER - length;
  const footer = FlatTable.root(await readExactly(source, position, length));
  // A block is [ position (i64) | metadata length (i32) | padding | body length (i64) ].
  const [dictionaries, batches] = [2, 3].map((field) =>
    footer.list(field, BLOCK_BYTES, (at) => {
      const start = footer.integerAt(at) + footer.integerAt(at + 8, 4);
      return { position: footer.integerAt(at), start, end: start + footer.integerAt(at + 16) };
    }),
  );
  const blocks = [...dictionaries, ...batches].sort((a, b) => a.position - b.position);
  if (blocks.some((block, index) => index > 0 && block.position < blocks[index - 1].end))
    throw new Error('its batches overlap');
  if (position - (blocks.at(-1)?.end ?? position) > MOST_BEFORE_FOOTER)
    throw new Error('it holds more than its footer lists, as files that were joined end to end do');
  const schema = footer.table(1);
  if (!schema) throw new Error('it has no schema');
  return { schema, dictionaries, batches };
}

/** A file's message, without its body. */
export async function describeBlock(source: Source, block: Block, type: number): Promise<Message> {
  const message = await readMetadata(source, block.position);
  if (message?.type !== type || message.start !== block.start || message.end !== block.end)
    throw new Error('a batch is not as its footer says');
  return message;
}

export const readBlock = async (source: Source, block: Block, type: number): Promise<Message> =>
  withBody(source, await describeBlock(source, block, type));
