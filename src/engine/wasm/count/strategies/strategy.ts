// A way to count a window of rows into the workspace's table.

import type { CellSink } from '../../../types.js';
import { padded } from '../../memory/heap.js';
import { LONG_WINDOW_BYTES, type Workspace } from '../../memory/workspace.js';
import type { ColumnEncoder } from '../column-encoder.js';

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
export const LONG_INPUT = 2 ** 16;
/** Four copies of a larger table would crowd the cache. */
const MAX_LANE_BYTES = 2 ** 20;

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

  /** Hands the whole table to the sink and clears it, or returns false if its cells must go one by one. */
  emitAll(): boolean {
    return false;
  }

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
