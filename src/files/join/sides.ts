// What both kinds of join share.

import type { Column } from '../../dataset/column.js';
import { sliceColumn, takeRows } from '../../dataset/column-rows.js';
import type { Chunk, Table, Wanted } from '../table.js';

/** One file's share of the wanted columns. */
export interface Side {
  table: Table;
  wanted: Wanted[];
  /** Where its columns stand among all that are wanted. */
  places: number[];
  /** The columns that tell its rows apart. They are read after the wanted ones. */
  keys: string[];
}

export const readSide = ({ table, wanted, keys }: Side): AsyncGenerator<Chunk, unknown> =>
  table.read([...wanted, ...keys.map((column): Wanted => ({ column, use: 'id' }))]);

export function sliceRows({ columns, locate }: Chunk, start: number, end: number): Chunk {
  return {
    rows: end - start,
    columns: columns.map((column) => sliceColumn(column, start, end)),
    locate: (row) => locate(start + row, 0),
  };
}

/** The rows that `order` names. */
export function pickRows({ columns, locate }: Chunk, order: Uint32Array): Chunk {
  return {
    rows: order.length,
    columns: columns.map((column) => takeRows(column, order)),
    locate: (row) => locate(order[row], 0),
  };
}

/** Puts one equally long chunk from each side together. */
export function sideBySide(sides: readonly Side[], chunks: readonly Chunk[], badRows: Chunk['badRows']): Chunk {
  const columns: Column[] = [];
  const locators: Chunk['locate'][] = [];
  for (const [side, { places }] of sides.entries()) {
    for (const [index, place] of places.entries())
      [columns[place], locators[place]] = [chunks[side].columns[index], chunks[side].locate];
  }
  return { rows: chunks[0].rows, columns, badRows, locate: (row, wanted) => locators[wanted](row, 0) };
}
