// The files of one call, opened and planned. Every way of reading files starts here.

import { AciertoError } from '../../errors/error.js';
import { explained } from '../../errors/guard.js';
import { option, say } from '../../errors/wording.js';
import type { Threads } from '../../parallel/pool.js';
import type { FileBatch } from '../batches.js';
import { conditionsOf } from '../filter/conditions.js';
import { splitDerived } from '../filter/derived.js';
import { mayMatch, withFilter } from '../filter/filtered.js';
import { type Tick, ticker } from '../io/progress.js';
import { closeAll, type Source, totalSize } from '../io/source.js';
import type { Request } from '../options.js';
import { type Model, modelArgument } from '../schema/models.js';
import { findColumns, listOf } from '../schema/names.js';
import { type Field, makePlan, type Plan } from '../schema/plan.js';
import type { Table } from '../table.js';
import { hintsFor } from './hints.js';
import { type Input, type Inputs, listInputs, type RoleInput } from './inputs.js';
import { Tables } from './tables.js';
import { hireEarly } from './workload.js';

/** What to read, and how. */
export interface Reading {
  inputs: Inputs;
  request: Request;
  /** Compared models, which stand in for the request's predictions and scores. */
  models?: readonly Model[];
  threads?: Threads;
  /** Columns that the caller names beside the roles. */
  names?: readonly string[];
  /** Adds to the plan before any row is read. A function that it returns is lent every batch, so all are then read on this thread. */
  amend?(plan: Plan, table: Table): ((batch: FileBatch) => void) | undefined;
}

export interface FileSet {
  /** For messages. */
  name: string;
  /** Files joined by role are one table. */
  tables: Tables;
  /** Refuses if the columns' roles are not clear. */
  makePlan(): Plan;
  tick: Tick;
  signal?: AbortSignal;
  threads?: Threads;
}

type Opened = Pick<FileSet, 'name' | 'tables' | 'makePlan'>;

/** Opens the files for `use`, and closes them. A file that changed meanwhile outweighs both its result and its refusal. */
export async function withFiles<T>(reading: Reading, use: (files: FileSet) => Promise<T>): Promise<T> {
  const { request, threads } = reading;
  const inputs = 'alike' in reading.inputs ? { alike: mayHoldRows(reading.inputs.alike, request) } : reading.inputs;
  const { signal } = request.watch;
  const listed = listInputs(inputs);
  let opened: Opened | undefined;
  try {
    const tick = ticker(request.watch, totalSize(listed.map(({ size }) => size)));
    if (threads && 'alike' in inputs) hireEarly(threads, listed);
    opened = await ('alike' in inputs ? openAlike(inputs.alike, reading) : openByRole(inputs.byRole, reading));
    return await use({ ...opened, tick, signal, threads });
  } catch (error) {
    signal?.throwIfAborted();
    throw explained(error);
  } finally {
    await opened?.tables.close();
    for (const input of listed) input.checkUnchanged?.();
  }
}

/** Without the files that the filter rules out by their folders. One always stays, so that the columns are checked. */
function mayHoldRows(inputs: readonly Input[], { reading }: Request): readonly Input[] {
  const conditions = conditionsOf(reading);
  const kept = inputs.filter(({ partition = {} }) => mayMatch(partition, conditions));
  return kept.length > 0 ? kept : inputs.slice(0, 1);
}

async function openAlike(
  inputs: readonly Input[],
  { request: given, models = [], names = [] }: Reading,
): Promise<Opened> {
  const { by } = given.roles;
  const request = by ? { ...given, roles: { ...given.roles, by: listOf(by).flatMap(splitDerived) } } : given;
  if (request.reading.id !== undefined) {
    throw new AciertoError(
      'invalid-option',
      say`${option('id')} joins separate files.`,
      say`Give no data file, and name a file for ${option('truth')} and one for ${option('predicted')} or ${option('scores')}.`,
    );
  }
  const tables = new Tables(inputs, hintsFor(request, [...models.map(({ name }) => name), ...names]));
  const { table } = await tables.open(0);
  const fieldOf = (model: Model): Field => ({
    role: model.role,
    argument: modelArgument(model),
    columns: findColumns(table, model.name),
  });
  return {
    name: inputs.length > 1 ? `${table.name} and ${inputs.length - 1} more` : table.name,
    tables,
    makePlan: () => makePlan(table, request, models.map(fieldOf)),
  };
}

async function openByRole(roles: readonly RoleInput[], { request, names }: Reading): Promise<Opened> {
  const { openSeparate } = await import('../join/separate.js');
  const sources: Source[] = [];
  try {
    for (const { input } of roles) sources.push(input.open());
    const files = roles.map(({ input, ...role }, file) => ({ ...role, source: sources[file] }));
    const { table, plan } = await openSeparate(files, request);
    // With no size, the joined table is read once from front to back, as a stream is.
    const joined: Input = { name: table.name, open: () => sources[0] };
    const hints = hintsFor(request, names);
    const tables = new Tables([joined], hints, { table: withFilter(table, hints), sources });
    return { name: table.name, tables, makePlan: () => plan };
  } catch (error) {
    await closeAll(sources);
    throw error;
  }
}
