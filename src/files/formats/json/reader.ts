// JSON Lines, and a JSON array of records, as a table.

import { firstValue } from '../../../dataset/column.js';
import { defaultEngine } from '../../../engine/engine.js';
import { MAX_ITEM_AXES, type Route } from '../../../engine/wasm/scan/json.js';
import { Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { isMissing } from '../../../label.js';
import { isRecord } from '../../../options/check.js';
import { SCAN_WINDOW } from '../../io/scanning.js';
import type { Source } from '../../io/source.js';
import type { OpenHints } from '../../open.js';
import { findColumns } from '../../schema/names.js';
import { byteSpans, type Chunk, type Covered, MAX_LINE, type Span, type Table, type Wanted } from '../../table.js';
import { ChunkBuilder, locator } from './chunks.js';
import { ParsingReader } from './parsed.js';
import type { Framing, RecordReader, Records, Target } from './records.js';
import { cellOf, listColumns, wayOf } from './routes.js';
import { rewindable, type Sample, sampleOf } from './sample.js';
import { ScanningReader } from './scanned.js';
import { Cursor } from './windows.js';

/** With many columns a window is longer, so that each conversion still has some rows to work on. */
const windowFor = (columns: number): number => Math.min(MAX_LINE / 4, Math.max(SCAN_WINDOW, columns * 2 ** 13));

/** Going by the first item at each depth. Undefined for what is no list. */
function shapeOf(item: unknown): number[] | undefined {
  const shape: number[] = [];
  for (let list = item; Array.isArray(list) && list.length > 0 && shape.length < MAX_ITEM_AXES; [list] = list)
    shape.push(list.length);
  return shape.length > 0 ? shape : undefined;
}

export async function openJson(source: Source, format: 'jsonl' | 'json', hints: OpenHints): Promise<Table> {
  const { engine = defaultEngine(), skipBadRows = false } = hints;
  const reader = engine === 'js' ? new ParsingReader() : new ScanningReader(Scanner.borrow(engine), source.name);
  try {
    const sample = await sampleOf(source, reader.window, format, skipBadRows);
    const table = new JsonTable(source, format, reader, sample, skipBadRows);
    await table.findLaterColumns(hints.names);
    return table;
  } catch (error) {
    reader.close();
    throw error;
  }
}

class JsonTable implements Table {
  readonly name: string;
  columns: readonly string[];
  readonly isNested = true;
  readonly spans?: () => Span[];
  private readonly listed: Map<string, Route>;
  private readonly framing: Framing;

  constructor(
    private readonly source: Source,
    readonly format: 'jsonl' | 'json',
    private readonly reader: RecordReader,
    private readonly sample: Sample,
    private readonly skipsBadRows: boolean,
  ) {
    this.name = source.name;
    this.framing = format === 'jsonl' ? 'lines' : sample.some(isRecord) ? 'objects' : 'values';
    this.listed = this.framing === 'values' ? new Map([['value', []]]) : listColumns(sample.filter(isRecord));
    this.columns = [...this.listed.keys()];
    // Only from the start can the records of an array be told from what is nested in them.
    if (format === 'jsonl') this.spans = () => byteSpans(0, source.size ?? 0, 1);
  }

  close(): void {
    this.reader.close();
  }

  /** Adds those of some names that the first records lack, and a later one has. */
  async findLaterColumns(names: readonly string[]): Promise<void> {
    const unknown = names.filter((name) => !this.has(name)).flatMap((name) => name.split(','));
    const sought = new Set(unknown.filter((name) => !name.includes('*') && !this.has(name)));
    if (sought.size === 0 || this.framing === 'values') return;
    const targets = [...sought].map((column) => this.targetOf({ column, use: 'number' }));
    const cursor = new Cursor(rewindable(this.source), this.reader.window, SCAN_WINDOW, 0, 1);
    try {
      for await (const { columns } of this.windows(cursor, targets, Infinity)) {
        for (const [at, column] of columns.entries()) {
          const isThere = column.strays.size > 0 || column.lists || firstValue(column) !== undefined;
          if (isThere && sought.delete(targets[at].column)) this.columns = [...this.columns, targets[at].column];
        }
        if (sought.size === 0) return;
      }
    } catch (error) {
      // The part of a stream that is searched may end anywhere.
      if (this.source.size !== undefined || !(error instanceof AciertoError)) throw error;
    }
  }

  async *read(
    wanted: readonly Wanted[],
    span: Span = { start: 0, end: Infinity, firstLine: 1 },
  ): AsyncGenerator<Chunk, Covered> {
    const { source, reader } = this;
    const { firstLine = 1 } = span;
    const targets = wanted.map((column) => this.targetOf(column));
    const cursor = new Cursor(
      source,
      reader.window,
      windowFor(wanted.length),
      span.start - +!span.firstLine,
      firstLine,
    );
    if (!span.firstLine) await cursor.skipLine();
    const [start, unit] = [cursor.position, this.format === 'jsonl' ? ('line' as const) : ('record' as const)];
    const chunk = new ChunkBuilder(targets, this.skipsBadRows);
    try {
      for await (const records of this.windows(cursor, targets, span.end)) {
        chunk.add(records, locator(this.name, unit, cursor.place, records.placeOfRow));
        if (chunk.isFull) yield chunk.take();
      }
    } catch (error) {
      // The rows before a fault go first, in case one of them has a fault too.
      if (!chunk.isEmpty) yield chunk.take();
      throw error;
    }
    if (!chunk.isEmpty) yield chunk.take();
    return { start, end: Math.min(cursor.position, source.size ?? Infinity), lines: cursor.place - firstLine };
  }

  private windows(cursor: Cursor, targets: readonly Target[], end: number): AsyncGenerator<Records> {
    const reader = targets.some(({ itemRoutes }) => itemRoutes) ? new ParsingReader(this.reader.window) : this.reader;
    const read = reader.readerOf(targets, this.framing);
    return this.framing === 'lines' ? cursor.lines(read, end) : cursor.items(read);
  }

  /** In a column of numbers whose first value is no list, a list is a fault. */
  private targetOf(wanted: Wanted): Target {
    const { column, use } = wanted;
    const way = wayOf(column, this.listed, this.sample);
    const holder = this.sample.find((record) => !isMissing(cellOf(record, way)));
    const splitsLists =
      use === 'label' || (use === 'number' && (holder === undefined || Array.isArray(cellOf(holder, way))));
    const lists =
      splitsLists && !wanted.raw ? this.sample.map((record) => cellOf(record, way)).filter(Array.isArray) : [];
    return { ...wanted, ...way, splitsLists, itemShape: shapeOf(lists.find(({ length }) => length > 0)?.[0]) };
  }

  private has(name: string): boolean {
    try {
      return findColumns(this, name).length > 0;
    } catch {
      return false;
    }
  }
}
