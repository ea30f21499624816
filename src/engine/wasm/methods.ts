// The ways to count a window of rows into the workspace's table. `chooseMethod` takes the fastest that applies.

import { type CellSink, ELSEWHERE } from '../engine.js';
import { type Coder, Interner, MAX_CODE_BITS } from './coder.js';
import { padded } from './heap.js';
import { TABLE_BYTES, type Workspace } from './workspace.js';

/** What a tabulation is given. */
export interface Job {
  workspace: Workspace;
  coders: Coder[];
  rows: number;
  weighted: boolean;
  /** What a cell of the table takes: a count, Σw alone, or Σw, Σw² and a count. */
  cellBytes: 4 | 8 | 32;
  sink: CellSink;
}

export interface Method {
  /** How many of the table's cells may be in use. */
  readonly cells: number;
  /** Whether it works on byte codes and can take long windows of them. */
  readonly onBytes?: boolean;
  readonly isFull?: boolean;
  /** The bytes in a key that `count` returns for weighing. */
  readonly keySize: 1 | 4;
  /** Counts the window, or if weighted only lists its keys. Returns their address, or 0 if a code does not fit. */
  count(rows: number): number;
  /** Moves into the table any counts that are kept elsewhere. */
  settle?(): void;
  /** Hands one of the table's cells to the sink. */
  emit(cell: number, rows: number, weight: number, square: number): void;
}

/** Fewer rows would not repay folding a table of pairs, or summing in four lanes. */
const LONG_INPUT = 2 ** 16;

/** Matches `LANE_CELLS` in assembly/weigh.ts. */
const LANE_CELLS = 264;

export function chooseMethod(job: Job): Method {
  const { coders, rows, weighted, sink } = job;
  const [first, second] = coders;
  let bits = 0;
  for (const coder of coders) bits += coder.bits;
  if (coders.length === 2) {
    const widest = Math.max(first.bits, second.bits);
    if (widest === 1 && !weighted) return new Binary(job);
    if (widest <= 4 && rows >= LONG_INPUT) return new Pairs(job);
    if (bits > 12 && !weighted && sink.margins?.comparable && first.isDirect && second.isDirect)
      return new Margins(job, widest);
  }
  const areSmall = coders.length === 3 && Math.max(first.bits, second.bits) <= 4 && coders[2].bits <= 8;
  if (areSmall && !weighted && rows >= LONG_INPUT) return new Triples(job);
  const tableBytes = 2 ** bits * job.cellBytes;
  return tableBytes <= Math.min(TABLE_BYTES, 8192 + 64 * rows) ? new Dense(job, bits) : new Sparse(job);
}

/** Two 0/1 axes, by three sums. */
class Binary implements Method {
  readonly cells = 4;
  readonly onBytes = true;
  readonly keySize = 1;

  constructor(private readonly job: Job) {}

  count(rows: number): number {
    const { coders, workspace } = this.job;
    const a = coders[0].toBytes();
    const b = a && coders[1].toBytes();
    return b && workspace.kernels.countBinary(a, b, rows, workspace.at.table) ? a : 0;
  }

  emit(cell: number, rows: number): void {
    const { coders, sink } = this.job;
    sink.add(coders[0].idOf(cell >> 1), coders[1].idOf(cell & 1), 0, rows, rows, rows);
  }
}

/** Two axes of up to 16 codes, packed into a byte. Counts take two rows an increment; weights go to four lanes. */
class Pairs implements Method {
  readonly cells: number;
  readonly onBytes = true;
  readonly keySize = 1;
  private readonly radix: number;

  constructor(private readonly job: Job) {
    this.radix = job.weighted ? 16 : Math.max(job.coders[0].size, job.coders[1].size);
    this.cells = job.weighted ? 4 * LANE_CELLS : this.radix ** 2;
  }

  count(rows: number): number {
    const { coders, workspace, weighted } = this.job;
    const { kernels, at, bytes, words } = workspace;
    const a = coders[0].toBytes();
    const b = a && coders[1].toBytes();
    if (!b || !kernels.packPairs(a, b, padded(rows), this.radix, at.keys)) return 0;
    if (weighted) return at.keys;
    kernels.countPairs(at.keys, padded(rows), at.pairs);
    // The padding repeats the last row.
    words[at.table / 4 + bytes[a + rows - 1] * this.radix + bytes[b + rows - 1]] -= padded(rows) - rows;
    return at.keys;
  }

  settle(): void {
    const { kernels, at } = this.job.workspace;
    if (!this.job.weighted) kernels.foldPairs(at.pairs, this.cells, at.table);
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { coders, sink } = this.job;
    const code = cell % LANE_CELLS;
    sink.add(coders[0].idOf(Math.floor(code / this.radix)), coders[1].idOf(code % this.radix), 0, rows, weight, square);
  }
}

/** Two axes of up to 16 codes, and a third of up to 256:   [ c | a | b ]   in 16 bits. */
class Triples implements Method {
  readonly cells = 2 ** 16;
  readonly onBytes = true;
  readonly keySize = 1;

  constructor(private readonly job: Job) {}

