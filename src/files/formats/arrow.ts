// Arrow and Feather, files and streams. Messages are cut apart here and decoded by Flechette one record batch at a time.

import { type Column, CompressionType, type Field, setCompressionCodec, Type, tableFromIPC } from '@uwdata/flechette';
import { decompress as decompressZstd } from 'fzstd';
import lz4 from 'lz4js';
import { readValues } from '../../columns/inputs.js';
import { printable } from '../../errors.js';
import { locate } from '../cells.js';
import { damaged, readBytes, type Source } from '../source.js';
import { type Cells, type Chunk, rowPlace, type Table, type Wanted } from '../table.js';

const MAGIC = 'ARROW1';
const [DICTIONARY_BATCH, RECORD_BATCH] = [2, 3];
const OPTIONS = { useBigInt: true, useDate: true };

interface Message {
  type: number;
  bytes: Uint8Array;
}

/** A message is [ 0xffffffff | metadata length | metadata, a flatbuffer with the type and the body's length | body ]. */
async function readMessage(source: Source, position: number): Promise<Message | undefined> {
  const viewOf = async (length: number): Promise<DataView> => {
    const bytes = await readBytes(source, position, length);
    if (bytes.length < length) throw new Error('a message ends early');
    return new DataView(bytes.buffer);
  };
  const prefix = await readBytes(source, position, 8);
  if (prefix.length === 0 || (prefix.length >= 4 && prefix.subarray(0, 4).every((byte) => byte === 0)))
    return undefined;
  const lengths = await viewOf(8);
  const start = lengths.getInt32(0, true) === -1 ? 8 : 4;
  const metadataLength = lengths.getInt32(start - 4, true);
  if (metadataLength === 0) return undefined;
  const view = await viewOf(start + metadataLength);
  const table = start + view.getInt32(start, true);
  const fields = table - view.getInt32(table, true);
  const offsetOf = (field: number): number =>
    field < view.getUint16(fields, true) ? view.getUint16(fields + field, true) : 0;
  const bodyLength = offsetOf(10) && Number(view.getBigInt64(table + offsetOf(10), true));
  return {
    type: view.getUint8(table + offsetOf(6)),
    bytes: new Uint8Array((await viewOf(start + metadataLength + bodyLength)).buffer),
  };
}

function registerCodecs(): void {
  const encode = (): never => {
    throw new Error('acierto does not write Arrow.');
  };
  setCompressionCodec(CompressionType.LZ4_FRAME, {
    encode,
    decode: (bytes: Uint8Array, length?: number) => lz4.decompress(bytes, length),
  });
  setCompressionCodec(CompressionType.ZSTD, { encode, decode: (bytes: Uint8Array) => decompressZstd(bytes) });
}

/** A struct stands for its fields. */
const pathsOf = (fields: readonly Field[], prefix = ''): string[] =>
  fields.flatMap(({ name, type }) =>
    type.typeId === Type.Struct ? pathsOf(type.children, `${prefix}${name}.`) : [prefix + name],
  );

export async function openArrow(source: Source, isFile: boolean): Promise<Table> {
  registerCodecs();
  const guarded = <T>(work: () => Promise<T>): Promise<T> =>
    work().catch((error) => Promise.reject(damaged(source, 'Arrow', error)));
  const start = isFile ? 8 : 0;
  const { schema, fields } = await guarded(async () => {
    if (
      isFile &&
      source.size &&
      new TextDecoder().decode(await readBytes(source, source.size - MAGIC.length, MAGIC.length)) !== MAGIC
    )
      throw new Error('its footer is missing');
    const { bytes } = (await readMessage(source, start)) as Message;
    return { schema: bytes, fields: tableFromIPC([bytes], OPTIONS).schema.fields };
  });
  const topLevel = fields.map(({ name }) => name);

  async function* read(wanted: readonly Wanted[]): AsyncGenerator<Chunk, undefined> {
    const located = wanted.map(({ column }) => locate(column, topLevel));
    const dictionaries: Uint8Array[] = [];
    let [position, firstRow] = [start + schema.length, 0];
    const nextChunk = async (): Promise<Chunk | undefined> => {
      for (let message = await readMessage(source, position); message; message = await readMessage(source, position)) {
        position += message.bytes.length;
        if (message.type === DICTIONARY_BATCH) dictionaries.push(message.bytes);
        if (message.type !== RECORD_BATCH) continue;
        const table = tableFromIPC([schema, ...dictionaries, message.bytes], OPTIONS);
        const columns = located.map(({ top, pick }) => pick(cellsOf(table.getChild(top))));
        return { rows: table.numRows, columns, placeOf: rowPlace(printable(source.name), firstRow) };
      }
      return undefined;
    };
    for (let chunk = await guarded(nextChunk); chunk; chunk = await guarded(nextChunk)) {
      firstRow += chunk.rows;
      if (chunk.rows > 0) yield chunk;
    }
  }
  return { name: source.name, format: 'arrow', columns: pathsOf(fields), isNested: true, read };
}

function cellsOf(column: Column<unknown>): Cells {
  const { type, nullCount, length, data } = column;
  const [batch] = data;
  if (type.typeId === Type.Bool && nullCount === 0) {
    const bits = batch.values as Uint8Array;
    const codes = new Uint8Array(length);
    for (let row = 0; row < length; row++) codes[row] = (bits[row >> 3] >> (row & 7)) & 1;
    return { data: codes, categories: [false, true] };
  }
  // Lists keep their rows as typed arrays, where reading the column as a vector would make plain ones.
  const isList = type.typeId === Type.List || type.typeId === Type.LargeList || type.typeId === Type.FixedSizeList;
  return isList || type.typeId === Type.Struct ? { data: Array.from(column) } : readValues(column, 'column');
}
