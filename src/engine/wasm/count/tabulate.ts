import { F64, type FloatArray, rowsOf, typeOf } from '../../arrays.js';
import { type Axis, type CellSink, COUNTING_RUN, SUMMING_RUN } from '../../types.js';
import { besideAxis, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';
import { ColumnEncoder } from './column-encoder.js';
import { chooseStrategy } from './strategies/choose.js';
import { CELL_BYTES, type CountRequest, type Strategy } from './strategies/strategy.js';

const DRAIN_CELLS = WINDOW_ROWS / 2;

export function tabulate(
  main: Workspace,
  axes: readonly Axis[],
  weights: FloatArray | undefined,
  sink: CellSink,
): boolean {
  const workspace = besideAxis(axes[0], main);
  return workspace.withTables(() => new Tabulation(workspace, axes, weights, sink).run());
}

/** One pass over some axes. Counts gather in the workspace's table, which is drained whenever the strategy changes. */
class Tabulation {
  private readonly request: CountRequest;
  private strategy: Strategy;
  private undrained = 0;
  private weightsAreValid = true;

  constructor(
    workspace: Workspace,
    private readonly axes: readonly Axis[],
    private readonly weights: FloatArray | undefined,
    sink: CellSink,
  ) {
    const encoders = axes.map((axis, index) => new ColumnEncoder(axis, workspace, index));
    this.request = {
      workspace,
      encoders,
      rows: axes[0].length,
      weighted: weights !== undefined,
      cellBytes: weights ? (sink.margins ? CELL_BYTES.sum : CELL_BYTES.moments) : CELL_BYTES.count,
      sink,
    };
    this.strategy = chooseStrategy(this.request);
  }

  /** False at a bad weight. Leaves the table at zero, even if the sink or an axis throws. */
  run(): boolean {
    try {
      for (let start = 0; start < this.request.rows && this.weightsAreValid; ) start = this.countWindow(start);
      this.drain();
      return this.weightsAreValid;
    } finally {
      if (this.undrained) this.discard();
    }
  }

  /** Returns the row that the next window starts at. */
  private countWindow(start: number): number {
    const { encoders, rows } = this.request;
    if (this.undrained && this.isDue()) {
      this.drain();
      if (!this.weightsAreValid) return start;
      for (const encoder of encoders) if (encoder.isFull) encoder.restart();
      this.strategy = chooseStrategy(this.request);
    }
    let end = this.load(start, Math.min(rows, start + this.windowRows(start)));
    let keys = this.strategy.count(end - start);
    // Widening takes a window of ordinary length, so a long one that does not fit is halved, to a multiple of 64 rows.
    while (!keys && end - start > WINDOW_ROWS) {
      end = this.load(start, start + ((end - start) >> 7) * 64);
      keys = this.strategy.count(end - start);
    }
    while (!keys) {
      this.drain();
      if (!this.weightsAreValid) return end;
      for (const encoder of encoders) encoder.widen();
      this.strategy = chooseStrategy(this.request);
      keys = this.strategy.count(end - start);
    }
    this.undrained += end - start;
    if (this.weights) this.weigh(keys, rowsOf(this.weights, start, end));
    return end;
  }

  /** Array types are known only once a window is loaded. */
  private windowRows(start: number): number {
    const isLong = start > 0 && this.strategy.onBytes && this.request.encoders.every((encoder) => encoder.isPlainBytes);
    return isLong ? this.strategy.longRows : WINDOW_ROWS;
  }

  private load(start: number, end: number): number {
    for (let index = 0; index < this.axes.length; index++)
      this.request.encoders[index].load(this.axes[index].read(start, end));
    return end;
  }

  private weigh(keys: number, weights: FloatArray): void {
    const { workspace, cellBytes } = this.request;
    const { kernels, at } = workspace;
    const address =
      typeOf(weights) === F64
        ? workspace.place(weights, F64, at.weights)
        : workspace.writeDoubles(weights, at.weights, at.sums);
    const { onBytes, table, laneBytes } = this.strategy;
    if (!kernels.weigh(onBytes ? 1 : 4, keys, address, weights.length, cellBytes, table, laneBytes))
      this.weightsAreValid = false;
  }

  private isDue(): boolean {
    const { cells, laneBytes, isFull } = this.strategy;
    const run = this.weights ? Math.max(SUMMING_RUN * (laneBytes ? 4 : 1), 4 * cells) : COUNTING_RUN;
    return this.undrained >= run || isFull || this.request.encoders.some((encoder) => encoder.isFull);
  }

  /** Hands every cell that holds rows to the sink. */
  private drain(): void {
    if (this.undrained === 0) return;
    const { strategy, weights } = this;
    const { kernels, at, words, doubles } = this.request.workspace;
    const [drained, sums] = [at.drained >> 2, at.sums >> 3];
    strategy.settle();
    const left = strategy.emitAll() ? 0 : strategy.cells;
    for (let from = 0; from < left; from += DRAIN_CELLS) {
      const to = Math.min(strategy.cells, from + DRAIN_CELLS);
      const count = weights
        ? kernels.drainWeights(at.table, this.request.cellBytes, from, to, at.drained, at.sums)
        : kernels.drainCounts(at.table, from, to, at.drained);
      for (let index = 0; index < count; index++) {
        const rows = words[drained + 2 * index + 1];
        const weight = weights ? doubles[sums + 2 * index] : rows;
        if (!(weight < Infinity)) this.weightsAreValid = false;
        strategy.emit(words[drained + 2 * index], rows, weight, weights ? doubles[sums + 2 * index + 1] : rows);
      }
    }
    if (this.weightsAreValid) this.undrained = 0;
  }

  private discard(): void {
    const { bytes, at } = this.request.workspace;
    this.strategy.settle();
    bytes.fill(0, at.table, at.table + this.strategy.cells * this.request.cellBytes);
  }
}
