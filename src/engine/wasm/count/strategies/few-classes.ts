// Counting axes whose codes fit a byte.

import { U16 } from '../../../arrays.js';
import { padded } from '../../memory/heap.js';
import { LONG_WINDOW_BYTES } from '../../memory/workspace.js';
import { CELL_BYTES, type CountRequest, Strategy } from './strategy.js';

export const pairsOf = (radix: number): number => radix * radix * radix * radix;

/** Two 0/1 axes, by three sums. */
export class Binary extends Strategy {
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
export class Nibbles extends Strategy {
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
export class Pairs extends Nibbles {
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
export class Bytes extends Strategy {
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
