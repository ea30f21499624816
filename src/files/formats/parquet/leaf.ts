// One leaf, from pages to rows. An entry is a value, or a place where one is absent. Its definition level says how much of
// the way to the value exists, and its repetition level which list it continues: 0 starts a row.

import type { RowGroup } from 'hyparquet';
import { type DecodingMemory, Region } from '../../../engine/decode.js';
import type { Source } from '../../io/source.js';
import type { Kind } from './kinds.js';
import { type Extent, type Page, PageReader } from './pages.js';
import { Queue } from './queue.js';
import type { Leaf } from './schema.js';
import { unpackRuns, ValueDecoder } from './values.js';

/** Some whole rows of a leaf, as addresses. */
export interface Entries {
  rows: number;
  count: number;
  /** Those of the entries that have one. */
  values: number;
  valueCount: number;
  /** A byte an entry. Absent if every entry has a value. */
  definitions?: number;
  /** In a list: a byte an entry, and the first entry of each row and of the row after, as 32-bit integers. */
  repetitions: number;
  rowStarts: number;
}

export class LeafReader {
  readonly values: ValueDecoder;
  private readonly pages: PageReader;
  private readonly repetitions: Queue;
  /** Empty for as long as every entry that is held has a value. */
  private readonly definitions: Queue;
  private readonly rowStarts: Region;
  private groups: RowGroup[] = [];
  /** Decoded, and not yet taken. The last row may go on in the next page. */
  private readonly held = { entries: 0, rows: 0 };
  /** What the footer says is still to come in this chunk. */
  private readonly due = { entries: 0, rows: 0 };
  private isChunkStart = false;

  constructor(
    source: Source & { size: number },
    readonly memory: DecodingMemory,
    readonly leaf: Leaf,
    kind: Kind,
  ) {
    this.values = new ValueDecoder(memory, leaf, kind);
    this.pages = new PageReader(source, memory, leaf);
    this.repetitions = new Queue(memory, 1);
    this.definitions = new Queue(memory, 1);
    this.rowStarts = new Region(memory);
  }

  /** All the rows of the groups before must have been taken. */
  start(groups: readonly RowGroup[]): void {
    this.groups = [...groups].reverse();
    this.values.forgetMany();
  }

  /** Leaves a row group half read, for another. */
  restart(group: RowGroup): void {
    for (const queue of [this.values.queue, this.repetitions, this.definitions]) queue.take(queue.count);
    for (const counts of [this.held, this.due]) [counts.entries, counts.rows] = [0, 0];
    this.start([group]);
  }

  /** Passes over rows of one row group, which has more. Whole pages of a leaf that is in no list are not decompressed. */
  async skip(rows: number): Promise<void> {
    const { held, due, pages } = this;
    let left = rows;
    while (left > 0) {
      if (held.rows === 0 && this.leaf.repetition === 0) {
        if (due.entries === 0) await this.openChunk(this.groups.pop() as RowGroup);
        const page = await pages.next(left);
        if (page.isDictionary) this.values.readDictionary(page);
        else if (!page.isSkipped) this.add(page);
        else [left, due.entries, due.rows] = [left - page.count, due.entries - page.count, due.rows - page.count];
        continue;
      }
      const count = Math.min(left, Math.max(1, held.rows));
      await this.take(count);
      left -= count;
    }
  }

  /** The entries last until this is next called. */
  async take(rows: number): Promise<Entries> {
    const { held, due, leaf, definitions } = this;
    while (held.rows < rows || (leaf.repetition > 0 && held.rows === rows && due.entries > 0)) {
      if (due.entries === 0) await this.openChunk(this.groups.pop() as RowGroup);
      const page = await this.pages.next();
      if (page.isDictionary) this.values.readDictionary(page);
      else if (page.count > 0) this.add(page);
    }
    const count = leaf.repetition > 0 ? this.findRows(rows) : rows;
    const levels = definitions.count > 0 ? definitions.take(count) : undefined;
    const { queue } = this.values;
    const valueCount =
      count === held.entries
        ? queue.count
        : levels
          ? this.countLevel(levels, count, leaf.definition, leaf.definition)
          : count;
    held.entries -= count;
    held.rows -= rows;
    return {
      rows,
      count,
      values: queue.take(valueCount),
      valueCount,
      definitions: valueCount < count ? levels : undefined,
      repetitions: leaf.repetition && this.repetitions.take(count),
      rowStarts: this.rowStarts.address,
    };
  }

