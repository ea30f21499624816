// Truth and predictions in separate files.

import { printable } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { isMultilabel } from '../../options/types.js';
import { hintsFor } from '../driver/hints.js';
import { withDerived } from '../filter/derived.js';
import type { Source } from '../io/source.js';
import { openTable } from '../open.js';
import type { Request } from '../options.js';
import { columnError, findColumns, listOf, usualColumns, whatItHas } from '../schema/names.js';
import { type Field, type Plan, planOf, type Role } from '../schema/plan.js';
import type { Table } from '../table.js';
import { foldName } from '../values/spelling.js';
import { joinTables } from './join.js';
import { isKeyName } from './keys.js';
import { openModelFiles, type StoredModel } from './model-files.js';

/** A file that holds one role. */
export interface RoleFile {
  role: Role;
  /** As the library's errors name it, if not by its role. */
  argument?: string;
  source: Source;
  /** Its columns, if the caller has named them. */
  named?: string;
  /** Set where each file is a model's, and holds its output beside the truth. */
  model?: StoredModel;
}

/** pandas, R and Spark write their row index under these names. */
const isIndex = (column: string): boolean => /^(|unnamed:0|index|indexlevel0|rownames)$/.test(foldName(column));

/** The columns that a file holds for a role: those named, or its only one, or the one with a usual name, or all. */
function columnsOfRole(table: Table, role: Role, named: string | undefined, { options, reading }: Request): string[] {
  if (named !== undefined) return findColumns(table, named);
  const ids = findColumns(table, listOf(reading.id));
  const others = table.columns.filter((column) => !isIndex(column) && !ids.includes(column));
  // Of `class_id,class_name`, either may hold the role. So only a plain `id` is set aside, or a key among scores.
  const isKey = (column: string): boolean =>
    /^(row)?id$/.test(foldName(column)) || (role === 'scores' && isKeyName(column));
  const data = others.filter((column) => !isKey(column));
  const usual = role === 'truth' || role === 'predicted' || role === 'scores' ? usualColumns(table, role) : [];
  if (table.columns.length === 1) return [...table.columns];
  if (data.length === 1 || usual.length === 1) return findColumns(table, data.length === 1 ? data : usual);
  const mayBeMatrix = role === 'scores' || (isMultilabel(options) && (role === 'truth' || role === 'predicted'));
  if (mayBeMatrix && data.length > 1) return findColumns(table, data);
  throw columnError(
    table,
    'has several columns.',
    say`Name the one for ${option(role === 'group' ? 'by' : role)}, as in ${printable(table.name)}:COLUMN. ${whatItHas(table)}`,
  );
}

/** The truth comes first. Closing the sources is left to the caller. */
export async function openSeparate(
  files: readonly RoleFile[],
  request: Request,
): Promise<{ table: Table; plan: Plan }> {
  const models = files.flatMap(({ model, source }) => (model === undefined ? [] : [{ model, source }]));
  if (models.length > 0) return openModelFiles(models, request);
  const [tables, fields]: [Table[], Field[]] = [[], []];
  for (const [file, { role, argument = role, source, named }] of files.entries()) {
    const names = [...listOf(named), ...listOf(request.reading.id)];
    const { derived = [], ...hints } = hintsFor(
      { ...request, roles: {}, reading: { ...request.reading, where: undefined } },
      names,
    );
    const table = withDerived(await openTable(source, { ...hints, isOneRole: true }), derived);
    const columns = columnsOfRole(table, role, named, request);
    // A bare column of groups is called after its file.
    const groupName = (column: string): string =>
      named === undefined && table.columns.length === 1 ? source.name : column;
    tables.push(table);
    if (role === 'group')
      fields.push(
        ...columns.map((column) => ({ role, argument: `groups.${groupName(column)}`, columns: [column], file })),
      );
    else fields.push({ role, argument, columns, file });
  }
  return { table: joinTables(tables, request.reading), plan: planOf(fields, request) };
}
