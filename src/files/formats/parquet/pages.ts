// The pages of a column chunk: read a few at a time, checked, and decompressed.

import crc32 from 'crc-32';
import type { ColumnMetaData } from 'hyparquet';
import { type DecodingMemory, Region } from '../../../engine/decode.js';
import { selectEngine } from '../../../engine/engine.js';
import { fileError, type Source } from '../../io/source.js';
import { type Decompress, isCodec, loadCodec } from '../codecs/index.js';
import { ThriftWalker } from './thrift.js';

/** Bytes in the decoding memory, from one address up to another. */
export interface Extent {
  start: number;
  end: number;
}

export interface Page extends Extent {
  isDictionary: boolean;
  /** Its bytes were not read. */
  isSkipped: boolean;
  /** Its entries, nulls among them. */
  count: number;
  encoding: number;
  repetitions?: Extent;
  definitions?: Extent;
}

/** In the order of their numbers in a page's header. */
export const Encoding = {
  plain: 0,
  plainDictionary: 2,
  runs: 3,
  deltas: 5,
  deltaLengths: 6,
  deltaPrefixes: 7,
  dictionary: 8,
  streams: 9,
} as const;

const [DATA, INDEX, DICTIONARY, DATA_V2] = [0, 1, 2, 3];

/** Thrift's ids of the fields of PageHeader. Each type of page has a struct there, which starts with its count. */
const [TYPE, SIZE, STORED_SIZE, CHECKSUM] = [1, 2, 3, 4];
const [OF_DATA, OF_DICTIONARY, OF_DATA_V2] = [5, 7, 8];
const COUNT = 1;
const V1 = { encoding: 2, definitionEncoding: 3, repetitionEncoding: 4 };
const V2 = { encoding: 4, definitionBytes: 5, repetitionBytes: 6, isCompressed: 7 };

/** Small pages are read many at a time, and a large one with just the next header. */
const [WINDOW, LARGE_PAGE, HEADER] = [2 ** 18, 2 ** 15, 2 ** 10];

export const endsEarly = (): Error => new Error('a page ends early');

/** The bytes that follow their own length, which takes 4. */
export function lengthPrefixed({ view }: DecodingMemory, { start, end }: Extent): Extent {
  const stop = start + 4 + view.getUint32(start, true);
  if (stop > end) throw endsEarly();
  return { start: start + 4, end: stop };
}

const header = /* @__PURE__ */ new ThriftWalker();

export class PageReader {
  private readonly window: Region;
  private readonly decompressed: Region;
  /** Positions in the file: what the window holds, the next page, and the end of the chunk. */
  private held: Extent = { start: 0, end: 0 };
  private position = 0;
  private end = 0;
  private chunk!: ColumnMetaData;
  private decompress: Decompress | undefined;

  constructor(
    private readonly source: Source & { size: number },
    private readonly memory: DecodingMemory,
    private readonly has: { repetition: number; definition: number },
  ) {
    this.window = new Region(memory);
    this.decompressed = new Region(memory);
  }

  async open(chunk: ColumnMetaData): Promise<void> {
    const { codec, dictionary_page_offset: dictionary, data_page_offset: data } = chunk;
    if (codec === 'LZO')
      throw fileError(
        this.source,
        'it is compressed with LZO, which is not read.',
        'Write it with Snappy or Zstandard.',
      );
    if (codec !== 'UNCOMPRESSED' && codec !== 'SNAPPY' && codec !== this.chunk?.codec) {
      if (!isCodec(codec)) throw new Error('a column has no known codec');
      this.decompress = await loadCodec(codec, selectEngine(this.memory.engine));
    }
    this.chunk = chunk;
    this.position = Number(dictionary && dictionary < data ? dictionary : data);
    this.end = this.position + Number(chunk.total_compressed_size);
    if (!(this.position >= 4 && this.end <= this.source.size)) throw new Error('a column lies outside the file');
    this.held = { start: this.position, end: this.position };
  }