  private async openChunk({ columns, num_rows }: RowGroup): Promise<void> {
    const { leaf, due } = this;
    const chunk = columns[leaf.index]?.meta_data;
    if (!chunk || chunk.type !== leaf.element.type) throw new Error('a row group lacks a column of the schema');
    [due.entries, due.rows, this.isChunkStart] = [Number(chunk.num_values), Number(num_rows), true];
    if (!(leaf.repetition > 0 ? due.entries >= due.rows : due.entries === due.rows))
      throw new Error(`a column has ${due.entries} values for ${due.rows} rows`);
    this.values.startChunk();
    await this.pages.open(chunk);
  }

  private add(page: Page): void {
    const { held, due } = this;
    const { count } = page;
    if (count > due.entries) throw new Error('a column has more values than the footer says');
    const rows = page.repetitions && this.leaf.repetition > 0 ? this.addRepetitions(page.repetitions, count) : count;
    due.entries -= count;
    due.rows -= rows;
    if (due.rows < 0 || (due.entries === 0 && due.rows > 0))
      throw new Error(`a column has ${due.rows < 0 ? 'more' : 'fewer'} rows than the footer says`);
    const hasLevels = page.definitions && this.leaf.definition > 0;
    this.values.read(page, hasLevels ? this.addDefinitions(page.definitions as Extent, count) : count);
    held.entries += count;
    held.rows += rows;
    this.isChunkStart = false;
  }

  /** Returns how many rows they start. */
  private addRepetitions(runs: Extent, count: number): number {
    const { memory, repetitions, leaf } = this;
    const levels = repetitions.room(count);
    unpackRuns(memory, runs, bitsFor(leaf.repetition), count, levels);
    if (this.isChunkStart && memory.bytes[levels] !== 0) throw new Error('a column starts in the middle of a row');
    repetitions.count += count;
    return this.countLevel(levels, count, 0, leaf.repetition);
  }

  /** Returns how many have a value. */
  private addDefinitions(runs: Extent, count: number): number {
    const { memory, definitions } = this;
    const greatest = this.leaf.definition;
    const wasEmpty = definitions.count === 0;
    if (wasEmpty && isOneRun(memory.bytes, runs, count, greatest)) return count;
    const unwritten = this.held.entries - definitions.count;
    const levels = definitions.room(unwritten + count) + unwritten;
    unpackRuns(memory, runs, bitsFor(greatest), count, levels);
    const present = this.countLevel(levels, count, greatest, greatest);
    if (wasEmpty && present === count) return count;
    memory.bytes.fill(greatest, levels - unwritten, levels);
    definitions.count += unwritten + count;
    return present;
  }

  private countLevel(levels: number, count: number, level: number, greatest: number): number {
    const found = this.memory.decoders.countLevel(levels, count, level, greatest);
    if (found < 0) throw new Error('a level lies outside its schema');
    return found;
  }

  /** Returns how many entries the first rows have. */
  private findRows(rows: number): number {
    const starts = this.rowStarts.reserve(4 * (rows + 1));
    this.memory.decoders.findRowStarts(this.repetitions.front, this.repetitions.count, rows, starts);
    return this.memory.view.getInt32(starts + 4 * rows, true);
  }
}

const bitsFor = (level: number): number => 32 - Math.clz32(level);

/** Whether the levels are one run of `count` times `level`, as those of a page with no nulls are. */
function isOneRun(bytes: Uint8Array, { start, end }: Extent, count: number, level: number): boolean {
  let at = start;
  for (let header = 2 * count; header > 0; header >>>= 7)
    if (bytes[at++] !== (header > 127 ? (header & 127) | 128 : header)) return false;
  return at < end && bytes[at] === level;
}
