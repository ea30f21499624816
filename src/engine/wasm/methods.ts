// The ways to count a window of rows into the workspace's table. `chooseMethod` takes the fastest that applies.

import { type CellSink, ELSEWHERE } from '../engine.js';
import { type Coder, Interner, MAX_CODE_BITS, MAX_INTERNED } from './coder.js';
import { padded } from './heap.js';
import { LONG_WINDOW_BYTES, TABLE_BYTES, type Workspace } from './workspace.js';

/** A cell of the table holds a count; or Σw alone; or Σw, Σw² and a count. */
export const CELL_BYTES = { count: 4, sum: 8, moments: 32 };

/** What a tabulation is given. */
export interface Job {
  workspace: Workspace;
  coders: Coder[];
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

// Shifts stand for powers here and in coder.ts: V8 calls out for `**`, which a small batch notices.
export function chooseMethod(job: Job): Method {
  const { coders, rows, weighted, sink } = job;
  const [first, second = first, third] = coders;
  const widest = Math.max(first.bits, second.bits);
  let bits = 0;
  for (const coder of coders) bits += coder.bits;
  const isLong = rows >= LONG_INPUT;
  if (coders.length === 2) {
    const radix = Math.max(first.size, second.size);
    if (widest === 1 && !weighted) return new Binary(job);
    if (widest <= 4 && isLong && job.cellBytes === CELL_BYTES.moments) return new Nibbles(job, 16);
    if (widest <= 4 && isLong && (!weighted || rows >= 16 * pairsOf(radix))) return new Pairs(job, radix);
    if (widest <= 8 && isLong && !weighted) return new Bytes(job);
    if (bits > 12 && !weighted && sink.margins?.comparable && first.isDirect && second.isDirect)
      return new Margins(job, widest);
  }
  if (third?.bits <= 8 && widest <= 4 && isLong && !weighted) return new Bytes(job);
  const tableBytes = (1 << Math.min(bits, 30)) * job.cellBytes;
  return tableBytes <= Math.min(TABLE_BYTES, 8192 + 64 * rows) ? new Dense(job, bits) : new Sparse(job);
}

export abstract class Method {
  /** Whether it works on byte codes, and so can take long windows of them. Its keys for weighing are then bytes too. */
  readonly onBytes: boolean = false;
  /** Where rows are added, until `settle`. */
  table: number;
  /** The distance between the table's copies, or 0. See assembly/lanes.ts. */
  readonly laneBytes: number;

  /** `cells` is how many of the table's cells may be in use. */
  constructor(
    protected readonly job: Job,
    public cells: number,
    tableBytes = cells * job.cellBytes,
  ) {
    const repays = job.rows >= LONG_INPUT && tableBytes <= Math.min(MAX_LANE_BYTES, job.rows);
    this.table = job.workspace.at.table;
    // The odd 17 cache lines keep a cell's copies in different sets.
    this.laneBytes = repays ? padded(tableBytes) + 17 * 64 : 0;
  }

  /** A long window leaves each row room for a weight or a 32-bit key. */
  get longRows(): number {
    return LONG_WINDOW_BYTES / (this.job.weighted ? 8 : 4);
  }

  get isFull(): boolean {
    return false;
  }

  /** Counts the window, or if weighted only lists its keys. Returns their address, or 0 if a code does not fit. */
  abstract count(rows: number): number;

  /** Hands one of the table's cells to the sink. */
  abstract emit(cell: number, rows: number, weight: number, square: number): void;

  /** Moves into the table all that is kept elsewhere. */
  settle(bytes = this.cells * this.job.cellBytes): void {
    if (this.laneBytes) this.job.workspace.kernels.joinLanes(this.job.weighted, this.table, bytes, this.laneBytes);
  }

  protected countKeys(keys: number, rows: number): number {
    if (keys && !this.job.weighted) this.job.workspace.kernels.countKeys(keys, rows, this.table, this.laneBytes);
    return keys;
  }

