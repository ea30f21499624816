// Columns that play no role, read whole as what they turn out to hold: numbers, times or text. No cell is ever refused.

import { type Column, flatColumn, isNested } from '../../dataset/column.js';
import { copyColumn } from '../../dataset/column-rows.js';
import { joinColumns } from '../../dataset/join-columns.js';
import { MAX_VALUES } from '../../diagnosis/slices/features.js';
import { CellMap, type CellRule } from '../filter/cell-map.js';
import { isJoined, TIMES, UNREADABLE } from '../filter/measures.js';
import type { RawColumn } from '../raw-cells.js';
import type { Field } from '../schema/plan.js';
import type { Table } from '../table.js';
import { parseLabel, parseNumber } from '../values/spelling.js';

/** With `'number'`, a typed format gives its times as numbers, and with `'id'` as text. */
export const otherField = (table: Table, column: string, use: 'number' | 'id'): Field => ({
  role: 'key',
  argument: `kept.${column}`,
  columns: [column],
  asStored: isJoined(table) ? { use: 'id' } : { use, raw: true },
});

const [CR, MINUS, POINT, ZERO] = [13, 45, 46, 48];
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Exact up to 15 digits, and within a few units of the last place beyond. NaN for any other spelling. */
function decimalInBytes(bytes: Uint8Array, start: number, to: number): number {
  const end = bytes[to - 1] === CR ? to - 1 : to;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let digits = 0;
  let point = end;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >>> 0 < 10) digits = 10 * digits + digit;
    else if (bytes[at] === POINT && point === end) point = at;
    else return Number.NaN;
  }
  if (point <= first || point - first > 15 || (bytes[first] === ZERO && point > first + 1)) return Number.NaN;
  return (first > start ? -digits : digits) / POWERS[Math.max(0, end - point - 1)];
}

/** `007` is a code, `true` is a category, and `1,200` may be either of two numbers. */
const AMOUNTS: CellRule = {
  ofCell(cell) {
    if (typeof cell === 'number' || typeof cell === 'bigint' || cell === null) return Number(cell ?? Number.NaN);
    if (typeof cell !== 'string' || /^(0\d|true$|false$|-?[1-9]\d{0,2},\d{3}$)/i.test(cell)) return UNREADABLE;
    return parseNumber(cell) ?? parseNumber(cell, ',') ?? UNREADABLE;
  },
  ofBytes: decimalInBytes,
};

/** Ends a pass over the cells at once. It never leaves this file. */
const UNFIT = Symbol('unfit');

/** Undefined as soon as a cell is unreadable. */
function tryMapping(column: RawColumn, rule: CellRule): Float64Array | undefined {
  const ofCell = (cell: unknown): number => {
    const result = rule.ofCell(cell);
    if (result === UNREADABLE) throw UNFIT;
    return result;
  };
  try {
    return new CellMap({ ...rule, ofCell }).of(column);
  } catch (error) {
    if (error === UNFIT) return undefined;
    throw error;
  }
}

function asCodes(column: RawColumn, most: number): Column | undefined {
  const codeOf = new Map<unknown, number>([[null, 0]]);
  const codes = tryMapping(column, {
    ofCell(cell) {
      const value = cell === '' ? null : cell;
      if (!codeOf.has(value)) codeOf.set(value, codeOf.size);
      return codeOf.size > most + 1 ? UNREADABLE : (codeOf.get(value) as number);
    },
  });
  return codes && flatColumn(codeOf.size > 256 ? new Int32Array(codes) : new Uint8Array(codes), [...codeOf.keys()]);
}

const asMeasure = (column: RawColumn, type: 'time' | undefined): Column | undefined => {
  const values = tryMapping(column, type ? TIMES : AMOUNTS);
  return values && { ...flatColumn(values), type };
};

/** Stands for a column of lists, or of more texts than are wanted. */
const DROPPED = flatColumn(new Uint8Array(0));

/** One batch's cells, in arrays of their own. Without `keepsAll`, those that can be no feature are dropped. */
export function ownCells(column: RawColumn, keepsAll: boolean): Column {
  if (isNested(column)) return keepsAll ? copyColumn(column) : DROPPED;
  if (!column.raw && !column.dictionary) return copyColumn(column);
  const typed = asCodes(column, MAX_VALUES) ?? asMeasure(column, undefined) ?? asMeasure(column, 'time');
  return typed ?? (keepsAll ? (asCodes(column, Infinity) as Column) : DROPPED);
}

/** Only all its parts show what a column holds. It has no rows if any part was dropped. */
export function joinCells(parts: readonly Column[]): Column {
  if (parts.some(({ rows }) => rows === 0)) return DROPPED;
  for (const type of parts.some(isNested) ? [] : ([undefined, 'time'] as const)) {
    const fits = ({ dictionary, type: own }: Column): boolean =>
      dictionary?.every((cell) => (type ? TIMES : AMOUNTS).ofCell(cell) !== UNREADABLE) ?? (own === 'time') === !!type;
    if (parts.every(fits)) return joinColumns(parts.map((part) => (part.dictionary && asMeasure(part, type)) || part));
  }
  const joined = joinColumns(parts);
  const spelt = (cell: unknown): unknown => (typeof cell === 'string' ? parseLabel(cell) : cell);
  return { ...joined, dictionary: joined.dictionary?.map(spelt) };
}
