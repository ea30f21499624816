// Which columns play which role.

import { AciertoError } from '../../errors/error.js';
import { show, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import type { Label } from '../../label.js';
import type { Options } from '../../options/types.js';
import { isMultilabel } from '../../options/types.js';
import { noteOf } from '../../report/note.js';
import type { Note } from '../../report/types.js';
import type { ReadingOptions, Request, RoleChoices } from '../options.js';
import { ROLE_NAMES } from '../options.js';
import type { Table, Wanted } from '../table.js';
import { respellLabels } from '../values/cell-rules.js';
import { foldName } from '../values/spelling.js';
import { countAdvice, countColumn } from './counts.js';
import { addGuesses, describeFindings, type Findings, noFindings } from './findings.js';
import { columnError, findColumn, findColumns, listOf, type NamedRole, usualColumns, whatItHas } from './names.js';
import { storedNames, withStoredNames } from './stored-names.js';

/** A `key` tells rows apart for whoever reads the batches, and is not given to the library. */
export type Role = Exclude<keyof RoleChoices, 'by'> | 'group' | 'key';

/** The roles for which the choice `none` says that there is no such column. */
const MAY_BE_NONE: readonly Role[] = ['weights', 'clusters', 'scoreLabels'];

/** One argument of the library, and the columns that it is made of. */
export interface Field {
  role: Role;
  /** As the library's errors name it. */
  argument: string;
  columns: string[];
  /** The places of the classes that have no column of scores. */
  unscored?: number[];
  /** An unused column that may name each row's scores. */
  namesBeside?: string;
  /** Its file's number, where each role has its own. */
  file?: number;
  /** For a `key` whose cells are wanted as the file has them: how to read it. */
  asStored?: Pick<Wanted, 'use' | 'raw'>;
}

/** Everything needed to read any part of the data the same way. Plain data, so that it can go to another thread. */
export interface Plan {
  fields: Field[];
  options: Options;
  reading: ReadingOptions;
  /** Whether the classes have been settled by the first rows, where they need to be. */
  isMatched: boolean;
  /** Where `labels` came from, if not from the caller: the names of columns, an ordered categorical, or rows that name their scores. */
  labelsFrom?: 'columns' | 'levels' | 'rows';
  /** All the classes, once a first reading has found them. */
  classes?: readonly Label[];
  /** Whether `names` came from the file. */
  areNamesStored?: boolean;
  /** An unused column that may make the file a table of counts. */
  countColumn?: string;
  findings: Findings;
  /** A score column that was picked by its name alone. */
  guessedScore?: string;
  notes: Note[];
}

function usualColumn(table: Table, role: NamedRole, taken: readonly string[]): string | undefined {
  const found = usualColumns(table, role).filter((column) => !taken.includes(column));
  if (found.length <= 1) return found[0] && findColumn(table, found[0]);
  if (new Set(found).size === 1) findColumn(table, found[0]);
  throw columnError(
    table,
    `has more than one column that could be the ${role}: ${showList(found)}.`,
    say`Choose with ${option(role)}. ${whatItHas(table)}`,
  );
}

export const confidenceAdvice = (score: string): Wording =>
  say`If it is the positive class's score, name it with ${option('scores')}. If ${show(score)} is the model's confidence in its own label, name that label's column with ${option('predicted')} and this one with ${option('confidence')}.`;

export function planOf(fields: Field[], { reading, options, classes }: Request): Plan {
  for (const field of fields) checkWidth(field, options);
  return {
    fields,
    options: respellLabels(options, reading.similarLabels === 'merge'),
    reading,
    classes,
    isMatched: false,
    findings: noFindings(),
    notes: [],
  };
}

/** With `models`, those fields stand in for predictions and scores. */
export function makePlan(table: Table, request: Request, models: Field[] = []): Plan {
  const { roles } = request;
  const fields: Field[] = [...models];
  for (const role of ROLE_NAMES) {
    if (role === 'by') continue;
    const isNone = MAY_BE_NONE.includes(role) && roles[role] === 'none' && !table.columns.includes('none');
    const columns = isNone ? [] : findColumns(table, listOf(roles[role]));
    if (columns.length > 0) fields.push({ role, argument: role, columns });
  }
  for (const column of new Set(findColumns(table, listOf(roles.by))))
    fields.push({ role: 'group', argument: `groups.${column}`, columns: [column] });

  const plan = planOf(fields, request);
  const has = (role: Role): boolean => fields.some((field) => field.role === role);
  const taken = (): string[] =>
    fields.flatMap(({ role, columns }) => (['group', 'clusters', 'folds', 'key'].includes(role) ? [] : columns));
  if (!has('truth')) {
    const truth = usualColumn(table, 'truth', taken());
    if (!truth)
      throw columnError(
        table,
        'has no column with a usual name for the truth, such as truth, y_true or label.',
        say`Name it with ${option('truth')}. ${whatItHas(table)}`,
      );
    fields.unshift({ role: 'truth', argument: 'truth', columns: [truth] });
  }
  if (!has('predicted') && !has('scores') && !has('ranked')) findOutputs(table, plan, taken(), has('confidence'));
  if (roles.weights === undefined) findCounts(table, plan);
  if (roles.scoreLabels !== 'none' && !plan.options.elementwise) findNamesOfScores(table, fields);
  findStoredNames(table, plan, request);
  return plan;
}

/** Hugging Face's pipelines sort each row's `scores`, and put their `labels` beside them. */
function findNamesOfScores(table: Table, fields: readonly Field[]): void {
  const used = fields.flatMap(({ role, columns }) => (role === 'key' ? [] : columns));
  for (const field of fields.filter(({ role, columns }) => role === 'scores' && columns.length === 1)) {
    const [column] = field.columns;
    const likely = [
      column.replace(/[^.]*$/, 'labels'),
      column.replace(/scores/i, 'labels'),
      column.replace(/\.score$/, '.label'),
    ];
    // A table lists no fields of a list's records, as in `out: [{ label, score }]`.
    const [, list] = /^(.*)\.score$/.exec(column) ?? [];
    const names = table.columns.includes(list) ? [`${list}.label`] : table.columns;
    field.namesBeside = names.find((name) => likely.includes(name) && !used.includes(name));
  }
}

function findStoredNames(table: Table, plan: Plan, { options, reading }: Request): void {
  const [column] = (plan.fields.find(({ role }) => role === 'truth') as Field).columns;
  const stored = storedNames(table, column);
  if (!stored) return;
  plan.options = respellLabels(withStoredNames(options, stored), reading.similarLabels === 'merge');
  plan.areNamesStored = !options.names && !!plan.options.names;
  if (plan.areNamesStored) addGuesses(plan.findings, ['classes named as stored']);
}

/** Rows with scores seldom repeat, so there a count is suspected only if the file holds nothing else. */
function findCounts(table: Table, plan: Plan): void {
  const used = new Set(plan.fields.flatMap(({ columns }) => columns));
  const unused = table.columns.filter((column) => column !== '' && !used.has(column));
  const column = countColumn(unused);
  if (column === undefined) return;
  const hasScores = plan.fields.some(({ role }) => role === 'scores' || role === 'confidence');
  if (!hasScores || unused.length === 1) plan.countColumn = column;
  plan.notes.push(noteOf('unused-counts', say`Column ${show(column)} was not used. ${countAdvice(column)}`));
}

/** A score beside a predicted label may be the confidence in that label, so it is offered and not taken. */
function findOutputs(table: Table, plan: Plan, taken: string[], needsLabels: boolean): void {
  const predicted = usualColumn(table, 'predicted', taken);
  if (predicted) {
    plan.fields.push({ role: 'predicted', argument: 'predicted', columns: [predicted] });
    const [score] = usualColumns(table, 'scores').filter((column) => !taken.includes(column));
    const message = say`Column ${show(score)} was not used. If it is the positive class's score, name it with ${option('scores')}; if it is the confidence in the predicted label, with ${option('confidence')}.`;
    if (score) plan.notes.push(noteOf('unused-scores', message));
    return;
  }
  const score = needsLabels ? undefined : usualColumn(table, 'scores', taken);
  if (!score) {
    throw columnError(
      table,
      "has no column with a usual name for the model's output, such as predicted, y_pred or score.",
      say`Name it with ${option('predicted')} or ${option('scores')}. ${whatItHas(table)}`,
    );
  }
  if (table.columns.some((column) => foldName(column) === 'label' && !taken.includes(column))) {
    throw columnError(table, `has ${show(score)} beside an unused label column.`, say`${confidenceAdvice(score)}`);
  }
  plan.fields.push({ role: 'scores', argument: 'scores', columns: [score] });
  plan.guessedScore = score;
}

function checkWidth({ role, columns }: Field, options: Options): void {
  if (new Set(columns).size < columns.length)
    throw new AciertoError(
      'invalid-option',
      say`${option(role)} names a column twice: ${showList(columns)}.`,
      'Name each once.',
    );
  if (columns.length === 1 || role === 'scores' || role === 'truth' || (role === 'predicted' && isMultilabel(options)))
    return;
  const advice = role === 'predicted' ? say`Name one; or for 0/1 indicators, set ${option('multilabel')}` : 'Name one';
  throw new AciertoError(
    'invalid-option',
    say`${option(role)} names ${columns.length} columns: ${showList(columns)}.`,
    say`${advice}.`,
  );
}

/** The columns that the caller has named, which help to find a text file's header. */
export const namedColumns = (roles: RoleChoices): string[] => Object.values(roles).flatMap(listOf);

/** The columns and the guesses, as in: truth "obs"; predicted "pred"; lists split at "|". */
export function describeColumns({ fields, findings, reading }: Plan): string {
  const roles = fields
    .filter(({ role }) => role !== 'key')
    .map(({ role, columns }) => `${role === 'group' ? 'by' : role} ${showList(columns, 4)}`);
  const conditions = listOf(reading.where);
  const filter = conditions.length > 0 ? [`where ${conditions.join(' and ')}`] : [];
  return [...roles, ...filter, ...describeFindings(findings)].join('; ');
}