  protected emitCodes(a: number, b: number, c: number, rows: number, weight: number, square: number): void {
    const { coders, sink } = this.job;
    const second = coders.length > 1 ? coders[1].idOf(b) : 0;
    sink.add(coders[0].idOf(a), second, coders.length > 2 ? coders[2].idOf(c) : 0, rows, weight, square);
  }
}

/** Two 0/1 axes, by three sums. */
class Binary extends Method {
  override readonly onBytes = true;

  constructor(job: Job) {
    super(job, 4);
  }

  override get longRows(): number {
    return LONG_WINDOW_BYTES;
  }

  count(rows: number): number {
    const { coders, workspace } = this.job;
    const a = coders[0].toBytes();
    const b = a && coders[1].toBytes();
    return b && workspace.kernels.countBinary(a, b, rows, this.table) ? a : 0;
  }

  emit(cell: number, rows: number): void {
    this.emitCodes(cell >> 1, cell & 1, 0, rows, rows, rows);
  }
}

/** Two axes of up to 16 codes, as one byte to be weighed. */
class Nibbles extends Method {
  override readonly onBytes = true;
  protected lastCell = 0;

  constructor(
    job: Job,
    private readonly radix: number,
    tableBytes?: number,
  ) {
    super(job, radix * radix, tableBytes);
  }

  count(rows: number): number {
    const { coders, workspace } = this.job;
    const { kernels, at, bytes } = workspace;
    const a = coders[0].toBytes();
    const b = a && coders[1].toBytes();
    this.lastCell = bytes[a + rows - 1] * this.radix + bytes[b + rows - 1];
    return b && kernels.packPairs(a, b, padded(rows), this.radix, at.keys) ? at.keys : 0;
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    this.emitCodes(Math.floor(cell / this.radix), cell % this.radix, 0, rows, weight, square);
  }
}

/** The same, counted or summed two rows at once, in a table of pairs of cells that lies after that of the cells. */
class Pairs extends Nibbles {
  private readonly tableBytes: number;

  constructor(job: Job, radix: number) {
    const tableBytes = pairsOf(radix) * (job.weighted ? 2 * CELL_BYTES.sum : CELL_BYTES.count);
    super(job, radix, tableBytes);
    this.tableBytes = tableBytes;
    this.table += 16 * 16 * CELL_BYTES.sum;
  }

  override count(rows: number): number {
    const keys = super.count(rows);
    if (!keys || this.job.weighted) return keys;
    const { kernels, at, words } = this.job.workspace;
    kernels.countPairs(keys, padded(rows), this.table, this.laneBytes);
    // The padding repeats the last row.
    words[at.table / 4 + this.lastCell] -= padded(rows) - rows;
    return keys;
  }

  override settle(): void {
    const { kernels, at } = this.job.workspace;
    super.settle(this.tableBytes);
    (this.job.weighted ? kernels.foldWeightPairs : kernels.foldPairs)(this.table, this.cells, at.table);
  }
}

/** A key of two bytes:   [ b | a ]   or for three axes   [ c | a b ]   where a and b have up to 16 codes. */
class Bytes extends Method {
  override readonly onBytes = true;

  constructor(job: Job) {
    super(job, 2 ** 16);
  }

  count(rows: number): number {
    const { kernels, at, bytes, words } = this.job.workspace;
    const [a, b, c] = this.job.coders.map((coder) => coder.toBytes());
    if (!a || !b || c === 0 || (c && !kernels.packPairs(a, b, padded(rows), 16, at.sums))) return 0;
    const [low, high] = c ? [at.sums, c] : [a, b];
    kernels.interleave(low, high, padded(rows), at.keys);
    kernels.countPairs(at.keys, 2 * padded(rows), this.table, this.laneBytes);
    // The padding repeats the last row.
    words[this.table / 4 + bytes[high + rows - 1] * 256 + bytes[low + rows - 1]] -= padded(rows) - rows;
    return at.keys;
  }

