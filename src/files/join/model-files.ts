// A file for each model.

import { AciertoError } from '../../errors/error.js';
import { hintsFor } from '../driver/hints.js';
import type { Input } from '../driver/inputs.js';
import { Tables } from '../driver/tables.js';
import { sourceOf, splitDerived, withDerived } from '../filter/derived.js';
import type { Source } from '../io/source.js';
import { type OpenHints, openTable } from '../open.js';
import type { Request, RoleChoices } from '../options.js';
import { withPartition } from '../partitions.js';
import { fieldsOfModels } from '../schema/models.js';
import { findColumn, findColumns, listOf } from '../schema/names.js';
import { type Field, makePlan, type Plan } from '../schema/plan.js';
import type { Chunk, Table, Wanted } from '../table.js';
import { joinTables } from './join.js';

/** A file, or the files of a folder, with the truth and one model's output. */
export interface StoredModel {
  name: string;
  parts: readonly Input[];
}

/** `source` is the first part, open. */
interface ModelFile {
  model: StoredModel;
  source: Source;
}

/** The parts as one table, with the columns of the first. */
async function openParts({ model, source }: ModelFile, hints: OpenHints): Promise<Table> {
  const first = withPartition(await openTable(source, hints), model.parts[0].partition ?? {});
  const rest = new Tables(model.parts.slice(1), hints);
  async function* read(wanted: readonly Wanted[]): AsyncGenerator<Chunk, undefined> {
    yield* first.read(wanted);
    try {
      for (const [part, input] of rest.inputs.entries()) {
        const { table } = await rest.open(part);
        yield* table.read(wanted.map((one) => ({ ...one, column: findColumn(table, one.column) })));
        input.checkUnchanged?.();
      }
    } finally {
      await rest.close();
    }
  }
  if (rest.inputs.length === 0) return first;
  return Object.create(first, { name: { value: model.name }, read: { value: read } });
}

function has(table: Table, choice: string): boolean {
  try {
    return findColumns(table, choice).length > 0;
  } catch (error) {
    if (error instanceof AciertoError) return false;
    throw error;
  }
}

/** Weights, clusters, folds and groups need be in only one of the files. */
function choicesFor(table: Table, tables: readonly Table[], roles: RoleChoices): RoleChoices {
  const isWanted = (choice: string): boolean => has(table, choice) || !tables.some((other) => has(other, choice));
  const [weights, clusters, folds] = [roles.weights, roles.clusters, roles.folds].map((choice) =>
    listOf(choice).find(isWanted),
  );
  return { ...roles, weights, clusters, folds, by: listOf(roles.by).filter(isWanted) };
}

/** Each file's columns are found on their own, so their names may differ. Closing the sources is left to the caller. */
export async function openModelFiles(
  files: readonly ModelFile[],
  request: Request,
): Promise<{ table: Table; plan: Plan }> {
  const tables: Table[] = [];
  const roles = { ...request.roles, by: listOf(request.roles.by).flatMap(splitDerived) };
  const { derived = [], ...hints } = hintsFor({ ...request, roles }, listOf(request.reading.id));
  // Rows are filtered once they are paired.
  for (const file of files) tables.push(await openParts(file, { ...hints, where: undefined }));
  const seen = tables.map((table) =>
    withDerived(
      table,
      derived.filter((name) => has(table, sourceOf(name))),
    ),
  );
  const plans = seen.map((table) => makePlan(table, { ...request, roles: choicesFor(table, seen, roles) }));
  const fields = fieldsOfModels(
    plans.map((plan, file): [string, Field[]] => [
      files[file].model.name,
      plan.fields.map((field) => ({ ...field, file })),
    ]),
  );
  const notes = new Map(plans.flatMap((plan) => plan.notes).map((note) => [note.message, note]));
  const guessedScore = plans.find((plan) => plan.guessedScore)?.guessedScore;
  return {
    table: joinTables(tables, request.reading),
    plan: { ...plans[0], fields, guessedScore, notes: [...notes.values()] },
  };
}
