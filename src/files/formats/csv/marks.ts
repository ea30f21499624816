// Decimal marks. A column has one, which its first telling number sets. `1.200` and `1,200` tell nothing by themselves.

import { parseNumber } from '../../values/spelling.js';
import type { Dialect } from './dialect.js';

export type Mark = '.' | ',';

const MAY_GROUP = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
const ONLY_GROUPS = /^[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})+$/;

export const otherMark = (mark: string): Mark => (mark === '.' ? ',' : '.');

/** The decimal mark that a cell shows beyond doubt. */
function markShownBy(cell: string): Mark | undefined {
  const last = /[.,](?=[^.,]*$)/.exec(cell)?.[0] as Mark | undefined;
  if (!last || MAY_GROUP.test(cell) || parseNumber(cell, last) === undefined) return undefined;
  return ONLY_GROUPS.test(cell) ? otherMark(last) : last;
}

/** What one span has shown, beginning with the top of the file. */
export class DecimalMarks {
  private readonly ofColumn = new Map<number, Mark>();
  /** Those of all columns. */
  private readonly shown = new Set<Mark>();
  private readonly hasSemicolons: boolean;

  constructor({ sample, separator }: Pick<Dialect, 'sample' | 'separator'>) {
    this.hasSemicolons = separator === ';';
    for (const row of sample) {
      for (const [column, cell] of row.entries()) if (!this.ofColumn.has(column)) this.learn(column, cell);
    }
  }

  get hasCommas(): boolean {
    return this.shown.has(',');
  }

  /** Undefined while the column has had only whole numbers. */
  of(column: number): Mark | undefined {
    return this.ofColumn.get(column);
  }

  /** Whether the cell has set the column's mark. */
  learn(column: number, cell: string): boolean {
    const mark = markShownBy(cell);
    if (mark) {
      this.ofColumn.set(column, mark);
      this.shown.add(mark);
    }
    return !!mark;
  }

  /**
   * Settles a column that has only cells such as `1.200`, by the rest of the file. A point is a decimal one unless the
   * file has decimal commas, which semicolons suggest. Returns the mark if the cell is such a one.
   */
  assume(column: number, cell: string): Mark | undefined {
    if (!MAY_GROUP.test(cell)) return undefined;
    const expectsCommas = this.hasCommas || (this.hasSemicolons && !this.shown.has('.'));
    // In a file that has both marks, the one that the cell lacks has it refused.
    const mark = this.shown.size > 1 ? otherMark(cell.at(-4) as string) : expectsCommas ? ',' : '.';
    this.ofColumn.set(column, mark);
    return mark;
  }
}