  emit(cell: number, rows: number): void {
    if (this.job.coders.length === 2) this.emitCodes(cell & 255, cell >> 8, 0, rows, rows, rows);
    else this.emitCodes((cell >> 4) & 15, cell & 15, cell >> 8, rows, rows, rows);
  }
}

/** Many classes for a sink that needs no matrix: each class's hits, misses and false alarms. */
class Margins extends Method {
  private readonly shift: number;
  private readonly ignored: number;

  constructor(
    job: Job,
    private readonly bits: number,
  ) {
    super(job, 3 << bits);
    const [first, second] = job.coders;
    const ignored = (job.sink.margins?.ignored ?? -Infinity) - first.offset;
    this.shift = first.offset - second.offset;
    this.ignored = ignored >= 0 && ignored < 1 << bits ? ignored : -1;
  }

  count(rows: number): number {
    const { bits, shift, ignored } = this;
    const { kernels, at } = this.job.workspace;
    const [first, second] = this.job.coders;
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
    const { coders, sink } = this.job;
    // First come a miss and a hit for each true code, then the false alarms of each predicted code.
    const alarm = cell - (2 << this.bits);
    if (alarm >= 0) {
      sink.add(ELSEWHERE, coders[1].idOf(alarm), 0, rows, rows, rows);
      return;
    }
    const truth = coders[0].idOf(cell >> 1);
    sink.add(truth, cell & 1 ? coders[1].idOf((cell >> 1) + this.shift) : ELSEWHERE, 0, rows, rows, rows);
  }
}

/** A cell for every combination of codes. */
class Dense extends Method {
  private readonly bitsOfB: number;
  private readonly bitsOfC: number;

  constructor(job: Job, bits: number) {
    super(job, 1 << bits);
    this.bitsOfB = job.coders.length > 1 ? job.coders[1].bits : 0;
    this.bitsOfC = job.coders.length > 2 ? job.coders[2].bits : 0;
  }

  count(rows: number): number {
    const { at } = this.job.workspace;
    let keys = at.zeros;
    for (const coder of this.job.coders) keys &&= coder.appendTo(keys, at.keys);
    return this.countKeys(keys, rows);
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { bitsOfB, bitsOfC } = this;
    const b = (cell >> bitsOfC) & ((1 << bitsOfB) - 1);
    this.emitCodes(cell >> (bitsOfB + bitsOfC), b, cell & ((1 << bitsOfC) - 1), rows, weight, square);
  }
}

/** Cells are numbered as they are met, so the table is as long as the cells that occur. */
class Sparse extends Method {
  private readonly interner: Interner;

  constructor(job: Job) {
    super(job, 0, MAX_INTERNED * job.cellBytes);
    this.interner = new Interner(job.workspace, job.workspace.at.cellInterner, job.rows);
  }

  override get isFull(): boolean {
    return this.interner.isFull;
  }

  count(rows: number): number {
    const { kernels, at } = this.job.workspace;
    const [a, b = at.zeros, c = at.zeros] = this.job.coders.map((coder) => coder.appendTo(at.zeros));
    if (!(a && b && c)) return 0;
    kernels.joinCodes(a, b, c, padded(rows), at.keys);
    const keys = this.interner.intern(at.keys, padded(rows), 8);
    this.cells = this.interner.count;
    return this.countKeys(keys, rows);
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { words } = this.job.workspace;
    const low = words[(this.interner.at.distinct >> 2) + 2 * cell];
    const high = words[(this.interner.at.distinct >> 2) + 2 * cell + 1];
    const mask = (1 << MAX_CODE_BITS) - 1;
    const b = ((high << (32 - MAX_CODE_BITS)) | (low >>> MAX_CODE_BITS)) & mask;
    this.emitCodes(high >>> (2 * MAX_CODE_BITS - 32), b, low & mask, rows, weight, square);
  }
}
