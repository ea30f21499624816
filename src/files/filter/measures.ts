// Columns read as numbers or as times, for filters and for groups that are worked out.

import { isNested } from '../../dataset/column.js';
import { AciertoError } from '../../errors/error.js';
import type { Wording } from '../../errors/wording.js';
import { cellAt } from '../raw-cells.js';
import { findColumn } from '../schema/names.js';
import type { Chunk, Fault, Table, Wanted } from '../table.js';
import { parseNumber, spellsMissing } from '../values/spelling.js';
import type { CellRule } from './cell-map.js';
import { parseTime, timeInBytes } from './times.js';

/** What a column's cells are taken for. */
export type Measure = 'number' | 'time' | 'text';

/** What a rule gives for a cell that is not of its kind. A missing one is NaN. */
export const UNREADABLE = -Number.MAX_VALUE;

export const NUMBERS: CellRule = {
  ofCell(cell) {
    if (typeof cell === 'string') return parseNumber(cell) ?? UNREADABLE;
    return cell === null ? Number.NaN : typeof cell === 'object' ? UNREADABLE : Number(cell);
  },
  keeps: () => true,
};

export const TIMES: CellRule = {
  ofCell(cell) {
    if (cell === null || cell instanceof Date) return cell?.getTime() ?? Number.NaN;
    if (typeof cell !== 'string') return UNREADABLE;
    const time = parseTime(cell);
    return Number.isNaN(time) && !/^(NaT|None)$/.test(cell) && !spellsMissing(cell.trim()) ? UNREADABLE : time;
  },
  ofBytes: timeInBytes,
  keeps: ({ type }) => type === 'time',
};

export const NOT_A: Record<Exclude<Measure, 'text'>, [reason: string, advice: string]> = {
  number: ['which is not a number.', 'Correct it, or empty the cell if it is missing.'],
  time: ['which is not a date.', 'Write it as 2026-12-01 or 2026-12-01T08:30:00Z. For numbers, use cut(), < or >.'],
};

/** A join holds rows back and reorders them, so it has no undecoded cells and no deferred faults. */
export const isJoined = ({ format }: Table): boolean => format === 'several files';

const READ_AS: Record<Measure, Pick<Wanted, 'use' | 'raw'>> = {
  number: { use: 'number' },
  time: { use: 'number', raw: true },
  text: { use: 'label', raw: true },
};

export function wantedAs(table: Table, name: string, measure: Measure): Wanted {
  const column = findColumn(table, name);
  return isJoined(table) ? { column, use: 'id' } : { column, ...READ_AS[measure], defersFaults: true };
}

/** Refuses a column whose form shows that none of its cells can be taken for the measure. */
export function checkForm({ rows, columns, locate }: Chunk, wanted: number, column: string, measure: Measure): void {
  const refusal = (reason: string, advice: string): AciertoError =>
    new AciertoError('invalid-column', reason, advice, { location: { file: locate(0, wanted).file, column } });
  if (rows === 0) return;
  if (isNested(columns[wanted]))
    throw refusal('holds lists.', `Name one of their items, as in ${column}[0], or another column.`);
  if (columns[wanted].type === 'time' && measure === 'number')
    throw refusal('holds times, and not numbers.', 'Compare it with a date such as 2026-12-01, or group by day().');
}

/** A fault for each cell whose result is UNREADABLE. They must be raised before the next chunk is read. */
export function faultsIn(
  { columns, locate }: Chunk,
  wanted: number,
  column: string,
  results: Float64Array,
  [reason, advice]: readonly [Wording, Wording],
): Fault[] {
  const faults: Fault[] = [];
  for (let row = results.indexOf(UNREADABLE); row >= 0; row = results.indexOf(UNREADABLE, row + 1)) {
    const culprit = () => ({ location: { ...locate(row, wanted), column }, value: cellAt(columns[wanted], row) });
    faults.push({
      row,
      wanted,
      isBadRow: true,
      refusal: () => new AciertoError('invalid-file', reason, advice, culprit()),
    });
  }
  return faults;
}
