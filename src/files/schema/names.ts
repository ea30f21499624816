// Finding columns by name.

import { AciertoError } from '../../errors/error.js';
import { printable, show, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { suggestion } from '../../options/suggestion.js';
import type { ColumnChoice } from '../options.js';
import type { Table } from '../table.js';
import { foldName } from '../values/spelling.js';
import { keysOfPath } from './paths.js';

export const USUAL_NAMES = {
  truth: ['truth', 'y_true', 'label', 'actual', 'target', 'true_label', 'true_class', 'actual_label', 'ground_truth'],
  predicted: [
    'predicted',
    'prediction',
    'y_pred',
    'pred',
    'predictions',
    'pred_label',
    'predicted_label',
    'predicted_class',
    'y_hat',
  ],
  scores: ['score', 'probability', 'y_score', 'scores', 'prob', 'proba', 'y_prob', 'y_proba'],
};

export type NamedRole = keyof typeof USUAL_NAMES;

type Columns = Pick<Table, 'name' | 'columns' | 'isNested'> & Partial<Pick<Table, 'format'>>;

export function usualColumns({ columns }: Columns, role: NamedRole): string[] {
  const usual = USUAL_NAMES[role].map(foldName);
  return columns.filter((column) => usual.includes(foldName(column)));
}

export const listOf = (choice: ColumnChoice | undefined): readonly string[] =>
  typeof choice === 'string' ? [choice] : (choice ?? []);

/** The end of a refusal: what the file does have. */
export function whatItHas({ columns }: Columns): Wording {
  if (columns.some((column) => /[\ufffd\0]/.test(column)))
    return say`Its header is not UTF-8: name the encoding with ${option('encoding')}, such as windows-1252 or utf-16le.`;
  // By default pandas writes JSON by column, which reads as one record with a key for each row.
  const isByColumn = columns.length > 1 && columns.every((column) => /\D\.\d+$/.test(column));
  const advice = isByColumn ? " If pandas' to_json wrote it, write it again with orient='records'." : '';
  return `Its columns are ${showList(columns, 40)}.${advice}`;
}

export const columnError = (table: Columns, reason: Wording, advice?: Wording): AciertoError =>
  new AciertoError('ambiguous-file', say`${printable(table.name)} ${reason}`, advice);

/** From the strictest: a name as it is, in any letter case, and with any punctuation. */
const FOLDS = [(name: string) => name, (name: string) => name.trim().normalize('NFC').toLowerCase(), foldName];

/** For each fold, the columns that have each name. Made when first needed. */
const indexesOfTables = new WeakMap<readonly string[], Map<string, number[]>[]>();

/** The columns that have a name, by the strictest fold that finds any. */
function indexesNamed(columns: readonly string[], name: string): readonly number[] {
  const maps = indexesOfTables.get(columns) ?? [];
  indexesOfTables.set(columns, maps);
  for (const [level, fold] of FOLDS.entries()) {
    if (!maps[level]) {
      maps[level] = new Map();
      for (const [index, key] of columns.map(fold).entries())
        if (!maps[level].get(key)?.push(index)) maps[level].set(key, [index]);
    }
    const found = maps[level].get(fold(name));
    if (found) return found;
  }
  return [];
}

export const isColumnNumber = (name: string): boolean => /^#[1-9]\d*$/.test(name);

/** Where a column that `findColumn` gave is among a table's columns. */
export const columnIndex = (columns: readonly string[], column: string): number =>
  indexesNamed(columns, column)[0] ?? (isColumnNumber(column) ? Number(column.slice(1)) - 1 : -1);

/** Only these formats' readers can tell columns of one name apart. */
const readsByNumber = ({ format }: Columns): boolean => format === 'csv' || format === 'xlsx';

/** A column's name, or its number where that alone tells it from the others. */
function numbered(table: Columns, number: string): string | undefined {
  const name: string | undefined = table.columns[Number(number.slice(1)) - 1];
  if (name === undefined) return undefined;
  const isUnique = name !== '' && indexesNamed(table.columns, name).length === 1;
  return !isUnique && readsByNumber(table) ? number : lookUp(table, name);
}

/** A name first, then a number such as `#3`, then a path into a nested column. */
function lookUp(table: Columns, name: string): string | undefined {
  const found = indexesNamed(table.columns, name);
  if (found.length === 1) return table.columns[found[0]];
  if (found.length > 1) {
    const numbers = showList(found.map((index) => `#${index + 1}`));
    const advice = readsByNumber(table) ? `Name one by its number: ${numbers}.` : 'Give them different names.';
    throw columnError(table, `has ${found.length} columns named ${show(name)}.`, advice);
  }
  const wanted = name.trim().normalize('NFC');
  if (isColumnNumber(wanted)) return numbered(table, wanted);
  const [top, ...keys] = keysOfPath(wanted);
  const isPath =
    table.isNested &&
    keys.length > 0 &&
    table.columns.some((column) => keysOfPath(column)[0] === top && !column.startsWith(`${top}.`));
  return isPath ||
    (table.isNested && wanted.includes('[') && table.columns.some((column) => column.startsWith(`${top}.`)))
    ? wanted
    : undefined;
}

export function findColumn(table: Columns, name: string): string {
  const found = lookUp(table, name);
  if (found !== undefined) return found;
  const hint = suggestion(name, table.columns);
  throw columnError(
    table,
    `has no column ${show(name)}.`,
    say`${whatItHas(table)}${hint.startsWith('Did') ? ` ${hint}` : ''}`,
  );
}

function matching({ columns }: Columns, pattern: string): string[] {
  const pieces = pattern.split('*').map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, '\\$&'));
  const expression = new RegExp(`^${pieces.join('.*')}$`, 'i');
  return columns.filter((column) => expression.test(column));
}

/** Names, lists with commas, patterns with `*`, and objects that stand for their fields. */
export function findColumns(table: Columns, choice: ColumnChoice): string[] {
  return listOf(choice).flatMap((name) => {
    if (name.includes(',') && indexesNamed(table.columns, name).length === 0)
      return findColumns(table, name.split(','));
    const matches = lookUp(table, name) === undefined ? matching(table, name.includes('*') ? name : `${name}.*`) : [];
    return (matches.length > 0 ? matches : [name]).map((column) => findColumn(table, column));
  });
}
