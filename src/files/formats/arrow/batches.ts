// Cuts Arrow data into pieces of one record batch each, which Flechette can decode alone. Memory then holds a batch and not the file.

import { concatenate } from '../../../engine/arrays.js';
import { readBytes, type Source, seekable } from '../../io/source.js';

/** What Flechette takes: a file, or the messages of a stream. */
export type Piece = Uint8Array | Uint8Array[];

export interface Pieces {
  /** One with no rows. */
  schema: Piece;
  batches(): AsyncGenerator<Piece>;
}

async function readExactly(source: Source, position: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = await readBytes(source, position, length);
  if (bytes.length !== length) throw new Error('a message ends early');
  return bytes;
}

/** Where a field of a flatbuffer table lies, or 0 if it is absent. `slot` is 4 for the first field, then 6, 8, ... */
function fieldAt(view: DataView, slot: number, table = view.getInt32(0, true)): number {
  const slots = table - view.getInt32(table, true);
  const offset = slot < view.getUint16(slots, true) ? view.getUint16(slots + slot, true) : 0;
  return offset && table + offset;
}

const MESSAGE = { type: 6, header: 8, bodyLength: 10 };
const DICTIONARY = { type: 2, id: 4, isDelta: 8 };
const RECORD_BATCH = 3;

const longAt = (view: DataView, at: number): number => at && Number(view.getBigInt64(at, true));

interface Message {
  type: number;
  metadata: DataView;
  bytes: Uint8Array;
}

/** A message is [ 0xffffffff | metadata length | metadata | body ]. Undefined at the stream's end. */
async function readMessage(source: Source, position: number): Promise<Message | undefined> {
  if ((await readBytes(source, position, 4)).every((byte) => byte === 0)) return undefined;
  const length = new DataView((await readExactly(source, position, 8)).buffer).getInt32(4, true);
  if (length === 0) return undefined;
  const metadata = new DataView((await readExactly(source, position, 8 + length)).buffer, 8);
  const bytes = await readExactly(
    source,
    position,
    8 + length + longAt(metadata, fieldAt(metadata, MESSAGE.bodyLength)),
  );
  return { type: metadata.getUint8(fieldAt(metadata, MESSAGE.type)), metadata, bytes };
}

/** A dictionary batch extends the dictionary of its id, or replaces it. */
function keepDictionary(dictionaries: Map<number, Uint8Array[]>, { metadata, bytes }: Message): void {
  const header = fieldAt(metadata, MESSAGE.header);
  const table = header + metadata.getInt32(header, true);
  const [id, delta] = [
    longAt(metadata, fieldAt(metadata, DICTIONARY.id, table)),
    fieldAt(metadata, DICTIONARY.isDelta, table),
  ];
  dictionaries.set(id, [...((delta && metadata.getUint8(delta) && dictionaries.get(id)) || []), bytes]);
}

export async function cutStream(source: Source): Promise<Pieces> {
  const schema = (await readMessage(source, 0))?.bytes;
  if (!schema) throw new Error('it has no schema');
  async function* batches(first: Uint8Array): AsyncGenerator<Piece> {
    const dictionaries = new Map<number, Uint8Array[]>();
    let position = first.length;
    for (let message = await readMessage(source, position); message; message = await readMessage(source, position)) {
      position += message.bytes.length;
      if (message.type === DICTIONARY.type) keepDictionary(dictionaries, message);
      if (message.type === RECORD_BATCH) yield [first, ...[...dictionaries.values()].flat(), message.bytes];
    }
  }
  return { schema: [schema], batches: () => batches(schema) };
}

const MAGIC = 'ARROW1';
/** The footer's length and the magic. */
const TRAILER = 10;
const FOOTER = { dictionaries: 8, recordBatches: 10 };
const BLOCK_BYTES = 24;

/** A file is [ magic | messages | footer | trailer ], and only its footer says where messages lie. A piece is a file whose footer lists one batch. */
export async function cutFile(given: Source): Promise<Pieces> {
  const source = await seekable(given);
  const [magic, trailer] = [
    await readExactly(source, 0, 8),
    await readExactly(source, Math.max(0, source.size - TRAILER), TRAILER),
  ];
  if (new TextDecoder().decode(trailer.subarray(4)) !== MAGIC) throw new Error('its footer is missing');
  const length = new DataView(trailer.buffer).getInt32(0, true) + TRAILER;
  const footer = await readExactly(source, Math.max(0, source.size - length), length);
  const view = new DataView(footer.buffer);

  // A list is its length, then blocks of [ offset (i64) | metadata length (i32) | padding | body length (i64) ].
  const [dictionaries, records] = [FOOTER.dictionaries, FOOTER.recordBatches].map((slot) => {
    const field = fieldAt(view, slot);
    const list = field && field + view.getInt32(field, true);
    const blocks = Array.from({ length: list && view.getUint32(list, true) }, (_, index) => {
      const at = list + 4 + index * BLOCK_BYTES;
      return { start: longAt(view, at), length: view.getInt32(at + 8, true) + longAt(view, at + 16) };
    });
    return { list, blocks };
  });
  const preamble = [magic];
  for (const [index, block] of dictionaries.blocks.entries()) {
    view.setBigInt64(dictionaries.list + 4 + index * BLOCK_BYTES, BigInt(concatenate(preamble).length), true);
    preamble.push(await readExactly(source, block.start, Math.ceil(block.length / 8) * 8));
  }
  const head = concatenate(preamble);
  if (records.list) view.setUint32(records.list, 0, true);
  const schema = concatenate([head, footer]);

  async function* batches(): AsyncGenerator<Piece> {
    let buffer = new Uint8Array(0);
    for (const block of records.blocks) {
      view.setUint32(records.list, 1, true);
      view.setBigInt64(records.list + 4, BigInt(head.length), true);
      if (!(block.start + block.length <= source.size)) throw new Error('a batch lies past its end');
      const size = head.length + block.length + footer.length;
      if (buffer.length < size) buffer = new Uint8Array(size);
      buffer.set(head);
      await source.read(buffer.subarray(head.length, head.length + block.length), block.start);
      buffer.set(footer, head.length + block.length);
      yield buffer.subarray(0, size);
    }
  }
  return { schema, batches };
}