  count(rows: number): number {
    const { kernels, at, bytes, words } = this.job.workspace;
    const [a, b, c] = this.job.coders.map((coder) => coder.toBytes());
    if (!(a && b && c && kernels.packPairs(a, b, padded(rows), 16, at.sums))) return 0;
    kernels.interleave(at.sums, c, padded(rows), at.keys);
    kernels.countPairs(at.keys, 2 * padded(rows), at.table);
    // The padding repeats the last row.
    words[at.table / 4 + bytes[c + rows - 1] * 256 + bytes[at.sums + rows - 1]] -= padded(rows) - rows;
    return at.keys;
  }

  emit(cell: number, rows: number): void {
    emitCodes(this.job, (cell >> 4) & 15, cell & 15, cell >> 8, rows, rows, rows);
  }
}

/** Many classes for a sink that needs no matrix: each class's hits, misses and false alarms. */
class Margins implements Method {
  readonly cells: number;
  readonly keySize = 4;
  private readonly shift: number;
  private readonly ignored: number;

  constructor(
    private readonly job: Job,
    private readonly bits: number,
  ) {
    const [first, second] = job.coders;
    const ignored = (job.sink.margins?.ignored ?? -Infinity) - first.offset;
    this.cells = 3 << bits;
    this.shift = first.offset - second.offset;
    this.ignored = ignored >= 0 && ignored < 2 ** bits ? ignored : -1;
  }

  count(rows: number): number {
    const { kernels, at } = this.job.workspace;
    const [first, second] = this.job.coders;
    const a = first.integers || first.appendTo(at.zeros);
    const b = second.integers || second.appendTo(at.zeros);
    if (!(a && b)) return 0;
    const [offsetA, offsetB] = [first.integers && first.offset, second.integers && second.offset];
    const misses = kernels.marginKeys(
      a,
      b,
      rows,
      offsetA,
      offsetB,
      this.bits,
      this.shift,
      this.ignored,
      at.keys,
      at.sums,
    );
    if (misses < 0) return 0;
    kernels.countKeys(at.keys, rows, at.table);
    kernels.countKeys(at.sums, misses, at.table);
    return at.keys;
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
class Dense implements Method {
  readonly cells: number;
  readonly keySize = 4;
  private readonly bitsOfB: number;
  private readonly bitsOfC: number;

  constructor(
    private readonly job: Job,
    bits: number,
  ) {
    this.cells = 1 << bits;
    this.bitsOfB = job.coders.length > 1 ? job.coders[1].bits : 0;
    this.bitsOfC = job.coders.length > 2 ? job.coders[2].bits : 0;
  }

  count(rows: number): number {
    const { kernels, at } = this.job.workspace;
    let keys = at.zeros;
    for (const coder of this.job.coders) keys &&= coder.appendTo(keys, at.keys);
    if (keys && !this.job.weighted) kernels.countKeys(keys, rows, at.table);
    return keys;
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { bitsOfB, bitsOfC } = this;
    const b = (cell >> bitsOfC) & ((1 << bitsOfB) - 1);
    emitCodes(this.job, cell >> (bitsOfB + bitsOfC), b, cell & ((1 << bitsOfC) - 1), rows, weight, square);
  }
}

/** Cells are numbered as they are met, so the table is as long as the cells that occur. */
class Sparse implements Method {
  readonly keySize = 4;
  private readonly interner: Interner;

  constructor(private readonly job: Job) {
    this.interner = new Interner(job.workspace, job.workspace.at.cellInterner, job.rows);
  }

  get cells(): number {
    return this.interner.count;
  }

  get isFull(): boolean {
    return this.interner.isFull;
  }

  count(rows: number): number {
    const { kernels, at } = this.job.workspace;
    const [a, b = at.zeros, c = at.zeros] = this.job.coders.map((coder) => coder.appendTo(at.zeros));
    if (!(a && b && c)) return 0;
    kernels.joinCodes(a, b, c, padded(rows), at.keys);
    const keys = this.interner.intern(at.keys, padded(rows), 8);
    if (!this.job.weighted) kernels.countKeys(keys, rows, at.table);
    return keys;
  }

  emit(cell: number, rows: number, weight: number, square: number): void {
    const { words } = this.job.workspace;
    const low = words[(this.interner.at.distinct >> 2) + 2 * cell];
    const high = words[(this.interner.at.distinct >> 2) + 2 * cell + 1];
    const mask = (1 << MAX_CODE_BITS) - 1;
    const b = ((high << (32 - MAX_CODE_BITS)) | (low >>> MAX_CODE_BITS)) & mask;
    emitCodes(this.job, high >>> (2 * MAX_CODE_BITS - 32), b, low & mask, rows, weight, square);
  }
}

function emitCodes(
  { coders, sink }: Job,
  a: number,
  b: number,
  c: number,
  rows: number,
  weight: number,
  square: number,
): void {
  const second = coders.length > 1 ? coders[1].idOf(b) : 0;
  sink.add(coders[0].idOf(a), second, coders.length > 2 ? coders[2].idOf(c) : 0, rows, weight, square);
}
