// A leaf's values, from any encoding into one queue. Nulls have no place in it.

import { ARRAY_TYPES } from '../../../engine/arrays.js';
import { type DecodingMemory, Region } from '../../../engine/decode.js';
import { ByteArrays, sumDeltas } from './byte-arrays.js';
import { CellDictionary } from './cell-dictionary.js';
import { type Kind, storedSize } from './kinds.js';
import { Encoding, type Extent, endsEarly, lengthPrefixed, type Page } from './pages.js';
import { Queue } from './queue.js';
import type { Leaf } from './schema.js';

/** Narrowed values leave one byte over for null. */
const GREATEST_BYTE = 254;
/** Past this, a dictionary is not carried into later row groups. */
const MAX_SHARED_ENTRIES = 2 ** 17;

/** Writes a byte for each code of up to 8 bits, and otherwise 4. */
export function unpackRuns(
  memory: DecodingMemory,
  { start, end }: Extent,
  bits: number,
  count: number,
  to: number,
): void {
  if (bits === 0) memory.bytes.fill(0, to, to + count);
  else if (!memory.decoders.unpackRuns(start, end, bits, count, to)) throw endsEarly();
}

export class ValueDecoder {
  /** Integers and codes are held as bytes until one does not fit. */
  readonly queue: Queue;
  /** The greatest of those bytes so far. */
  greatest = 0;
  readonly dictionary: CellDictionary | undefined;
  /** Whether every value so far came through a dictionary page, whose order the dictionary then has. */
  keepsOrder = true;
  /** The chunk's dictionary page, in the form that the queue holds. */
  private readonly table: Queue;
  private readonly storedSize: number;
  private readonly wideSize: number;
  private readonly byteArrays: ByteArrays;
  private readonly codes: Region;
  private readonly plain: Region;

  constructor(
    private readonly memory: DecodingMemory,
    private readonly leaf: Leaf,
    readonly kind: Kind,
  ) {
    this.storedSize = storedSize(leaf.element);
    this.wideSize = ARRAY_TYPES[kind.array].BYTES_PER_ELEMENT;
    const size = kind.name === 'coded' || (kind.name === 'integers' && kind.mayNarrow) ? 1 : this.wideSize;
    this.queue = new Queue(memory, size);
    this.table = new Queue(memory, size);
    this.dictionary = kind.name === 'coded' ? new CellDictionary(memory, kind.spell) : undefined;
    this.byteArrays = new ByteArrays(memory);
    this.codes = new Region(memory);
    this.plain = new Region(memory);
  }

  startChunk(): void {
    this.table.take(this.table.count);
  }

  /** Keeps memory flat over a column of ids. The queue must be empty. */
  forgetMany(): void {
    if (this.dictionary && this.dictionary.entries.length > MAX_SHARED_ENTRIES) this.dictionary.clear();
  }

  readDictionary(page: Page): void {
    if (this.table.count > 0) throw new Error('a column has two dictionaries');
    this.addPlain(this.table, page, page.count);
  }

  /** Adds the `count` values of a data page. */
  read(page: Page, count: number): void {
    if (count === 0) return;
    const { encoding } = page;
    if (encoding === Encoding.dictionary || encoding === Encoding.plainDictionary) {
      this.addFromTable(page, count);
      return;
    }
    this.keepsOrder = false;
    if (encoding === Encoding.plain) this.addPlain(this.queue, page, count);
    else if (this.storedSize) this.addPlain(this.queue, this.asPlain(page, count), count);
    else if (this.kind.name === 'booleans' && encoding === Encoding.runs) {
      unpackRuns(this.memory, lengthPrefixed(this.memory, page), 1, count, this.queue.room(count));
      this.queue.count += count;
    } else {
      if (this.dictionary && encoding === Encoding.deltaLengths) this.byteArrays.afterAllLengths(page, count);
      else if (this.dictionary && encoding === Encoding.deltaPrefixes) this.byteArrays.afterPrefixes(page, count);
      else throw this.unfit(page);
      this.addCells(this.queue, 0, count);
    }
  }

  private unfit({ encoding }: Page): Error {
    return new Error(`a page of ${this.leaf.element.type} has encoding ${encoding}`);
  }

  /** Values of one size, laid end to end. */
  private asPlain(page: Page, count: number): Extent {
    const { memory, storedSize: size } = this;
    const { encoding, start, end } = page;
    if (encoding === Encoding.deltaPrefixes) return this.byteArrays.afterPrefixes(page, count);
    const isDeltas = encoding === Encoding.deltas && (size === 4 || size === 8);
    if (!isDeltas && encoding !== Encoding.streams) throw this.unfit(page);
    if (!isDeltas && end - start !== count * size) throw new Error('a page has the wrong size');
    const plain = this.plain.reserve(count * size);
    if (isDeltas) sumDeltas(memory, page, size, count, plain);
    else memory.decoders.joinStreams(start, size, count, plain);
    return { start: plain, end: plain + count * size };
  }

  private addFromTable({ start, end }: Extent, count: number): void {
    const { memory, queue, table } = this;
    const bits = memory.bytes[start];
    if (start >= end || bits > 32) throw endsEarly();
    const codeSize = bits <= 8 ? 1 : 4;
    const codes = this.codes.reserve(count * codeSize);
    unpackRuns(memory, { start: start + 1, end }, bits, count, codes);
    const to = queue.room(count);
    if (!memory.decoders.gatherEntries(codes, codeSize, count, table.front, table.count, table.size, to))
      throw new Error('a code lies outside its dictionary');
    queue.count += count;
  }

  private addPlain(queue: Queue, bytes: Extent, count: number): void {
    const { memory, kind, storedSize: size } = this;
    const { start, end } = bytes;
    if (count * (size || 1 / 8) > end - start) throw endsEarly();
    if (kind.name === 'coded') {
      if (size) this.byteArrays.ofOneSize(start, size, count);
      else this.byteArrays.afterOwnLengths(bytes, count);
      this.addCells(queue, size ? 0 : 4, count);
    } else if (kind.name === 'booleans') {
      const to = queue.room(count);
      memory.decoders.unpackBits(start, count, to);
      queue.count += count;
    } else if (kind.name === 'converted') {
      const to = queue.room(count);
      const [{ view }, { convert }] = [memory, kind];
      for (let value = 0; value < count; value++)
        view.setFloat64(to + 8 * value, convert(view, start + value * size, size), true);
      queue.count += count;
    } else this.addWide(queue, start, count);
  }

  private addCells(queue: Queue, gap: number, count: number): void {
    const codes = this.codes.reserve(4 * count);
    this.dictionary?.encode(this.byteArrays.bounds.address, gap, count, codes);
    this.addWide(queue, codes, count);
  }

  /** Adds values that are already those of the column's array. */
  private addWide(queue: Queue, start: number, count: number): void {
    const { memory, wideSize } = this;
    if (queue.size < wideSize) {
      const bytes = queue.room(count);
      const greatest = memory.decoders.narrowIntegers(start, wideSize, count, bytes);
      if (greatest >= 0 && greatest <= GREATEST_BYTE) {
        this.greatest = Math.max(this.greatest, greatest);
        queue.count += count;
        return;
      }
      this.queue.widen(wideSize);
      this.table.widen(wideSize);
    }
    const to = queue.room(count);
    memory.bytes.copyWithin(to, start, start + count * wideSize);
    queue.count += count;
  }
}
