// The ways to count a window of rows into the workspace's table. `chooseStrategy` takes the fastest that applies.

import { U16 } from '../../arrays.js';
import { type CellSink, ELSEWHERE } from '../../types.js';
import { padded } from '../memory/heap.js';
import {
  type Addresses,
  LONG_WINDOW_BYTES,
  MISTAKES,
  TABLE_BYTES,
  WINDOW_ROWS,
  type Workspace,
} from '../memory/workspace.js';
import { type ColumnEncoder, Interner, MAX_CODE_BITS, MAX_INTERNED } from './column-encoder.js';

/** A cell of the table holds a count; or Σw alone; or Σw, Σw² and a count. */
export const CELL_BYTES = { count: 4, sum: 8, moments: 32 };

/** What a tabulation is given. */
export interface CountRequest {
  workspace: Workspace;
  encoders: ColumnEncoder[];
  rows: number;
  weighted: boolean;
  cellBytes: number;
  sink: CellSink;
}

/** Fewer rows would not repay lanes, or folding a table of pairs. */
const LONG_INPUT = 2 ** 16;
/** Four copies of a larger table would crowd the cache. */
const MAX_LANE_BYTES = 2 ** 20;

const pairsOf = (radix: number): number => radix * radix * radix * radix;

// Shifts stand for powers here and in column-encoder.ts: V8 calls out for `**`, which a small batch notices.
export function chooseStrategy(request: CountRequest): Strategy {
  const { encoders, rows, weighted, sink } = request;
  const [first, second = first, third] = encoders;
  const widest = Math.max(first.bits, second.bits);
  let bits = 0;
  for (const encoder of encoders) bits += encoder.bits;
  const isLong = rows >= LONG_INPUT;
  if (!third) {
    const radix = Math.max(first.size, second.size);
    if (widest === 1 && !weighted) return new Binary(request);
    if (widest <= 4 && isLong && request.cellBytes === CELL_BYTES.moments) return new Nibbles(request, 16);
    if (widest <= 4 && isLong && (!weighted || rows >= 16 * pairsOf(radix))) return new Pairs(request, radix);
    if (widest <= 8 && isLong && !weighted) return new Bytes(request);
    if (bits > 12 && !weighted && sink.margins?.comparable && second !== first && first.isDirect && second.isDirect)
      return new Margins(request, widest);
  }
  if (third?.bits <= 8 && widest <= 4 && isLong && !weighted) return new Bytes(request);
  const tableBytes = (1 << Math.min(bits, 30)) * request.cellBytes;
  if (tableBytes <= Math.min(TABLE_BYTES, 8192 + 64 * rows)) return new Dense(request, bits);
  const areAlike = encoders.length === 2 && first.isDirect && second.isDirect && first.offset === second.offset;
  return areAlike && isLong && !weighted && widest <= MISTAKES.bits
    ? new Mistakes(request, widest)
    : new Sparse(request);
}

export abstract class Strategy {
  /** Whether it works on byte codes, and so can take long windows of them. Its keys for weighing are then bytes too. */
  readonly onBytes: boolean = false;
  /** Where rows are added, until `settle`. */
  table: number;
  /** The distance between the table's copies, or 0. See assembly/count/lanes.ts. */
  readonly laneBytes: number;

  /** `cells` is how many of the table's cells may be in use. */
  constructor(
    protected readonly request: CountRequest,
    public cells: number,
    protected readonly tableBytes = cells * request.cellBytes,
  ) {
    const repays = request.rows >= LONG_INPUT && tableBytes <= Math.min(MAX_LANE_BYTES, request.rows);
    this.table = request.workspace.at.table;
    // The odd 17 cache lines keep a cell's copies in different sets.
    this.laneBytes = repays ? padded(tableBytes) + 17 * 64 : 0;
  }

  /** A long window leaves each row room for a weight or a 32-bit key. */
  get longRows(): number {
    return LONG_WINDOW_BYTES / (this.request.weighted ? 8 : 4);
  }

  get isFull(): boolean {
    return false;
  }

  /** Counts the window, or if weighted only lists its keys. Returns their address, or 0 if a code does not fit. */
  abstract count(rows: number): number;

  /** Hands one of the table's cells to the sink. */
  abstract emit(cell: number, rows: number, weight: number, square: number): void;

  /** Moves into the table all that is kept elsewhere. */
  settle(bytes = this.cells * this.request.cellBytes): void {
    if (this.laneBytes)
      this.request.workspace.kernels.joinLanes(this.request.weighted, this.table, bytes, this.laneBytes);
  }

  /** The address of an axis's byte codes, or 0 if they do not fit. An absent axis is all zeros. */
  protected bytesOf(axis: number): number {
    return this.request.encoders[axis]?.toBytes() ?? this.request.workspace.at.zeros;
  }

  protected countKeys(keys: number, rows: number): number {
    if (keys && !this.request.weighted)
      this.request.workspace.kernels.countKeys(keys, rows, this.table, this.laneBytes);
    return keys;
  }

