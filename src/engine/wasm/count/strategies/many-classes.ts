// Counting axes of any number of codes.

import { ELSEWHERE } from '../../../types.js';
import { padded } from '../../memory/heap.js';
import { type Addresses, MISTAKES, TABLE_BYTES, WINDOW_ROWS } from '../../memory/workspace.js';
import { Interner, MAX_CODE_BITS, MAX_INTERNED } from '../column-encoder.js';
import { CELL_BYTES, type CountRequest, Strategy } from './strategy.js';

/** Many classes for a sink that needs no matrix: each class's hits, misses and false alarms. */
export class Margins extends Strategy {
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
export class Dense extends Strategy {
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
export class Mistakes extends Strategy {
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

  override emitAll(): boolean {
    const { workspace, encoders, sink } = this.request;
    if (!sink.addCounts) return false;
    const { cells } = this;
    const view = (address: number, length: number) => new Int32Array(workspace.bytes.buffer, address, length);
    const [list, rows] = [view(this.at.list, 2 * cells), view(this.table, cells)];
    const [a, b] = [view(this.at.spare, cells), view(this.at.spare + 4 * cells, cells)];
    for (let cell = 0; cell < cells; cell++) {
      a[cell] = list[2 * cell + 1];
      b[cell] = list[2 * cell];
    }
    // The first axis is in order, so its labels get their ids in order too, and seldom need renumbering.
    sink.addCounts(encoders[0].toIds(a), encoders[1].toIds(b), rows);
    rows.fill(0);
    return true;
  }

  emit(cell: number, rows: number): void {
    const { words } = this.request.workspace;
    const place = (this.at.list >> 2) + 2 * cell;
    this.emitCodes(words[place + 1], words[place], 0, rows, rows, rows);
  }
}

/** Cells are numbered as they are met, so the table is as long as the cells that occur. */
export class Sparse extends Strategy {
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
