// Arrow and Feather, files and streams, a record batch at a time.

import type { Column } from '../../../dataset/column.js';
import { ArrowDecoder, canDecode } from '../../../dataset/inputs/arrow.js';
import { RUN_ENDS } from '../../../dataset/inputs/arrow-array.js';
import { selectEngine } from '../../../engine/engine.js';
import { show } from '../../../errors/show.js';
import type { EngineChoice } from '../../../options/types.js';
import { damaged, fileError, type Source, seekable } from '../../io/source.js';
import type { Chunk, Covered, Span, Table, Wanted } from '../../table.js';
import { rowLocator } from '../../table.js';
import { isKnown } from './arrays.js';
import { Batch, BufferReader, type Rooms } from './batch.js';
import {
  DICTIONARY_BATCH,
  describeBlock,
  type Footer,
  type Message,
  messagesOfStream,
  RECORD_BATCH,
  readBlock,
  readFooter,
  SCHEMA,
} from './messages.js';
import { columnsOf, type Field, permutedAxes, readSchema, type Schema, startOfPath } from './schema.js';
import { type Dictionaries, select } from './select.js';

/** A thread takes batches until it has about this many bytes. */
const SPAN_BYTES = 2 ** 23;
/** Past this, a column's distinct values are forgotten between batches, so that memory stays flat. */
const MOST_DISTINCT_BYTES = 2 ** 24;

export async function openArrow(given: Source, isFile: boolean, engine?: EngineChoice): Promise<Table> {
  try {
    if (isFile) {
      const source = await seekable(given);
      return new ArrowFile(new BufferReader(source, selectEngine(engine)), await readFooter(source));
    }
    const { value: first } = await messagesOfStream(given, 0).next();
    if (first?.type !== SCHEMA) throw new Error('it has no schema');
    return new ArrowStream(new BufferReader(given, selectEngine(engine)), first);
  } catch (error) {
    throw damaged(given, 'Arrow', error);
  }
}

function findDictionary(fields: readonly Field[], id: number): Field | undefined {
  for (const { dictionary, children } of fields) {
    const found =
      dictionary?.id === id ? dictionary.values : findDictionary(dictionary ? [dictionary.values] : children, id);
    if (found) return found;
  }
  return undefined;
}

function isPlain({ type, children, dictionary }: Field): boolean {
  if (dictionary) return isPlain(dictionary.values);
  return type.typeId === RUN_ENDS ? children.every(isPlain) : children.length === 0 && isKnown(type);
}

abstract class ArrowTable implements Table {
  readonly format = 'arrow';
  readonly isNested = true;
  readonly name: string;
  readonly columns: string[];
  readonly compounds: string[];
  readonly metadata: Map<string, string>;
  protected readonly fields: Field[];
  protected readonly dictionaries: Dictionaries = new Map();
  private readonly decoders = new Map<string, ArrowDecoder>();
  private readonly rooms: Rooms = new Map();

  constructor(
    protected readonly reader: BufferReader,
    { fields, metadata, isBigEndian }: Schema,
  ) {
    this.name = reader.source.name;
    if (isBigEndian) throw fileError(this, 'this Arrow file is big-endian.', 'Read and write it again with PyArrow.');
    this.fields = fields;
    this.metadata = metadata;
    const columns = columnsOf(fields);
    this.columns = columns.map(({ name }) => name);
    this.compounds = columns.flatMap((field) => (isPlain(field) ? [] : field.name));
  }

  /** The record batches of a span, each after its dictionaries have been kept. */
  protected abstract batches(span?: Span): AsyncGenerator<Message>;

  protected abstract rowsBefore(span?: Span): Promise<number>;

  async *read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered | undefined> {
    try {
      let firstRow = await this.rowsBefore(span);
      for await (const message of this.batches(span)) {
        const batch = new Batch(this.reader, message, message.header, this.fields, this.rooms);
        if (batch.rows === 0) continue;
        const columns: Column[] = [];
        for (const one of wanted) columns.push(await this.readColumn(batch, one));
        yield { rows: batch.rows, columns, locate: rowLocator(this.name, firstRow) };
        firstRow += batch.rows;
      }
    } catch (error) {
      throw damaged(this, 'Arrow', error);
    }
    return span && { start: span.start, end: span.end, lines: 0 };
  }

