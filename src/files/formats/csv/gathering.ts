// The rows of several windows, on their way to being a chunk.

import { flatColumn } from '../../../dataset/column.js';
import { arrayLike } from '../../../engine/arrays.js';
import type { FileLocation } from '../../../errors/error.js';
import { type BadRows, mergeBadRows } from '../../../tally/provenance.js';
import type { RawCells, RawColumn } from '../../raw-cells.js';
import type { Chunk, Fault, Gap, Wanted } from '../../table.js';
import { idColumn } from './ids.js';

/** A wanted column, and where its values gather. */
export interface Target {
  index: number;
  use: Wanted['use'] | 'raw';
  defersFaults?: boolean;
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
  private readonly faults: Fault[] = [];
  private badRows: BadRows | undefined;

  constructor(
    private readonly file: string,
    readonly targets: readonly Target[],
    readonly raw?: RawCells,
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

  /** Takes in the faults of a window, before the window itself. */
  defer(faults: readonly Fault[], dropped: readonly number[]): void {
    let before = 0;
    for (const fault of faults.toSorted((a, b) => a.row - b.row)) {
      while (dropped[before] < fault.row) before++;
      if (dropped[before] !== fault.row) this.faults.push({ ...fault, row: this.rows + fault.row - before });
    }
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
    const columns = this.targets.map(({ use, values, texts }): RawColumn => {
      const data = values.subarray(0, rows);
      if (use === 'raw') return { ...flatColumn(data), raw: this.raw };
      return use === 'id'
        ? idColumn(data as Float64Array, texts.splice(0))
        : flatColumn(data, use === 'label' ? labels : undefined);
    });
    [this.rows, this.runs, this.gaps, this.badRows] = [0, [], [], undefined];
    this.raw?.rewind();
    return { rows, columns, faults: this.faults.splice(0), gaps, badRows, locate: locatorIn(this.file, runs) };
  }
}

function locatorIn(file: string, runs: readonly LineRun[]): (row: number) => FileLocation {
  // Rows are mostly asked for in order, so the search starts at the run before.
  let run = 0;
  return (row) => {
    while (runs[run].firstRow > row) run--;
    while (runs[run + 1]?.firstRow <= row) run++;
    const { firstRow, lines } = runs[run];
    return { file, line: typeof lines === 'number' ? lines + row - firstRow : lines[row - firstRow] };
  };
}