  /** The page's bytes last until the next is asked for. A data page with at most `unwanted` entries is skipped. */
  async next(unwanted = -1): Promise<Page> {
    for (let ahead = unwanted < 0 ? WINDOW : HEADER; ; ) {
      if (this.position >= this.end) throw new Error('a column has fewer values than the footer says');
      const start = this.window.address + this.position - this.held.start;
      const length = this.held.end - this.position;
      const body = header.walk(this.memory.bytes, start, start + length);
      const stored = header.field(STORED_SIZE);
      const needed = body < 0 ? length + 1 : body - start + stored;
      if (!(needed <= this.end - this.position) || (body >= 0 && stored < 0)) throw endsEarly();
      const count = body < 0 ? Number.NaN : header.field(COUNT, header.field(TYPE) === DATA ? OF_DATA : OF_DATA_V2);
      if (count >= 0 && count <= unwanted) {
        this.position += needed;
        if (needed > length) this.held = { start: this.position, end: this.position };
        return { isDictionary: false, isSkipped: true, count, encoding: Encoding.plain, start: 0, end: 0 };
      }
      if (needed > length) {
        ahead = body < 0 ? Math.max(ahead, 4 * length) : stored < LARGE_PAGE ? WINDOW : needed + HEADER;
        await this.load(Math.max(ahead, needed));
        continue;
      }
      this.position += needed;
      if (header.field(TYPE) !== INDEX) return this.pageAt(body, body + stored);
    }
  }

  private async load(wanted: number): Promise<void> {
    const length = Math.min(wanted, this.end - this.position);
    const start = this.window.reserve(length);
    if ((await this.source.read(this.memory.bytes.subarray(start, start + length), this.position)) < length)
      throw endsEarly();
    this.held = { start: this.position, end: this.position + length };
  }

  private pageAt(start: number, end: number): Page {
    const [type, size, checksum] = [header.field(TYPE), header.field(SIZE), header.field(CHECKSUM)];
    if (!Number.isNaN(checksum) && checksum !== crc32.buf(this.memory.bytes.subarray(start, end)))
      throw new Error('a page fails its checksum');
    const own = type === DATA ? OF_DATA : type === DICTIONARY ? OF_DICTIONARY : OF_DATA_V2;
    const count = header.field(COUNT, own);
    if (!(count >= 0 && type >= DATA && type <= DATA_V2 && size >= 0 && size <= this.chunk.total_uncompressed_size))
      throw new Error("a page's header is unsound");
    const encoding = header.field(type === DATA_V2 ? V2.encoding : V1.encoding, own);
    const page: Page = {
      isDictionary: type === DICTIONARY,
      isSkipped: false,
      count,
      encoding,
      start,
      end,
      repetitions: undefined,
      definitions: undefined,
    };
    if (type === DATA_V2) {
      page.repetitions = levelsOfV2(page, header.field(V2.repetitionBytes, own));
      page.definitions = levelsOfV2(page, header.field(V2.definitionBytes, own));
      if (header.field(V2.isCompressed, own) !== 0) this.inflate(page, size - (page.start - start));
      return page;
    }
    this.inflate(page, size);
    if (type === DATA && this.has.repetition) page.repetitions = this.levelsOfV1(page, V1.repetitionEncoding);
    if (type === DATA && this.has.definition) page.definitions = this.levelsOfV1(page, V1.definitionEncoding);
    return page;
  }

  private levelsOfV1(page: Page, field: number): Extent {
    if (header.field(field, OF_DATA) !== Encoding.runs) throw new Error("a page's levels are not run-length encoded");
    const levels = lengthPrefixed(this.memory, page);
    page.start = levels.end;
    return levels;
  }

  /** Moves what is left of the page to its decompressed bytes. */
  private inflate(page: Page, size: number): void {
    const { start, end } = page;
    const { codec } = this.chunk;
    if (size < 0 || (codec === 'UNCOMPRESSED' && size !== end - start)) throw new Error('a page has the wrong size');
    if (codec === 'UNCOMPRESSED') return;
    page.start = this.decompressed.reserve(size);
    page.end = page.start + size;
    if (size === 0) return;
    const { bytes, decoders } = this.memory;
    if (codec !== 'SNAPPY') this.decompress?.(bytes.subarray(start, end), size, bytes.subarray(page.start, page.end));
    else if (!decoders.decodeSnappy(start, end, size, page.start)) throw new Error('a page is not sound Snappy data');
  }
}

/** They come first, and are never compressed. */
function levelsOfV2(page: Page, length: number): Extent {
  const { start } = page;
  if (!(length >= 0 && length <= page.end - start)) throw endsEarly();
  page.start += length;
  return { start, end: page.start };
}
