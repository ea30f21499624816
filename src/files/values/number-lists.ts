// Lists of numbers, to any depth, that are written in one cell each.

import type { Column, NamedColumn } from '../../dataset/column.js';
import { valueAt } from '../../dataset/column.js';
import { columnOfArray } from '../../dataset/inputs/arrays.js';
import { isMissing } from '../../label.js';
import { withoutTypes } from './list-spelling.js';
import { parseNumber, spellsMissing } from './spelling.js';

const TOKEN = /[[\]()]|[^\s,;|[\]()]+/g;

/** As JSON, Python or NumPy print them, or with no brackets. What is no number stays text, for the library to refuse. */
export function parseNumberList(text: string): unknown[] {
  const open: unknown[][] = [[]];
  for (const token of withoutTypes(text).match(TOKEN) ?? []) {
    const list = open[open.length - 1];
    if (token === '[' || token === '(') list.push(open[open.push([]) - 1]);
    else if (token !== ']' && token !== ')') list.push(parseNumber(token) ?? token);
    else if (open.length > 1) open.pop();
    else return [text];
  }
  const [items] = open;
  return open.length > 1 ? [text] : items.length === 1 && Array.isArray(items[0]) ? items[0] : items;
}

function listIn(cell: unknown): unknown[] | null {
  if (typeof cell !== 'string') return isMissing(cell) ? null : [cell];
  return cell.trim() !== '' && spellsMissing(cell.trim()) ? null : parseNumberList(cell);
}

export function numberLists(column: NamedColumn): Column {
  const lists = Array.from({ length: column.rows }, (_, row) => listIn(valueAt(column, row)));
  return columnOfArray(lists, column.argument, 'number');
}
