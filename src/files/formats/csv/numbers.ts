// A window's columns of numbers. The scanner parses the usual cells, and leaves the hard ones.

import type { Scanner } from '../../../engine/wasm/scan/scanner.js';
import type { Wording } from '../../../errors/wording.js';
import { parseNumber } from '../../values/spelling.js';
import type { Dialect } from './dialect.js';
import { DecimalMarks, otherMark } from './marks.js';
import { glanceAt } from './text.js';

/** Why a cell is not read. Only one that is no number at all makes a bad row. */
export interface CellFault {
  reason: string;
  advice: Wording;
  value?: string;
  isBadRow?: boolean;
}

/** A column's cell, on its way to being named in a refusal. */
export interface DoubtfulCell {
  column: number;
  row: number;
  value: string;
}

export const UNCLEAR_MARK: CellFault = {
  reason: 'whose mark may be a decimal one or group thousands.',
  advice: 'Write all numbers with one decimal mark and no other.',
};
const LIST: CellFault = {
  reason: 'which is a list and not a number.',
  advice: 'Write a column for each class, or save as Parquet or JSON Lines, which keep lists.',
};
const NO_NUMBER: CellFault = {
  reason: 'which is not a number.',
  advice: 'Correct it, or empty the cell if it is missing.',
  isBadRow: true,
};

/** As a mark, it leaves every cell that has a fraction among the hard ones. */
const NO_MARK = '\0';

export class NumberReader {
  readonly marks: DecimalMarks;

  constructor(
    private readonly scanner: Scanner,
    top: Pick<Dialect, 'sample' | 'separator'>,
  ) {
    this.marks = new DecimalMarks(top);
  }

  /** Returns the hard rows, and the cell whose point had to be assumed a decimal one, if any. */
  parse(column: number, values: Float64Array): { hard: number[]; assumed?: DoubtfulCell } {
    const { scanner, marks } = this;
    const hard = scanner.parseDecimals(column, marks.of(column) ?? NO_MARK, values);
    if (marks.of(column)) return { hard };
    if (hard.some((row) => marks.learn(column, this.textAt(row, column)))) return this.parse(column, values);
    const row = hard.find((row) => marks.assume(column, this.textAt(row, column)));
    if (row === undefined) return { hard };
    const assumed = marks.of(column) === '.' ? { column, row, value: this.textAt(row, column) } : undefined;
    return { ...this.parse(column, values), assumed };
  }

  parseHard(row: number, column: number): number | CellFault {
    const [value, mark] = [this.textAt(row, column), this.marks.of(column) ?? '.'];
    const number = parseNumber(value, mark);
    if (number !== undefined) return number;
    const hasOtherMark = parseNumber(value, otherMark(mark)) !== undefined;
    return { ...(hasOtherMark ? UNCLEAR_MARK : value.startsWith('[') ? LIST : NO_NUMBER), value };
  }

  private textAt(row: number, column: number): string {
    return glanceAt(this.scanner.bytesAt(row, column));
  }
}
