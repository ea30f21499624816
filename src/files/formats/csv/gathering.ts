// The rows of several windows, on their way to being a chunk.

import { type Column, flatColumn } from '../../../dataset/column.js';
import { arrayLike } from '../../../engine/arrays.js';
import type { FileLocation } from '../../../errors/error.js';
import { type BadRows, mergeBadRows } from '../../../tally/provenance.js';
import type { Chunk, Gap, Wanted } from '../../table.js';
import { idColumn } from './ids.js';

/** A wanted column, and where its values gather. */
export interface Target {
  index: number;
  use: Wanted['use'];
  values: Uint8Array | Int32Array | Float64Array;
  /** The ids that are not whole numbers. */
  texts: string[];
}

/** The rows of one window: on consecutive lines from `lines`, or each on the line listed. */
interface LineRun {
  firstRow: number;
  lines: number | Float64Array;
}

/** A line of a window that is not plainly a row. `row` counts the scanner's rows. */
export interface Oddity extends Gap {
  line: number;
}

export class Gathering {
  rows = 0;
  private runs: LineRun[] = [];
  private gaps: Gap[] = [];
  private badRows: BadRows | undefined;

  constructor(
    private readonly file: string,
    readonly targets: readonly Target[],
  ) {}

  /** In cells. A gap takes the memory of several. */
  get size(): number {
    return this.rows * Math.max(1, this.targets.length) + 8 * this.gaps.length;
  }

  /** Where a window's values go. */
  roomIn(target: Target, rows: number): Target['values'] {
    const { values } = target;
    if (this.rows + rows > values.length) {
      target.values = arrayLike(values, Math.max(this.rows + rows, 4 * values.length));
      target.values.set(values.subarray(0, this.rows));
    }
    return target.values.subarray(this.rows, this.rows + rows);
  }

  /** Takes in a window whose values have been written, less the rows that are `dropped`. Both lists are in order. */
  add(rows: number, lines: LineRun['lines'], dropped: readonly number[], oddities: readonly Oddity[]): void {
    let before = 0;
    for (const { row, kind, line } of oddities) {
      while (dropped[before] < row) before++;
      this.gaps.push({ row: this.rows + row - before, kind });
      if (kind === 'bad')
        this.badRows = mergeBadRows(this.badRows, { count: 1, locations: [{ file: this.file, line }] });
    }
    const arrays = dropped.length > 0 ? this.targets.map((target) => this.roomIn(target, rows)) : [];
    for (const values of typeof lines === 'number' ? arrays : [...arrays, lines]) {
      for (const [count, row] of dropped.entries()) values.copyWithin(row - count, row + 1, dropped[count + 1] ?? rows);
    }
    this.runs.push({ firstRow: this.rows, lines });
    this.rows += rows - dropped.length;
  }

  /** `labels` is the text of each code. */
  take(labels: readonly string[]): Chunk {
    const { rows, runs, gaps, badRows } = this;
    const columns = this.targets.map(({ use, values, texts }): Column => {
      const data = values.subarray(0, rows);
      return use === 'id'
        ? idColumn(data as Float64Array, texts.splice(0))
        : flatColumn(data, use === 'label' ? labels : undefined);
    });
    [this.rows, this.runs, this.gaps, this.badRows] = [0, [], [], undefined];
    return { rows, columns, gaps, badRows, locate: locatorIn(this.file, runs) };
  }
}

function locatorIn(file: string, runs: readonly LineRun[]): (row: number) => FileLocation {
  return (row) => {
    const { firstRow, lines } = runs.findLast((run) => run.firstRow <= row) as LineRun;
    return { file, line: typeof lines === 'number' ? lines + row - firstRow : lines[row - firstRow] };
  };
}
