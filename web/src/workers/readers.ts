// The columns of some roles, from files or from the sample.

import type { ColumnInput, Columns, ModelColumns } from 'acierto';
import { type LoadedFile, type LoadInput, type LoadOptions, loadFile, WorkerPool } from 'acierto/files';
import { askFor } from '../problem.js';
import { generateSample } from '../sample.js';
import type { Files, Model, OnProgress, Roles } from '../types.js';

export const workers = new WorkerPool(() => new Worker(new URL('./reader.ts', import.meta.url), { type: 'module' }));

/** Reads some roles, any models beside them, and other columns. */
export type Reader = (roles: Roles, models: Model[], keep?: string[]) => Promise<LoadedFile>;

export const entriesOf = (roles: Roles) => Object.entries(roles).filter(([, names]) => names.length > 0);
const mapRoles = <T>(roles: Roles, convert: (names: string[], role: string) => T): Record<string, T> =>
  Object.fromEntries(entriesOf(roles).map(([role, names]) => [role, convert(names, role)]));
const mapModels = <T>(models: Model[], convert: (roles: Roles) => T): Record<string, T> | undefined =>
  models.length > 0 ? Object.fromEntries(models.map(({ name, roles }) => [name, convert(roles)])) : undefined;
const oneOrAll = (names: string[]): string | string[] => (names.length === 1 ? names[0] : names);

export function sampleReader(rows: number, onProgress: OnProgress): Reader {
  const sample = generateSample(rows, onProgress);
  const column = (name: string): ColumnInput => sample[name as keyof typeof sample];
  const named = (names: string[] = []) => Object.fromEntries(names.map((name) => [name, column(name)]));
  const columnsOf = (roles: Roles) =>
    mapRoles(roles, ([name, other], role) => {
      if (other) throw askFor('The sample has one label a row, and its two scores come from two models.', role);
      return column(name);
    });
  return async ({ by, ...roles }, models, keep) => ({
    columns: { ...columnsOf(roles), groups: by?.length ? named(by) : undefined } as Columns,
    models: mapModels(models, (roles) => columnsOf(roles) as ModelColumns) ?? {},
    kept: named(keep),
    roles: { ...roles, by },
    guesses: [],
  });
}

export const fileNamed = ({ files }: Files, name: string): File =>
  files.find((file) => name === file.name || name.startsWith(`${file.name}:`)) as File;

export function fileReader(source: Files, isSeparate: boolean, options: LoadOptions): Reader {
  const fileOf = ([first, ...others]: string[], role: string): File => {
    const file = fileNamed(source, first);
    if (others.some((name) => fileNamed(source, name) !== file)) throw askFor('Choose columns of one file.', role);
    return file;
  };
  const columnsIn = (names: string[]): string | string[] | undefined => {
    if (!isSeparate || names[0] === 'none') return oneOrAll(names);
    const columns = names.map((name) => name.slice(fileNamed(source, name).name.length + 1)).filter(Boolean);
    return columns.length > 0 ? oneOrAll(columns) : undefined;
  };
  const filesOf = (roles: Roles) =>
    mapRoles(roles, (names, role) => (names[0] === 'none' ? undefined : fileOf(names, role)));
  return async (roles, models, keep) => {
    const input = isSeparate
      ? ({ ...filesOf(roles), models: mapModels(models, filesOf) } as unknown as LoadInput)
      : source.files;
    const named = mapModels(models, (roles) => mapRoles(roles, columnsIn));
    const loaded = await loadFile(input, { ...options, ...mapRoles(roles, columnsIn), models: named, keep });
    return isSeparate ? { ...loaded, roles } : loaded;
  };
}
