// A file's columns whole: those of the roles, of any models to compare, and any others that are wanted beside them.

import type { ModelColumns } from '../api/compare.js';
import { withDictionary } from '../dataset/axis.js';
import type { Column } from '../dataset/column.js';
import type { ColumnInput, Columns } from '../dataset/inputs/types.js';
import { type Engine, selectEngine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { isRecord, rule } from '../options/check.js';
import type { Options } from '../options/types.js';
import type { BadRows } from '../tally/provenance.js';
import { rolesOf } from './batches.js';
import { type BlobOptions, blobReading, type FileSource, inputOf, type SeparateFiles } from './blobs.js';
import type { Reading } from './driver/file-set.js';
import { readWhole } from './driver/read.js';
import { onBatch } from './driver/refusals.js';
import { toInput, toInputs } from './loaded.js';
import type { ColumnChoice, RoleChoices } from './options.js';
import { checkWhole } from './reading.js';
import { describeFindings } from './schema/findings.js';
import { type Model, modelArgument } from './schema/models.js';
import { listOf } from './schema/names.js';
import type { Plan } from './schema/plan.js';

/** Each model under its name, with one of the two roles. */
type Models<Choice> = Record<string, { predicted?: Choice; scores?: Choice }>;

/** The parts of one table; or a file for each role, and one for each model. */
export type LoadInput = FileSource | readonly FileSource[] | (SeparateFiles & { models?: Models<FileSource> });

export interface LoadOptions extends BlobOptions {
  /** Models to compare, in place of `predicted` and `scores`. */
  models?: Models<ColumnChoice>;
  /** Other columns to read. Among separate files, they are the truth's. */
  keep?: readonly string[];
}

/** `labels`, `names` and `ignore` are those of the options, or what the file gave. Pass them on with the columns. */
export interface LoadedFile extends Pick<Options, 'labels' | 'names' | 'ignore'> {
  columns: Columns;
  /** For `compare`. */
  models: Record<string, ModelColumns>;
  /** The columns of `keep`: numbers if every cell is one, and otherwise text. */
  kept: Record<string, ColumnInput>;
  /** The columns that play each role, whether they were named or found. */
  roles: Partial<Record<keyof RoleChoices, string[]>>;
  /** With `skipBadRows`, the rows that were passed over. */
  badRows?: BadRows;
  /** What was worked out about the file, where that is not the obvious reading. */
  guesses: readonly string[];
}

const RULES = {
  models: rule((value) => isRecord(value), "an object, as in { old: { scores: 'old' } }"),
  keep: rule((value) => Array.isArray(value) && value.every((name) => typeof name === 'string'), 'an array of names'),
};

/** A file's columns whole, checked as for a report, to be given to `evaluate`, `dataset` or `compare`. */
export async function loadFile(input: LoadInput, options: LoadOptions = {}): Promise<LoadedFile> {
  const [reading, models] = readingOf(input, options);
  const { whole, plan, name, provenance } = await readWhole({ ...reading, keep: options.keep });
  const engine = selectEngine(plan.options.engine);
  const columnOf = (argument: string): Column =>
    whole.fields[plan.fields.findIndex((field) => field.argument === argument)];
  const roles = rolesOf(plan, whole.fields);
  return onBatch(plan, whole, name, () => {
    if (models.size === 0) checkWhole(roles, plan);
    const outputs = Array.from(models, ([name, model]) => {
      const column = { ...columnOf(modelArgument(model)), argument: modelArgument(model) };
      checkWhole({ ...roles, [model.role]: column }, plan);
      return [name, { [model.role]: toInput(column, engine) }];
    });
    const kept = plan.fields.flatMap(({ asStored, columns: [name] }, field) =>
      asStored ? [[name, toInput(withTimesAsText(whole.fields[field], engine), engine)]] : [],
    );
    const { labels, names, ignore } = plan.options;
    return {
      columns: toInputs(roles, engine),
      models: Object.fromEntries(outputs),
      kept: Object.fromEntries(kept),
      roles: columnsByRole(plan),
      labels,
      names,
      ignore,
      badRows: provenance.badRows,
      guesses: describeFindings(plan.findings),
    };
  });
}

function roleOf(name: string, model: Models<unknown>[string]): Model['role'] {
  const roles = (['predicted', 'scores'] as const).filter((role) => model?.[role] !== undefined);
  if (roles.length === 1) return roles[0];
  throw new AciertoError('invalid-option', `The model ${show(name)} needs either predicted or scores.`);
}

function readingOf(input: LoadInput, options: LoadOptions): [Reading, Map<string, Model>] {
  if (isRecord(input) && 'truth' in input) {
    const { models: files = {}, ...shared } = input as Extract<LoadInput, SeparateFiles>;
    const reading = blobReading(shared, options, RULES);
    const models = Object.entries(files).map(([name, given]): Model => ({ name, role: roleOf(name, given) }));
    const inputs = models.map(({ name, role }) => ({
      role,
      argument: modelArgument({ name, role }),
      input: inputOf(files[name][role] as FileSource, options.signal),
      named: listOf(options.models?.[name]?.[role]).join(',') || undefined,
    }));
    const byRole = [...('byRole' in reading.inputs ? reading.inputs.byRole : []), ...inputs];
    return [{ ...reading, inputs: { byRole } }, new Map(models.map((model) => [model.name, model]))];
  }
  const [first, ...others] = [input].flat() as FileSource[];
  const reading = blobReading(first, options, RULES);
  const alike = [first, ...others].map((part) => inputOf(part, options.signal));
  const models = new Map(
    Object.entries(options.models ?? {}).map(([name, given]): [string, Model] => {
      const role = roleOf(name, given);
      return [name, { role, name: listOf(given[role]).join(',') }];
    }),
  );
  return [{ ...reading, inputs: { alike }, models: [...models.values()] }, models];
}

/** Times are held as milliseconds, which would pass for plain numbers. */
function withTimesAsText(column: Column, engine: Engine): Column {
  if (column.type !== 'time') return column;
  const { dictionary = [], ...coded } = withDictionary(engine, column);
  const asText = (time: unknown): string | null =>
    new Date(Number(time ?? Number.NaN)).toJSON()?.replace('T00:00:00.000Z', '') ?? null;
  return { ...coded, type: undefined, dictionary: dictionary.map(asText) };
}

function columnsByRole({ fields }: Plan): LoadedFile['roles'] {
  const roles: LoadedFile['roles'] = {};
  for (const { role, argument, columns } of fields) {
    if (role === 'group') roles.by = [...(roles.by ?? []), ...columns];
    else if (role !== 'key' && argument === role) roles[role] = columns;
  }
  return roles;
}
