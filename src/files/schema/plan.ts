// Which columns play which role.

import { AciertoError } from '../../errors/error.js';
import { show, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import type { Options } from '../../options/types.js';
import { isMultilabel } from '../../options/types.js';
import { noteOf } from '../../report/note.js';
import type { Note } from '../../report/types.js';
import type { ReadingOptions, Request, RoleChoices } from '../options.js';
import type { Table } from '../table.js';
import { respellLabels } from '../values/cell-rules.js';
import { foldName } from '../values/spelling.js';
import { columnError, findColumn, findColumns, listOf, type NamedRole, usualColumns, whatItHas } from './names.js';

export type Role = 'truth' | 'predicted' | 'scores' | 'confidence' | 'weights' | 'group';

/** One argument of the library, and the columns that it is made of. */
export interface Field {
  role: Role;
  /** As the library's errors name it. */
  argument: string;
  columns: string[];
  /** Its file's number, where each role has its own. */
  file?: number;
}

/** Everything needed to read any part of the data the same way. Plain data, so that it can go to another thread. */
export interface Plan {
  fields: Field[];
  options: Options;
  reading: ReadingOptions;
  /** Whether several score columns have been matched to classes, which takes a look at the truth. */
  isMatched: boolean;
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

export function planOf(fields: Field[], { reading, options }: Request): Plan {
  for (const field of fields) checkWidth(field, options);
  return {
    fields,
    options: respellLabels(options, reading.similarLabels === 'merge'),
    reading,
    isMatched: false,
    notes: [],
  };
}

/** With `models`, those fields stand in for predictions and scores. */
export function makePlan(table: Table, request: Request, models: Field[] = []): Plan {
  const { roles } = request;
  const fields: Field[] = [...models];
  for (const role of ['truth', 'predicted', 'scores', 'confidence', 'weights'] as const) {
    const columns = findColumns(table, listOf(roles[role]));
    if (columns.length > 0) fields.push({ role, argument: role, columns });
  }
  for (const column of new Set(findColumns(table, listOf(roles.by))))
    fields.push({ role: 'group', argument: `groups.${column}`, columns: [column] });

  const plan = planOf(fields, request);
  const has = (role: Role): boolean => fields.some((field) => field.role === role);
  const taken = (): string[] => fields.flatMap(({ role, columns }) => (role === 'group' ? [] : columns));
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
  if (!has('predicted') && !has('scores')) findOutputs(table, plan, taken(), has('confidence'));
  return plan;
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

/** As in: truth "obs", predicted "pred". */
export function describeColumns({ fields }: Plan): string {
  return fields.map(({ role, columns }) => `${role === 'group' ? 'by' : role} ${showList(columns, 4)}`).join('; ');
}
