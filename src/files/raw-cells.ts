// Cells of a text file that stay bytes until they are asked for, as most ids, times and free text never are.

import { type Column, isNested, startOfRow, valueAt } from '../dataset/column.js';
import type { Scanner } from '../engine/wasm/scan/scanner.js';
import { keyOf } from '../label.js';

/** With `raw`, each value is the handle of a cell there. Rows may be taken and selected as those of any column are. */
export interface RawColumn extends Column {
  raw?: RawCells;
}

/** A handle is start × SPAN + length. No cell is as long. */
const SPAN = 2 ** 25;
/** A chunk ends once it holds this many bytes. */
const CHUNK_BYTES = 2 ** 22;

export const startOfCell = (handle: number): number => Math.floor(handle / SPAN) | 0;
export const lengthOfCell = (handle: number): number => (handle - Math.floor(handle / SPAN) * SPAN) | 0;

/** The bytes of one chunk. Whole windows are copied, which is faster than picking cells out of them. */
export class RawCells {
  bytes = new Uint8Array(0);
  private size = 0;
  /** Where the window in hand starts in `bytes`, less where it starts in the scanner. */
  private shift = 0;

  constructor(private readonly decode: (bytes: Uint8Array) => unknown) {}

  get isFull(): boolean {
    return this.size >= CHUNK_BYTES;
  }

  addWindow({ text }: Scanner, from: number, to: number): void {
    const end = this.size + to - from;
    if (end > this.bytes.length) {
      const old = this.bytes.subarray(0, this.size);
      this.bytes = new Uint8Array(2 * end);
      this.bytes.set(old);
    }
    this.bytes.set(text.subarray(from, to), this.size);
    [this.shift, this.size] = [this.size - from, end];
  }

  /** Of a column of the last window. A cell that starts outside it is absent, and has no bytes. */
  writeHandles(scanner: Scanner, column: number, handles: Float64Array): Float64Array {
    const { shift } = this;
    for (let row = 0; row < handles.length; row++) {
      const start = scanner.startAt(row, column);
      handles[row] = start < 0 ? 0 : (start + shift) * SPAN + (scanner.startAt(row, column + 1) - 1 - start);
    }
    return handles;
  }

  /** Ends a chunk. Its cells last until the next window is added. */
  rewind(): void {
    this.size = 0;
  }

  /** Null for an empty cell. */
  cellOf(handle: number): unknown {
    const [start, length] = [startOfCell(handle), lengthOfCell(handle)];
    return length === 0 ? null : this.decode(this.bytes.subarray(start, start + length));
  }
}

const plain = (value: unknown): unknown => (typeof value === 'bigint' ? keyOf(value) : (value ?? null));

/** What the file has in a row: one value, or an array of them. */
export function cellAt(column: RawColumn, row: number): unknown {
  if (column.raw) return column.raw.cellOf(column.values[row] as number);
  if (!isNested(column)) return plain(valueAt(column, row));
  if (column.lists?.validity?.[row] === 0) return null;
  const start = startOfRow(column, row);
  return Array.from({ length: startOfRow(column, row + 1) - start }, (_, at) => plain(valueAt(column, start + at)));
}
