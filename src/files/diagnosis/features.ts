// Which of a file's other columns to search for slices.

import { type Column, isNested, type NamedColumn } from '../../dataset/column.js';
import { canServe, MAX_VALUES } from '../../diagnosis/slices/features.js';
import type { Engine } from '../../engine/engine.js';
import { AciertoError } from '../../errors/error.js';
import { isMissing } from '../../label.js';
import { NUMBERS, TIMES, UNREADABLE } from '../filter/measures.js';
import { cellAt } from '../raw-cells.js';
import { findColumn, USUAL_NAMES, usualColumns } from '../schema/names.js';
import type { Plan } from '../schema/plan.js';
import type { Table } from '../table.js';

const TOO_MANY = `lists, or text with more than ${MAX_VALUES} values`;
const PROBED_ROWS = 1000;

/** Why a column is not worth reading, as far as the first rows of a typed file show. Those of text cost little to read. */
async function probe(table: Table, column: string): Promise<string | undefined> {
  const head = table.only?.(Array.from({ length: PROBED_ROWS }, (_, row) => row)) ?? table;
  const texts = new Set<unknown>();
  for await (const { rows, columns } of head.read([{ column, use: 'number' }])) {
    if (isNested(columns[0])) return TOO_MANY;
    if (!columns[0].dictionary || head === table) break;
    const cell = rows > 0 ? cellAt(columns[0], 0) : null;
    if (NUMBERS.ofCell(cell) === UNREADABLE && TIMES.ofCell(cell) === UNREADABLE) texts.add(cell);
  }
  return texts.size > 0.9 * PROBED_ROWS ? TOO_MANY : undefined;
}

/** Each column that has no role, with the reason to pass it over if one is known. `mayProbe` if the table can be read twice. */
export async function otherColumns(
  table: Table,
  plan: Plan,
  mayProbe: boolean,
): Promise<Map<string, string | undefined>> {
  const used = new Set(plan.fields.flatMap(({ columns }) => columns));
  const roles = Object.keys(USUAL_NAMES) as (keyof typeof USUAL_NAMES)[];
  const outputs = new Set(roles.flatMap((role) => usualColumns(table, role)));
  const isTyped = table.format === 'parquet' || table.format === 'arrow';
  const reasons = new Map<string, string | undefined>();
  for (const column of table.columns.filter((name) => name !== '' && !used.has(name))) {
    try {
      findColumn(table, column);
      if (outputs.has(column)) reasons.set(column, "named like the truth or a model's output");
      else reasons.set(column, isTyped && mayProbe ? await probe(table, column) : undefined);
    } catch (error) {
      if (!(error instanceof AciertoError)) throw error;
      reasons.set(column, 'not readable as one column');
    }
  }
  return reasons;
}

function varies(column: Column): boolean {
  const cell = (row: number): unknown => (isMissing(cellAt(column, row)) ? null : cellAt(column, row));
  const first = cell(0);
  for (let row = 1; row < column.rows; row++) if (cell(row) !== first) return true;
  return false;
}

/** Why a column that was read is no feature. A dropped one has no rows. */
export function whyNoFeature(engine: Engine, name: string, column: NamedColumn): string | undefined {
  if (column.rows === 0) return TOO_MANY;
  if (canServe(engine, name, column)) return undefined;
  return varies(column) ? 'an id, or free text' : 'one value';
}
