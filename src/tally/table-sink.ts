import type { LabelSink } from '../dataset/count.js';
import type { CellTable } from './cells.js';

/** Counts into a tally's two tables. */
export class TableSink implements LabelSink {
  lacksAnswers = false;
  private readonly undos: (() => void)[];

  constructor(
    private readonly cells: CellTable,
    private readonly skipped: CellTable,
  ) {
    this.undos = [cells.checkpoint(), skipped.checkpoint()];
  }

  add(truth: number, predicted: number, group: number, rows: number, weight: number, square: number): void {
    this.cells.add(truth, predicted, group, rows, weight, square);
  }

  addCounts(truth: Int32Array, predicted: Int32Array, rows: Int32Array): void {
    this.cells.addCounts(truth, predicted, rows);
  }

  skip(group: number, rows: number, hasTruth = false): void {
    this.lacksAnswers ||= hasTruth;
    this.skipped.add(0, 0, group, rows, rows, rows);
  }

  undo(): void {
    for (const undo of this.undos) undo();
  }
}
