// A Parquet file as a table. Only the wanted leaves are read, a few pages at a time.

import type { FileMetaData, RowGroup } from 'hyparquet';
import type { Column } from '../../../dataset/column.js';
import { lookUpRows } from '../../../dataset/column-rows.js';
import { columnOfArray } from '../../../dataset/inputs/arrays.js';
import { DecodingMemory } from '../../../engine/decode.js';
import { defaultEngine } from '../../../engine/engine.js';
import type { EngineChoice } from '../../../options/types.js';
import { damaged, type Source, seekable } from '../../io/source.js';
import { follow, keysOfPath } from '../../schema/paths.js';
import type { Chunk, Chunks, Covered, Span, Table, Wanted } from '../../table.js';
import { CHUNK_CELLS, rowLocator } from '../../table.js';
import { parseJson } from '../json/values.js';
import { ColumnAssembler, matchKeys } from './assemble.js';
import { mayMatchIn } from './bounds.js';
import { isOrdered, metadataOf, readFooter } from './footer.js';
import { kindOf } from './kinds.js';
import { type Entries, LeafReader } from './leaf.js';
import { compoundsIn, holdsJson, type Leaf, namesIn, routeTo, type Struct, shapeOfFile, takesAll } from './schema.js';

/** A span takes row groups until it has this many rows, or this many bytes before compression. */
const [SPAN_ROWS, SPAN_BYTES] = [2 ** 19, 2 ** 24];

/** The memory of the table that closed last, so that a folder of files shares one. */
let spare: WeakRef<DecodingMemory> | undefined;

function borrowMemory(engine: EngineChoice): DecodingMemory {
  const memory = spare?.deref();
  spare = undefined;
  memory?.clear();
  return memory?.engine === engine ? memory : new DecodingMemory(engine);
}

export async function openParquet(given: Source, engine: EngineChoice = defaultEngine()): Promise<Table> {
  const source = await seekable(given);
  try {
    return new ParquetTable(source, await readFooter(source), engine);
  } catch (error) {
    throw damaged(source, 'Parquet', error);
  }
}

/** The readers for some wanted columns. Kept from one span to the next, they keep their dictionaries and buffers. */
interface Reading {
  /** Which columns, and for what use. */
  key: string;
  memory: DecodingMemory;
  leaves: LeafReader[];
  columns: ((taken: Map<LeafReader, Entries>) => Column)[];
}

class ParquetTable implements Table {
  readonly format = 'parquet';
  readonly isNested = true;
  readonly name: string;
  readonly columns: string[];
  readonly compounds: string[];
  readonly metadata: Map<string, string>;
  private readonly shape: Struct;
  private readonly groups: RowGroup[];
  /** The rows before each row group, and after the last. */
  private readonly firstRows = [0];
  private idle: Reading | undefined;

  constructor(
    private readonly source: Source & { size: number },
    footer: FileMetaData,
    private readonly engine: EngineChoice,
  ) {
    this.name = source.name;
    this.shape = shapeOfFile(footer);
    this.columns = namesIn(this.shape);
    this.compounds = compoundsIn(this.shape);
    this.metadata = metadataOf(footer);
    this.groups = footer.row_groups.filter(({ num_rows }) => num_rows > 0);
    for (const [group, { num_rows }] of this.groups.entries())
      this.firstRows.push(this.firstRows[group] + Number(num_rows));
  }

  spans(): Span[] {
    const spans: Span[] = [{ start: 0, end: 0, firstLine: 1 }];
    let [span, bytes] = [spans[0], 0];
    for (const [group, { total_byte_size }] of this.groups.entries()) {
      if (this.firstRows[group] - this.firstRows[span.start] >= SPAN_ROWS || bytes >= SPAN_BYTES) {
        [span, bytes] = [{ start: group, end: group, firstLine: 1 }, 0];
        spans.push(span);
      }
      span.end++;
      bytes += Number(total_byte_size);
    }
    return spans;
  }

  async *read(
    wanted: readonly Wanted[],
    { start, end }: Span = { start: 0, end: this.groups.length },
  ): AsyncGenerator<Chunk, Covered> {
    let reading: Reading | undefined;
    try {
      reading = this.readingFor(wanted);
      const routes = wanted.map(({ column }) => routeTo(this.shape, column, this.name));
      const mayMatch = (group: number): boolean =>
        wanted.every((one, at) => mayMatchIn(this.groups[group], routes[at], one));
      for (let first = start, stop = start; first < end; first = stop) {
        if (!mayMatch(first)) {
          stop++;
          continue;
        }
        // Small row groups share a chunk, and a large one is cut evenly.
        let cells = 0;
        while (stop < end && cells < CHUNK_CELLS / 2 && mayMatch(stop))
          cells += cellsIn(this.groups[stop++], reading.leaves);
        for (const leaf of reading.leaves) leaf.start(this.groups.slice(first, stop));
        const [firstRow, endRow] = [this.firstRows[first], this.firstRows[stop]];
        const step = Math.ceil((endRow - firstRow) / Math.max(1, Math.round(cells / CHUNK_CELLS)));
        for (let row = firstRow; row < endRow; row += step) {
          yield await this.take(reading, row, Math.min(step, endRow - row));
        }
      }
      this.idle = reading;
      return { start, end, lines: 0 };
    } catch (error) {
      if (reading) spare = new WeakRef(reading.memory);
      throw damaged(this.source, 'Parquet', error);
    }
  }

