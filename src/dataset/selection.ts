import type { NumericArray } from '../engine/arrays.js';
import { arrayLike, bytesOf } from '../engine/arrays.js';
import { keepRows, tabulate } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { axisOfIds } from './axis.js';
import type { Column } from './column.js';
import { takeRows } from './column-rows.js';
import { rowNumbers } from './take.js';

/** Some of a dataset's rows: those that have a given mark. */
export class Selection {
  private numbers: Uint32Array | undefined;

  /** `marks` has a byte a row, and `count` of them are `wanted`. */
  constructor(
    private readonly engine: Engine,
    private readonly marks: Uint8Array,
    private readonly wanted: number,
    readonly count: number,
  ) {}

  /** Counts the marks once, and returns the selection of any of them. */
  static byMark(engine: Engine, marks: Uint8Array): (wanted: number) => Selection {
    const counts = new Map<number, number>();
    tabulate(engine, [axisOfIds(marks)], undefined, {
      add: (mark, _b, _c, rows) => counts.set(mark, (counts.get(mark) ?? 0) + rows),
    });
    return (wanted) => new Selection(engine, marks, wanted, counts.get(wanted) ?? 0);
  }

  get isAll(): boolean {
    return this.count === this.marks.length;
  }

  /** Each selected row's number among all the rows. */
  get rows(): Uint32Array {
    this.numbers ??= this.of(rowNumbers(this.marks.length));
    return this.numbers;
  }

  /** From row-major values of any width. If every row is selected, the array itself. */
  of<T extends NumericArray>(values: T): T {
    if (this.isAll) return values;
    const kept = arrayLike(values, this.count * (values.length / this.marks.length));
    if (kept.length > 0) keepRows(this.engine, bytesOf(values), this.marks, this.wanted, bytesOf(kept));
    return kept;
  }

  ofColumn<T extends Column>(column: T): T {
    if (column.lists) return takeRows(column, this.rows);
    const { values, validity } = column;
    return { ...column, rows: this.count, values: this.of(values), validity: validity && this.of(validity) };
  }
}
