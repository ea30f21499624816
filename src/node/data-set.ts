// The files of one evaluation: several alike, or one for each role.

import { AciertoError } from '../errors/error.js';
import { explained } from '../errors/guard.js';
import { option, say } from '../errors/wording.js';
import { closeAll, type Source, totalSize } from '../files/io/source.js';
import { openSeparate } from '../files/join/separate.js';
import { type OpenHints, openTable } from '../files/open.js';
import type { Request } from '../files/options.js';
import { hintsFor } from '../files/reading.js';
import { checkModels, type Model, modelArgument } from '../files/schema/models.js';
import { findColumns, listOf } from '../files/schema/names.js';
import { type Field, makePlan, type Plan, type Role } from '../files/schema/plan.js';
import type { Table } from '../files/table.js';
import { expandFolders } from './folders.js';
import { openPath, STANDARD_INPUT, sizeOf, splitPath } from './paths.js';

export interface OpenFile {
  table: Table;
  sources: Source[];
}

/** Opens files by their number, and keeps the last one open, since its spans come one after another. */
export class Files {
  private current: { index: number; file: OpenFile } | undefined;

  constructor(
    readonly paths: readonly string[],
    readonly hints: OpenHints,
    first?: OpenFile,
  ) {
    this.current = first && { index: 0, file: first };
  }

  async open(index: number): Promise<OpenFile> {
    if (this.current?.index === index) return this.current.file;
    await this.close();
    const source = openPath(this.paths[index]);
    const table = await openTable(source, this.hints).catch(async (error) => {
      await source.close();
      throw error;
    });
    this.current = { index, file: { table, sources: [source] } };
    return this.current.file;
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    current?.file.table.close?.();
    await closeAll(current?.file.sources ?? []);
  }
}

export interface DataSet {
  /** For messages. */
  name: string;
  files: Files;
  /** Of each file, where known. */
  sizes: (number | undefined)[];
  plan: Plan;
}

function checkInputOnce(paths: readonly string[]): void {
  if (paths.indexOf(STANDARD_INPUT) === paths.lastIndexOf(STANDARD_INPUT)) return;
  throw new AciertoError('invalid-option', 'Standard input can be read only once.', 'Save it to a file first.');
}

/** With no paths, each role names a file. With `models`, those stand in for the request's predictions and scores. */
export async function withDataSet<T>(
  paths: readonly string[],
  request: Request,
  models: readonly Model[] | undefined,
  use: (dataSet: DataSet) => Promise<T>,
): Promise<T> {
  if (models) checkModels(models);
  let dataSet: DataSet | undefined;
  try {
    dataSet = await (paths.length > 0
      ? openAlike(
          expandFolders(paths).map(({ path }) => path),
          request,
          models ?? [],
        )
      : openByRole(request, models ?? []));
    return await use(dataSet);
  } catch (error) {
    throw explained(error);
  } finally {
    await dataSet?.files.close();
  }
}

async function openAlike(paths: string[], request: Request, models: readonly Model[]): Promise<DataSet> {
  if (request.reading.id !== undefined) {
    throw new AciertoError(
      'invalid-option',
      say`${option('id')} joins separate files.`,
      say`Give no data file, and name a file for ${option('truth')} and one for ${option('predicted')} or ${option('scores')}.`,
    );
  }
  checkInputOnce(paths);
  const hints = hintsFor(request);
  const files = new Files(paths, { ...hints, names: [...hints.names, ...models.map(({ name }) => name)] });
  try {
    const { table } = await files.open(0);
    const fields = models.map(
      (model): Field => ({ role: model.role, argument: modelArgument(model), columns: findColumns(table, model.name) }),
    );
    const name = paths.length > 1 ? `${table.name} and ${paths.length - 1} more` : table.name;
    return { name, files, sizes: paths.map(sizeOf), plan: makePlan(table, request, fields) };
  } catch (error) {
    await files.close();
    throw error;
  }
}

async function openByRole(request: Request, models: readonly Model[]): Promise<DataSet> {
  const { by, ...roles } = request.roles;
  const given = [
    ...Object.entries(roles).flatMap(([role, choice]) =>
      choice ? [{ role: role as Role, argument: role, text: listOf(choice).join(',') }] : [],
    ),
    ...models.map((model) => ({ role: model.role, argument: modelArgument(model), text: model.name })),
    ...listOf(by).map((text) => ({ role: 'group' as const, argument: '', text })),
  ];
  if (given[0]?.role !== 'truth' || !given.some(({ role }) => role === 'predicted' || role === 'scores')) {
    throw new AciertoError(
      'invalid-option',
      'There is no file to read.',
      say`Give a data file; or a file for ${option('truth')}, and one for ${option('predicted')} or ${option('scores')}.`,
    );
  }
  const places = given.map(({ text }) => splitPath(text));
  checkInputOnce(places.map(({ path }) => path));
  const sources: Source[] = [];
  try {
    for (const { path } of places) sources.push(openPath(path));
    const roleFiles = given.map(({ role, argument }, file) => ({
      role,
      argument,
      source: sources[file],
      named: places[file].columns,
    }));
    const { table, plan } = await openSeparate(roleFiles, request);
    const files = new Files([table.name], hintsFor(request), { table, sources });
    return { name: table.name, files, sizes: [totalSize(sources.map(({ size }) => size))], plan };
  } catch (error) {
    await closeAll(sources);
    throw error;
  }
}