  protected emitCodes(a: number, b: number, c: number, rows: number, weight: number, square: number): void {
    const { encoders, sink } = this.request;
    const second = encoders.length > 1 ? encoders[1].idOf(b) : 0;
    sink.add(encoders[0].idOf(a), second, encoders.length > 2 ? encoders[2].idOf(c) : 0, rows, weight, square);
  }
}

/** Two 0/1 axes, by three sums. */
class Binary extends Strategy {
  override readonly onBytes = true;

  constructor(request: CountRequest) {
    super(request, 4);
  }

  override get longRows(): number {
    return LONG_WINDOW_BYTES;
  }

  count(rows: number): number {
    const { workspace } = this.request;
    const a = this.bytesOf(0);
    const b = a && this.bytesOf(1);
    return b && workspace.kernels.countBinary(a, b, rows, this.table) ? a : 0;
  }

  emit(cell: number, rows: number): void {
    this.emitCodes(cell >> 1, cell & 1, 0, rows, rows, rows);
  }
}

/** Two axes of up to 16 codes, as one byte to be weighed. */
class Nibbles extends Strategy {
  override readonly onBytes = true;

  constructor(
    request: CountRequest,
    private readonly radix: number,
    tableBytes?: number,
  ) {
    super(request, radix * radix, tableBytes);
  }

  count(rows: number): number {
    const { kernels, at } = this.request.workspace;
    const a = this.bytesOf(0);
    const b = a && this.bytesOf(1);
    return b && kernels.packPairs(a, b, padded(rows), this.radix, at.keys) ? at.keys : 0;
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    this.emitCodes(Math.floor(cell / this.radix), cell % this.radix, 0, rows, weight, square);
  }
}

/** The same, counted or summed two rows at once, in a table of pairs of cells that lies after that of the cells. */
class Pairs extends Nibbles {
  constructor(request: CountRequest, radix: number) {
    super(request, radix, pairsOf(radix) * (request.weighted ? 2 * CELL_BYTES.sum : CELL_BYTES.count));
    this.table += 16 * 16 * CELL_BYTES.sum;
  }

  override count(rows: number): number {
    const keys = super.count(rows);
    if (!keys || this.request.weighted) return keys;
    const { kernels, at, words, views } = this.request.workspace;
    kernels.countPairs(keys, padded(rows), this.table, this.laneBytes);
    // The padding repeats the last row.
    const lastPair = views[U16][(keys + padded(rows)) / 2 - 1] as number;
    words[at.table / 4 + Math.floor(lastPair / this.cells)] -= padded(rows) - rows;
    return keys;
  }

  override settle(): void {
    const { kernels, at } = this.request.workspace;
    super.settle(this.tableBytes);
    (this.request.weighted ? kernels.foldWeightPairs : kernels.foldPairs)(this.table, this.cells, at.table);
  }
}

/** A key of two bytes:   [ b | a ]   or for three axes   [ c | a b ]   where a and b have up to 16 codes. */
class Bytes extends Strategy {
  override readonly onBytes = true;

  constructor(request: CountRequest) {
    super(request, 2 ** 16);
  }

  count(rows: number): number {
    const { kernels, at, bytes, words } = this.request.workspace;
    const [a, b, c] = [this.bytesOf(0), this.bytesOf(1), this.request.encoders[2]?.toBytes()];
    if (!a || !b || c === 0 || (c && !kernels.packPairs(a, b, padded(rows), 16, at.sums))) return 0;
    const [low, high] = c ? [at.sums, c] : [a, b];
    kernels.interleave(low, high, padded(rows), at.keys);
    kernels.countPairs(at.keys, 2 * padded(rows), this.table, this.laneBytes);
    // The padding repeats the last row.
    words[this.table / 4 + bytes[high + rows - 1] * 256 + bytes[low + rows - 1]] -= padded(rows) - rows;
    return at.keys;
  }

  emit(cell: number, rows: number): void {
    if (this.request.encoders.length < 3) this.emitCodes(cell & 255, cell >> 8, 0, rows, rows, rows);
    else this.emitCodes((cell >> 4) & 15, cell & 15, cell >> 8, rows, rows, rows);
  }
}

/** Many classes for a sink that needs no matrix: each class's hits, misses and false alarms. */
class Margins extends Strategy {
  private readonly shift: number;
  private readonly ignored: number;

  constructor(
    request: CountRequest,
    private readonly bits: number,
  ) {
    super(request, 3 << bits);
    const [first, second] = request.encoders;
    const ignored = (request.sink.margins?.ignored ?? -Infinity) - first.offset;
    this.shift = first.offset - second.offset;
    this.ignored = ignored >= 0 && ignored < 1 << bits ? ignored : -1;
  }