  /** A dictionary batch extends the dictionary of its id, or replaces it. */
  protected keepDictionary(message: Message): void {
    const { header } = message;
    const [id, data, isDelta] = [header.integer(0, 8), header.table(1), header.integer(2, 1)];
    const field = findDictionary(this.fields, id);
    if (!isDelta) this.dictionaries.set(id, { batches: [], selected: new Map() });
    const dictionary = this.dictionaries.get(id);
    if (!field || !data || !dictionary) throw new Error('a dictionary belongs to no column');
    dictionary.batches.push(new Batch(this.reader, message, data, [field]));
  }

  private async readColumn(batch: Batch, { column, use }: Wanted): Promise<Column> {
    const start = startOfPath(this.fields, column);
    if (!start) throw fileError(this, `there is no column ${show(column)}.`);
    if (start[0].type.isPermuted) throw permutedAxes(this, column);
    const array = await select(batch, ...start, this.dictionaries);
    if (!canDecode(array)) {
      throw fileError(
        this,
        `column ${show(column)} holds neither numbers, text, booleans or times, nor lists of them.`,
        'Name a part of it by a path such as out[0].label, or cast it to one of those types.',
      );
    }
    const key = `${use} ${column}`;
    const decoder = this.decoders.get(key) ?? new ArrowDecoder(use === 'number' ? use : 'label');
    this.decoders.set(key, decoder);
    if (use === 'id' || (decoder.distinct?.byteLength ?? 0) > MOST_DISTINCT_BYTES) decoder.distinct = undefined;
    return decoder.decode(array);
  }
}

class ArrowStream extends ArrowTable {
  private readonly start: number;

  constructor(reader: BufferReader, schema: Message) {
    super(reader, readSchema(schema.header));
    this.start = schema.end;
  }

  protected async rowsBefore(): Promise<number> {
    return 0;
  }

  protected async *batches(): AsyncGenerator<Message> {
    this.dictionaries.clear();
    for await (const message of messagesOfStream(this.reader.source, this.start)) {
      if (message.type === RECORD_BATCH) yield message;
      else if (message.type === DICTIONARY_BATCH) this.keepDictionary(message);
      else if (message.type === SCHEMA) this.beginAgain(readSchema(message.header));
      else throw new Error('a message is of no known kind');
    }
  }

  /** Streams that were joined end to end are one table if they have the same columns. */
  private beginAgain({ fields }: Schema): void {
    if (JSON.stringify(fields) !== JSON.stringify(this.fields))
      throw fileError(
        this,
        'another Arrow stream follows the first, with other columns or types.',
        'Give each stream as a file of its own.',
      );
    this.dictionaries.clear();
  }
}

class ArrowFile extends ArrowTable {
  /** The rows before each batch, as far as they have been needed. */
  private readonly firstRows = [0];

  constructor(
    reader: BufferReader,
    private readonly footer: Footer,
  ) {
    super(reader, readSchema(footer.schema));
  }

  spans(): Span[] {
    const { batches } = this.footer;
    const spans: Span[] = [{ start: 0, end: 0, firstLine: 1 }];
    for (const [index, { start }] of batches.entries()) {
      if (start - batches[spans[spans.length - 1].start].start >= SPAN_BYTES)
        spans.push({ start: index, end: index, firstLine: 1 });
      spans[spans.length - 1].end++;
    }
    return spans;
  }

  protected async rowsBefore({ start } = { start: 0 }): Promise<number> {
    const { firstRows, footer, reader } = this;
    for (let index = firstRows.length - 1; index < start; index++) {
      const { header } = await describeBlock(reader.source, footer.batches[index], RECORD_BATCH);
      firstRows.push(firstRows[index] + header.integer(0, 8));
    }
    return firstRows[start];
  }

  protected async *batches(span?: Span): AsyncGenerator<Message> {
    const { footer, reader } = this;
    if (this.dictionaries.size === 0)
      for (const block of footer.dictionaries)
        this.keepDictionary(await readBlock(reader.source, block, DICTIONARY_BATCH));
    for (const block of footer.batches.slice(span?.start, span?.end))
      yield await readBlock(reader.source, block, RECORD_BATCH);
  }
}
