import crc32 from 'crc-32';
import {
  type AsyncBuffer,
  type ColumnMetaData,
  type Compressors,
  type DecodedArray,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { parquetHeader, readPage } from 'hyparquet/src/column.js';
import { convert, DEFAULT_PARSERS } from 'hyparquet/src/convert.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { isFlatColumn } from 'hyparquet/src/schema.js';
import { snappyUncompressor } from 'hysnappy';
import type { Column } from '../../../dataset/column.js';
import { flatColumn } from '../../../dataset/column.js';
import { readColumn } from '../../../dataset/inputs/read.js';
import { joinColumns } from '../../../dataset/join-columns.js';
import { take } from '../../../dataset/take.js';
import { isNumericArray } from '../../../engine/arrays.js';
import { unpackCodes } from '../../../engine/decode.js';
import type { Engine } from '../../../engine/engine.js';
import { defaultEngine, selectEngine } from '../../../engine/engine.js';
import type { EngineChoice } from '../../../options/types.js';
import { damaged, readBytes, type Source, seekable } from '../../io/source.js';
import { locatePath } from '../../schema/paths.js';
import type { Chunk, Covered, Span, Table, Wanted } from '../../table.js';
import { rowLocator } from '../../table.js';

type Decoder = Parameters<typeof readPage>[2];
type PageHeader = ReturnType<typeof parquetHeader>;

/** A thread takes row groups until it has about this many rows. */
const SPAN_ROWS = 2 ** 19;

let snappy: Compressors | undefined;

/** The bundle of every codec is slow to load, so the two usual ones come alone. Without WebAssembly, hyparquet has Snappy. */
async function compressorsFor(
  chunks: readonly ColumnMetaData[],
  mayCompile: boolean,
): Promise<Compressors | undefined> {
  const areAll = (...codecs: string[]): boolean => chunks.every(({ codec }) => codecs.includes(codec));
  if (areAll('ZSTD')) return { ZSTD: await (await import('../zstd.js')).loadZstd(mayCompile) };
  if (!areAll('UNCOMPRESSED', 'SNAPPY')) return (await import('hyparquet-compressors')).compressors;
  if (!mayCompile) return undefined;
  snappy ??= { SNAPPY: snappyUncompressor() };
  return snappy;
}

export async function openParquet(given: Source, engine: EngineChoice = defaultEngine()): Promise<Table> {
  const source = await seekable(given);
  const file: AsyncBuffer = {
    byteLength: source.size,
    slice: async (start, end = source.size) => (await readBytes(source, start, end - start)).buffer,
  };
  try {
    const metadata = await parquetMetadataAsync(file);
    return new ParquetTable(source, file, metadata, engine);
  } catch (error) {
    throw damaged(source, 'Parquet', error);
  }
}

/** A struct stands for its fields. */
function pathsOf({ children }: SchemaTree, prefix = ''): string[] {
  return children.flatMap((child) => {
    const { name, converted_type, logical_type, repetition_type } = child.element;
    const isStruct = child.children.length > 0 && !converted_type && !logical_type && repetition_type !== 'REPEATED';
    return isStruct ? pathsOf(child, `${prefix}${name}.`) : [prefix + name];
  });
}

class ParquetTable implements Table {
  readonly format = 'parquet';
  readonly isNested = true;
  readonly name: string;
  readonly columns: string[];
  private readonly schema: SchemaTree;
  /** The rows before each row group, and after the last. */
  private readonly firstRows = [0];

  constructor(
    private readonly source: Source,
    private readonly file: AsyncBuffer,
    private readonly footer: FileMetaData,
    private readonly engine: EngineChoice,
  ) {
    this.name = source.name;
    this.schema = parquetSchema(footer);
    this.columns = pathsOf(this.schema);
    for (const [group, { num_rows }] of footer.row_groups.entries())
      this.firstRows.push(this.firstRows[group] + Number(num_rows));
  }

  spans(): Span[] {
    const spans: Span[] = [{ start: 0, end: 0, firstLine: 1 }];
    for (let group = 0; group < this.footer.row_groups.length; group++) {
      if (this.firstRows[group] - this.firstRows[spans[spans.length - 1].start] >= SPAN_ROWS)
        spans.push({ start: group, end: group, firstLine: 1 });
      spans[spans.length - 1].end++;
    }
    return spans;
  }

  async *read(
    wanted: readonly Wanted[],
    { start, end }: Span = { start: 0, end: this.footer.row_groups.length },
  ): AsyncGenerator<Chunk, Covered> {
    const topLevel = this.schema.children.map(({ element }) => element.name);
    for (let group = start; group < end; group++) {
      const rows = this.firstRows[group + 1] - this.firstRows[group];
      if (rows === 0) continue;
      const read = new Map<string, Column | unknown[]>();
      const columns: Column[] = [];
      for (const { column, use } of wanted) {
        const { top, pick } = locatePath(column, topLevel);
        const cells =
          read.get(top) ?? (await this.readColumn(group, this.schema.children[topLevel.indexOf(top)], use !== 'label'));
        const own = Array.isArray(cells) ? pick(cells) : cells;
        if (own.rows !== rows) throw damaged(this.source, 'Parquet', `a column has ${own.rows} of ${rows} rows`);
        read.set(top, cells);
        columns.push(own);
      }
      yield { rows, columns, locate: rowLocator(this.name, this.firstRows[group]) };
    }
    return { start, end, lines: 0 };
  }

  private async readColumn(group: number, column: SchemaTree, asValues: boolean): Promise<Column | unknown[]> {
    const { file, footer: metadata, schema } = this;
    const { name } = column.element;
    try {
      const chunks = metadata.row_groups[group].columns.flatMap(({ meta_data }) =>
        meta_data?.path_in_schema[0] === name ? [meta_data] : [],
      );
      const compressors = await compressorsFor(chunks, this.engine === 'wasm');
      if (!isFlatColumn([schema, column])) {
        const rows = await parquetReadObjects({
          file,
          metadata,
          compressors,
          columns: [name],
          rowStart: this.firstRows[group],
          rowEnd: this.firstRows[group + 1],
        });
        return rows.map((row) => row[name]);
      }
      const [chunk] = chunks;
      const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
      const bytes = await readBytes(this.source, start, Number(chunk.total_compressed_size));
      const decoder: Decoder = {
        ...chunk,
        pathInSchema: [name],
        element: column.element,
        schemaPath: [schema, column],
        parsers: DEFAULT_PARSERS,
        compressors,
      };
      return readPages(selectEngine(this.engine), bytes, decoder, chunk, asValues);
    } catch (error) {
      throw damaged(this.source, 'Parquet', error);
    }
  }
}

/** Walks a flat column's pages, so that dictionary codes can be kept as codes. */
function readPages(
  engine: Engine,
  bytes: Uint8Array,
  decoder: Decoder,
  chunk: ColumnMetaData,
  asValues: boolean,
): Column {
  const reader = { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
  const hasNoNulls = decoder.element.repetition_type === 'REQUIRED' || chunk.statistics?.null_count === 0n;
  const pages: Column[] = [];
  let dictionary: DecodedArray | undefined;
  let categories: unknown[] | undefined;
  for (let rows = 0; rows < Number(chunk.num_values); ) {
    const header = parquetHeader(reader);
    const stored = bytes.subarray(reader.offset, reader.offset + header.compressed_page_size);
    if (header.crc !== undefined && header.crc !== crc32.buf(stored)) throw new Error('a page fails its checksum');
    if (header.type === 'DICTIONARY_PAGE') {
      dictionary = convert(readPage(reader, header, decoder, undefined, 0).data ?? [], decoder);
      continue;
    }
    if (
      dictionary &&
      dictionary.length < 2 ** 23 &&
      hasNoNulls &&
      header.data_page_header?.encoding.endsWith('_DICTIONARY')
    ) {
      const codes = readCodes(engine, stored, header, decoder, dictionary.length, !asValues);
      reader.offset += stored.length;
      if (asValues && isNumericArray(dictionary)) {
        pages.push(flatColumn(take(dictionary, new Uint32Array(codes.buffer))));
      } else {
        categories ??= Array.from(dictionary);
        pages.push(flatColumn(codes, categories));
      }
    } else {
      pages.push(readColumn(readPage(reader, header, decoder, dictionary, 0).data ?? [], '', 'label'));
    }
    rows += pages[pages.length - 1].rows;
  }
  return joinColumns(pages);
}

/** With no nulls, a page's definition levels say nothing and are stepped over. */
function readCodes(
  engine: Engine,
  stored: Uint8Array,
  header: PageHeader,
  { codec, compressors, element }: Decoder,
  size: number,
  asBytes: boolean,
): Uint8Array | Int32Array {
  const page = decompressPage(stored, header.uncompressed_page_size, codec, compressors);
  const levels =
    element.repetition_type === 'REQUIRED'
      ? 0
      : 4 + new DataView(page.buffer, page.byteOffset, page.length).getUint32(0, true);
  const bits = page[levels];
  const codes = new (asBytes && bits <= 8 ? Uint8Array : Int32Array)(header.data_page_header?.num_values ?? 0);
  const greatest = bits === 0 ? 0 : bits <= 24 ? unpackCodes(engine, page.subarray(levels + 1), bits, codes) : -1;
  if (greatest < 0) throw new Error('a page ends early');
  if (greatest >= size) throw new Error('a code lies outside its dictionary');
  return codes;
}