  count(rows: number): number {
    const { bits, shift, ignored } = this;
    const { kernels, at } = this.request.workspace;
    const [first, second] = this.request.encoders;
    const a = first.integers || first.appendTo(at.zeros);
    const b = second.integers || second.appendTo(at.zeros);
    if (!(a && b)) return 0;
    const [offsetA, offsetB] = [first.integers && first.offset, second.integers && second.offset];
    const misses = kernels.marginKeys(a, b, rows, offsetA, offsetB, bits, shift, ignored, at.keys, at.sums);
    if (misses < 0) return 0;
    kernels.countKeys(at.sums, misses, this.table + (2 << bits) * CELL_BYTES.count, this.laneBytes);
    return this.countKeys(at.keys, rows);
  }

  emit(cell: number, rows: number): void {
    const { encoders, sink } = this.request;
    // First come a miss and a hit for each true code, then the false alarms of each predicted code.
    const alarm = cell - (2 << this.bits);
    if (alarm >= 0) {
      sink.add(ELSEWHERE, encoders[1].idOf(alarm), 0, rows, rows, rows);
      return;
    }
    const truth = encoders[0].idOf(cell >> 1);
    sink.add(truth, cell & 1 ? encoders[1].idOf((cell >> 1) + this.shift) : ELSEWHERE, 0, rows, rows, rows);
  }
}

/** A cell for every combination of codes. */
class Dense extends Strategy {
  private readonly bitsOfB: number;
  private readonly bitsOfC: number;

  constructor(request: CountRequest, bits: number) {
    super(request, 1 << bits);
    this.bitsOfB = request.encoders.length > 1 ? request.encoders[1].bits : 0;
    this.bitsOfC = request.encoders.length > 2 ? request.encoders[2].bits : 0;
  }

  count(rows: number): number {
    const { at } = this.request.workspace;
    let keys = at.zeros;
    for (const encoder of this.request.encoders) keys &&= encoder.appendTo(keys, at.keys);
    return this.countKeys(keys, rows);
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { bitsOfB, bitsOfC } = this;
    const b = (cell >> bitsOfC) & ((1 << bitsOfB) - 1);
    this.emitCodes(cell >> (bitsOfB + bitsOfC), b, cell & ((1 << bitsOfC) - 1), rows, weight, square);
  }
}

/** Many classes, whose hits are counted and whose mistakes are sorted. Cells come out in order, which spares the report a sort. */
class Mistakes extends Strategy {
  private readonly at: Addresses['mistakes'];
  /** Of the list. It is 0 once that has been sorted. */
  private end: number;
  private readonly codes: number;

  constructor(request: CountRequest, bits: number) {
    super(request, 0, TABLE_BYTES);
    this.at = request.workspace.at.mistakes;
    this.end = this.at.list;
    this.codes = 1 << bits;
    request.workspace.bytes.fill(0, this.at.hits, this.at.hits + 4 * this.codes);
  }

  override get isFull(): boolean {
    return (this.end - this.at.list) / 8 + WINDOW_ROWS + this.codes > MISTAKES.listed;
  }

  count(rows: number): number {
    const { kernels, at } = this.request.workspace;
    const [a, b] = this.request.encoders.map((encoder) => encoder.appendTo(at.zeros));
    if (a && b) this.end = kernels.listMistakes(a, b, rows, this.at.hits, this.end);
    return a && b;
  }

  override settle(): void {
    const [{ kernels }, { list, hits, spare, places }] = [this.request.workspace, this.at];
    if (this.end) this.cells = kernels.sortMistakes(list, this.end, hits, this.codes, spare, places, this.table);
    this.end = 0;
  }

  emit(cell: number, rows: number): void {
    const { words } = this.request.workspace;
    const place = (this.at.list >> 2) + 2 * cell;
    this.emitCodes(words[place + 1], words[place], 0, rows, rows, rows);
  }
}

/** Cells are numbered as they are met, so the table is as long as the cells that occur. */
class Sparse extends Strategy {
  private readonly interner: Interner;

  constructor(request: CountRequest) {
    super(request, 0, MAX_INTERNED * request.cellBytes);
    this.interner = new Interner(request.workspace, request.workspace.at.cellInterner, request.rows);
  }

  override get isFull(): boolean {
    return this.interner.isFull;
  }

  count(rows: number): number {
    const { kernels, at } = this.request.workspace;
    const [a, b = at.zeros, c = at.zeros] = this.request.encoders.map((encoder) => encoder.appendTo(at.zeros));
    if (!(a && b && c)) return 0;
    kernels.joinCodes(a, b, c, padded(rows), at.keys);
    const keys = this.interner.intern(at.keys, padded(rows), 8);
    this.cells = this.interner.count;
    return this.countKeys(keys, rows);
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { words } = this.request.workspace;
    const low = words[(this.interner.at.distinct >> 2) + 2 * cell];
    const high = words[(this.interner.at.distinct >> 2) + 2 * cell + 1];
    const mask = (1 << MAX_CODE_BITS) - 1;
    const b = ((high << (32 - MAX_CODE_BITS)) | (low >>> MAX_CODE_BITS)) & mask;
    this.emitCodes(high >>> (2 * MAX_CODE_BITS - 32), b, low & mask, rows, weight, square);
  }
}
