import { F64, type FloatArray, rowsOf, typeOf } from '../arrays.js';
import { type Axis, type CellSink, COUNTING_RUN, SUMMING_RUN } from '../engine.js';
import { Coder } from './coder.js';
import { CELL_BYTES, chooseMethod, type Job, type Method } from './methods.js';
import { WINDOW_ROWS, type Workspace } from './workspace.js';

const DRAIN_CELLS = WINDOW_ROWS / 2;

/** One pass over some axes. Counts gather in the workspace's table, which is drained whenever the method changes. */
export class Tabulation {
  private readonly job: Job;
  private method: Method;
  private undrained = 0;
  private weightsAreValid = true;

  constructor(
    workspace: Workspace,
    private readonly axes: readonly Axis[],
    private readonly weights: FloatArray | undefined,
    sink: CellSink,
  ) {
    const coders = axes.map((axis, index) => new Coder(axis, workspace, index));
    this.job = {
      workspace,
      coders,
      rows: axes[0].length,
      weighted: weights !== undefined,
      cellBytes: weights ? (sink.margins ? CELL_BYTES.sum : CELL_BYTES.moments) : CELL_BYTES.count,
      sink,
    };
    this.method = chooseMethod(this.job);
  }

  /** False at a bad weight. Leaves the table at zero, even if the sink or an axis throws. */
  run(): boolean {
    try {
      for (let start = 0; start < this.job.rows && this.weightsAreValid; ) start = this.countWindow(start);
      this.drain();
      return this.weightsAreValid;
    } finally {
      if (this.undrained) this.discard();
    }
  }

  /** Returns the row that the next window starts at. */
  private countWindow(start: number): number {
    const { coders, rows } = this.job;
    if (this.undrained && this.isDue()) {
      this.drain();
      if (!this.weightsAreValid) return start;
      for (const coder of coders) if (coder.isFull) coder.restart();
      this.method = chooseMethod(this.job);
    }
    let end = this.load(start, Math.min(rows, start + this.windowRows(start)));
    let keys = this.method.count(end - start);
    // Widening takes a window of ordinary length, so a long one that does not fit is halved, to a multiple of 64 rows.
    while (!keys && end - start > WINDOW_ROWS) {
      end = this.load(start, start + ((end - start) >> 7) * 64);
      keys = this.method.count(end - start);
    }
    while (!keys) {
      this.drain();
      if (!this.weightsAreValid) return end;
      for (const coder of coders) coder.widen();
      this.method = chooseMethod(this.job);
      keys = this.method.count(end - start);
    }
    this.undrained += end - start;
    if (this.weights) this.weigh(keys, rowsOf(this.weights, start, end));
    return end;
  }

  /** Array types are known only once a window is loaded. */
  private windowRows(start: number): number {
    const isLong = start > 0 && this.method.onBytes && this.job.coders.every((coder) => coder.isPlainBytes);
    return isLong ? this.method.longRows : WINDOW_ROWS;
  }

  private load(start: number, end: number): number {
    for (let index = 0; index < this.axes.length; index++)
      this.job.coders[index].load(this.axes[index].read(start, end));
    return end;
  }

  private weigh(keys: number, weights: FloatArray): void {
    const { workspace, cellBytes } = this.job;
    const { kernels, at } = workspace;
    const address =
      typeOf(weights) === F64
        ? workspace.place(weights, F64, at.weights)
        : workspace.writeDoubles(weights, at.weights, at.sums);
    const { onBytes, table, laneBytes } = this.method;
    if (!kernels.weigh(onBytes ? 1 : 4, keys, address, weights.length, cellBytes, table, laneBytes))
      this.weightsAreValid = false;
  }

  private isDue(): boolean {
    const { cells, laneBytes, isFull } = this.method;
    const run = this.weights ? Math.max(SUMMING_RUN * (laneBytes ? 4 : 1), 4 * cells) : COUNTING_RUN;
    return this.undrained >= run || isFull || this.job.coders.some((coder) => coder.isFull);
  }

  /** Hands every cell that holds rows to the sink. */
  private drain(): void {
    if (this.undrained === 0) return;
    const { method, weights } = this;
    const { kernels, at, words, doubles } = this.job.workspace;
    const [drained, sums] = [at.drained >> 2, at.sums >> 3];
    method.settle();
    for (let from = 0; from < method.cells; from += DRAIN_CELLS) {
      const to = Math.min(method.cells, from + DRAIN_CELLS);
      const count = weights
        ? kernels.drainWeights(at.table, this.job.cellBytes, from, to, at.drained, at.sums)
        : kernels.drainCounts(at.table, from, to, at.drained);
      for (let index = 0; index < count; index++) {
        const rows = words[drained + 2 * index + 1];
        const weight = weights ? doubles[sums + 2 * index] : rows;
        if (!(weight < Infinity)) this.weightsAreValid = false;
        method.emit(words[drained + 2 * index], rows, weight, weights ? doubles[sums + 2 * index + 1] : rows);
      }
    }
    if (this.weightsAreValid) this.undrained = 0;
  }

  private discard(): void {
    const { bytes, at } = this.job.workspace;
    this.method.settle();
    bytes.fill(0, at.table, at.table + this.method.cells * this.job.cellBytes);
  }
}