  only(rows: readonly number[]): Table {
    return Object.create(this, { read: { value: (wanted: readonly Wanted[]) => this.readRows(wanted, rows) } });
  }

  /** A chunk for each row. */
  private async *readRows(wanted: readonly Wanted[], rows: readonly number[]): Chunks {
    try {
      const reading = this.readingFor(wanted);
      let [group, next] = [-1, 0];
      for (const row of rows.filter((row) => row < this.firstRows[this.groups.length])) {
        if (row >= this.firstRows[group + 1]) {
          while (row >= this.firstRows[group + 1]) next = this.firstRows[++group];
          for (const leaf of reading.leaves) leaf.restart(this.groups[group]);
        }
        for (const leaf of reading.leaves) await leaf.skip(row - next);
        yield await this.take(reading, row, 1);
        next = row + 1;
      }
      // Its leaves stand in the middle of a row group, so only its memory serves again.
      spare = new WeakRef(reading.memory);
      return undefined;
    } catch (error) {
      throw damaged(this.source, 'Parquet', error);
    }
  }

  private async take({ leaves, columns }: Reading, firstRow: number, rows: number): Promise<Chunk> {
    const taken = new Map<LeafReader, Entries>();
    for (const leaf of leaves) taken.set(leaf, await leaf.take(rows));
    return { rows, columns: columns.map((assemble) => assemble(taken)), locate: rowLocator(this.name, firstRow) };
  }

  close(): void {
    if (this.idle) spare = new WeakRef(this.idle.memory);
    this.idle = undefined;
  }

  private readingFor(wanted: readonly Wanted[]): Reading {
    const key = JSON.stringify(wanted);
    if (this.idle?.key !== key) this.close();
    const reading = this.idle ?? this.startReading(wanted, key);
    this.idle = undefined;
    return reading;
  }

  private startReading(wanted: readonly Wanted[], key: string): Reading {
    const routes = wanted.map(({ column }) => routeTo(this.shape, column, this.name));
    const memory = borrowMemory(this.engine);
    const leaves = new Map<string, LeafReader>();
    const readerOf = (leaf: Leaf, use: Wanted['use'], isList = false): LeafReader => {
      const name = `${leaf.index} ${use} ${isList}`;
      const reader = leaves.get(name) ?? new LeafReader(this.source, memory, leaf, kindOf(leaf.element, use, isList));
      leaves.set(name, reader);
      return reader;
    };
    const columns = routes.map((route, index): Reading['columns'][number] => {
      const { column, use } = wanted[index];
      const reader = readerOf(route.leaf, use, route.steps.some(takesAll));
      const keys = route.steps.map(({ key }) => key && { text: key.text, reader: readerOf(key.leaf, 'label') });
      const assembler = new ColumnAssembler(reader, route, use, use === 'label' && this.isOrdered(route.leaf));
      return (taken) => {
        const matches = keys.map((key) => key && matchKeys(key.reader, taken.get(key.reader) as Entries, key.text));
        const cells = assembler.assemble(taken.get(reader) as Entries, matches);
        return holdsJson(route.leaf) && !cells.lists ? inJson(cells, route.rest, column) : cells;
      };
    });
    return { key, memory, leaves: [...leaves.values()], columns };
  }

  private isOrdered(leaf: Leaf): boolean {
    const position = this.shape.fields.findIndex(([, shape]) => shape === leaf);
    return position >= 0 && leaf.element.type === 'BYTE_ARRAY' && isOrdered(this.metadata, leaf.element.name, position);
  }
}

/** A damaged count only changes how the rows are cut. */
const cellsIn = ({ columns, num_rows }: RowGroup, leaves: readonly LeafReader[]): number =>
  leaves.reduce(
    (cells, { leaf }) => cells + Math.max(Number(num_rows), Number(columns[leaf.index]?.meta_data?.num_values ?? 0)),
    0,
  );

/** What a path leads to in each cell of JSON text. */
function inJson(cells: Column, path: string, column: string): Column {
  const keys = keysOfPath(path);
  const found = (cells.dictionary ?? []).map((text) =>
    text === null ? null : follow(parseJson(text as string), keys),
  );
  return lookUpRows(cells, columnOfArray([...found, null], column, 'label'));
}
