// One batch of rows. Each of its buffers is read and decompressed when it is first asked for.

import * as arrow from '../../../dataset/inputs/arrow-array.js';
import type { Engine } from '../../../engine/engine.js';
import type { Source } from '../../io/source.js';
import { type Codec, type Decompress, loadCodec } from '../codecs/index.js';
import type { FlatTable } from './flatbuffer.js';
import type { Message } from './messages.js';
import { bufferCount, type Field } from './schema.js';

/** A field's part of a batch. Its buffers are those from `first` up to `end`. */
export interface FieldNode {
  length: number;
  nullCount: number;
  first: number;
  end: number;
}

const CODECS: readonly Codec[] = ['LZ4_FRAME', 'ZSTD'];
/** Before this version of the format, a union had a bitmap of nulls. */
const V5 = 4;
/** Stands for the length of a buffer that did not repay compression. */
const NOT_COMPRESSED = -1;

/** What the batches of one file share. */
export class BufferReader {
  private readonly codecs = new Map<Codec, Promise<Decompress>>();

  constructor(
    readonly source: Source,
    private readonly engine: Engine,
  ) {}

  codec(id: number): Promise<Decompress> {
    const codec = CODECS[id];
    if (!codec) throw new Error(`it names the codec ${id}`);
    if (!this.codecs.has(codec)) this.codecs.set(codec, loadCodec(codec, this.engine));
    return this.codecs.get(codec) as Promise<Decompress>;
  }
}

/** Memory that each batch takes over from the one before, by the number of a buffer. */
export type Rooms = Map<number, Uint8Array>;

const COMPRESSED = -1;

export class Batch {
  readonly rows: number;
  private readonly nodes = new Map<Field, FieldNode>();
  private readonly regions: { offset: number; length: number }[];
  private readonly buffers = new Map<number, Uint8Array>();
  private readonly codec: number | undefined;

  constructor(
    private readonly reader: BufferReader,
    private readonly message: Message,
    header: FlatTable,
    readonly fields: readonly Field[],
    private readonly rooms: Rooms = new Map(),
  ) {
    this.rows = header.integer(0, 8);
    this.codec = header.table(3)?.integer(0, 1);
    this.regions = header.list(2, 16, (at) => ({ offset: header.integerAt(at), length: header.integerAt(at + 8) }));
    const sizes = header.list(1, 16, (at) => ({ length: header.integerAt(at), nullCount: header.integerAt(at + 8) }));
    const variadic = header.list(4, 8, (at) => header.integerAt(at));
    // Nodes and buffers are listed in the order of the fields, each before its children.
    let [end, views] = [0, 0];
    const visit = (field: Field): void => {
      const [{ typeId }, first] = [field.type, end];
      end += bufferCount(field.type) + +(typeId === arrow.UNION && message.version < V5);
      if (typeId === arrow.UTF8_VIEW || typeId === arrow.BINARY_VIEW) end += variadic[views++];
      this.nodes.set(field, { ...sizes[this.nodes.size], first, end });
      field.children.forEach(visit);
    };
    fields.forEach(visit);
    if (this.nodes.size !== sizes.length || end !== this.regions.length)
      throw new Error('a batch does not match its schema');
    for (const field of fields) {
      const { length } = this.node(field);
      if (length !== this.rows) throw new Error(`a column has ${length} of ${this.rows} rows`);
    }
  }

  node(field: Field): FieldNode {
    const node = this.nodes.get(field) as FieldNode;
    if (!(node.length >= 0 && node.length < 2 ** 31)) throw new Error(`a column has ${node.length} values`);
    return node;
  }

  /** It starts at a multiple of 8 bytes, as typed arrays need. */
  async buffer(index: number): Promise<Uint8Array> {
    let bytes = this.buffers.get(index);
    if (bytes) return bytes;
    bytes = await this.stored(index);
    if (this.codec !== undefined && bytes.length > 0) {
      const length = Number(new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getBigInt64(0, true));
      const decompress = await this.reader.codec(this.codec);
      if (length === NOT_COMPRESSED) bytes = bytes.slice(8);
      else {
        bytes = decompress(bytes.subarray(8), length, this.rooms.get(index));
        this.rooms.set(index, new Uint8Array(bytes.buffer));
      }
    }
    if (bytes.byteOffset % 8) bytes = bytes.slice();
    this.buffers.set(index, bytes);
    return bytes;
  }

  private async stored(index: number): Promise<Uint8Array> {
    const [{ offset, length }, { start, end, body }] = [this.regions[index], this.message];
    if (offset < 0 || length < 0 || start + offset + length > end) throw new Error('a buffer lies outside its batch');
    if (body) return body.subarray(offset, offset + length);
    if (length === 0) return new Uint8Array(0);
    const key = this.codec === undefined ? index : COMPRESSED;
    let room = this.rooms.get(key);
    if (!room || room.length < length) {
      room = new Uint8Array(length);
      this.rooms.set(key, room);
    }
    if ((await this.reader.source.read(room.subarray(0, length), start + offset)) < length)
      throw new Error('a batch ends early');
    return room.subarray(0, length);
  }
}
