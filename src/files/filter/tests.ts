// Which cells meet a condition.

import { F32, typeOf } from '../../engine/arrays.js';
import { show } from '../../errors/show.js';
import { compareKeys, keyOf, type LabelKey } from '../../label.js';
import type { RawColumn } from '../raw-cells.js';
import { parseLabel, parseNumber } from '../values/spelling.js';
import { CellMap, type CellRule } from './cell-map.js';
import { type Condition, isEquality, type Operator } from './conditions.js';
import { NOT_A, NUMBERS, TIMES, UNREADABLE } from './measures.js';
import { DAY, parseTime } from './times.js';

/** `from <= x < to`, where NaN is no upper end. */
type Range = [from: number, to: number];

/** The next float64 up. */
function above(value: number): number {
  if (value === 0 || value === Infinity) return value ? Number.NaN : Number.MIN_VALUE;
  const bits = new BigInt64Array(Float64Array.of(value).buffer);
  bits[0] += value > 0 ? 1n : -1n;
  return new Float64Array(bits.buffer)[0];
}

const only = (value: number): Range => [value, above(value)];

/** A date stands for its whole day, and `2026-12` for its month. */
function periodOf(text: string): Range {
  const start = parseTime(text);
  if (text.length > 10) return only(start);
  return [start, text.length === 10 ? start + DAY : new Date(start).setUTCMonth(new Date(start).getUTCMonth() + 1)];
}

/** For `!=`, the range that fails. */
function rangeFor(operator: Operator, [start, end]: Range): Range {
  if (operator[0] === '<') return [-Infinity, operator === '<' ? start : end];
  return operator[0] === '>' ? [operator === '>' ? end : start, Number.NaN] : [start, end];
}

/** -1, 0 or 1 as a cell sorts before the value, with it or after it. Cells are spelt as groups are. */
function textRule(condition: Condition): CellRule {
  const wanted = keyOf(parseLabel(condition.value)) as LabelKey;
  const number = parseNumber(condition.value);
  return {
    ofCell(cell) {
      const value = typeof cell === 'string' ? parseLabel(cell) : (cell ?? '');
      if (value === '') return wanted === '' ? 0 : Number.NaN;
      if (typeof value === 'object') return UNREADABLE;
      const key = keyOf(value) ?? (value as number);
      if (isEquality(condition)) return +!(key === wanted || (typeof cell === 'number' && cell === number));
      const isText = typeof key === 'string' && Number.isNaN(parseTime(key)) && !Number.isFinite(parseNumber(key));
      return isText === (typeof wanted === 'string') ? Math.sign(compareKeys(key, wanted)) : UNREADABLE;
    },
  };
}

const isPlainText = (value: unknown): value is string =>
  typeof value === 'string' && /^[!-~]([ -~]*[!-~])?$/.test(value);

export class Test {
  /** The refusal of a cell that cannot be compared. */
  readonly fault: [reason: string, advice: string];
  private readonly cells: CellMap;
  private readonly range: Range;
  /** For a column of Float32, in which 0.1 is a little more than 0.1. */
  private readonly narrowRange: Range;

  constructor(readonly condition: Condition) {
    const { measure, operator, value } = condition;
    const number = parseNumber(value) as number;
    this.cells = new CellMap(measure === 'text' ? textRule(condition) : measure === 'time' ? TIMES : NUMBERS);
    this.range = rangeFor(operator, measure === 'time' ? periodOf(value) : only(measure === 'text' ? 0 : number));
    this.narrowRange = measure === 'number' ? rangeFor(operator, only(Math.fround(number))) : this.range;
    this.fault =
      measure === 'text'
        ? [`which cannot be compared with ${show(value)}.`, 'Compare numbers with a number, and dates with a date.']
        : NOT_A[measure];
  }

  /** Whether a cell of another kind is simply unequal, as "A" is to 1. */
  get allowsAnyCell(): boolean {
    return isEquality(this.condition) && this.condition.measure !== 'text';
  }

  /** Clears the marks of the rows that fail. Returns what each cell was read as; an UNREADABLE one keeps its mark. */
  narrow(column: RawColumn, marks: Uint8Array): Float64Array {
    const results = this.cells.of(column);
    const [from, to] = typeOf(column.values) === F32 ? this.narrowRange : this.range;
    const [flip, undecided] = [+(this.condition.operator === '!='), this.allowsAnyCell ? Number.NaN : UNREADABLE];
    for (let row = 0; row < results.length; row++) {
      const value = results[row];
      marks[row] &= ((+(value >= from) & +!(value >= to)) ^ flip) | +(value === undecided);
    }
    return results;
  }

  /** False only if no value between the bounds can pass. They are numbers, Dates in whole milliseconds, or text. */
  readonly mayMatch = (least: unknown, greatest: unknown): boolean => {
    const { measure, operator, value } = this.condition;
    const overlaps = (low: number, high: number): boolean =>
      [this.range, this.narrowRange].some(([from, to]) => !(high < from || low >= to));
    if (operator === '!=') return true;
    if (measure === 'time')
      return !(least instanceof Date && greatest instanceof Date) || overlaps(+least - 1, +greatest + 1);
    if (measure === 'number')
      return typeof least !== 'number' || typeof greatest !== 'number' || overlaps(least, greatest);
    // Other text has several spellings, which sort apart.
    const isLiteral = operator === '=' && isPlainText(value) && parseLabel(value) === value;
    return !(isLiteral && isPlainText(least) && isPlainText(greatest)) || (least <= value && value <= greatest);
  };
}
