// A file for each model.

import { AciertoError } from '../../errors/error.js';
import { hintsFor } from '../driver/hints.js';
import type { Source } from '../io/source.js';
import { openTable } from '../open.js';
import type { Request, RoleChoices } from '../options.js';
import { fieldsOfModels } from '../schema/models.js';
import { findColumns, listOf } from '../schema/names.js';
import { type Field, makePlan, type Plan } from '../schema/plan.js';
import type { Table } from '../table.js';
import { joinTables } from './join.js';

/** A file that holds the truth and one model's output. */
export interface ModelFile {
  model: string;
  source: Source;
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
  const hints = hintsFor(request);
  const names = [...hints.names, ...listOf(request.reading.id)];
  for (const { source } of files) tables.push(await openTable(source, { ...hints, names }));
  const plans = tables.map((table) => makePlan(table, { ...request, roles: choicesFor(table, tables, request.roles) }));
  const fields = fieldsOfModels(
    plans.map((plan, file): [string, Field[]] => [files[file].model, plan.fields.map((field) => ({ ...field, file }))]),
  );
  const notes = new Map(plans.flatMap((plan) => plan.notes).map((note) => [note.message, note]));
  const guessedScore = plans.find((plan) => plan.guessedScore)?.guessedScore;
  return {
    table: joinTables(tables, request.reading),
    plan: { ...plans[0], fields, guessedScore, notes: [...notes.values()] },
  };
}
