// Comparing the models in files, however they are stored: a column each, a file each, or rows of a long table.

import { basename, dirname, resolve, sep } from 'node:path';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { compareColumns, type FileQuestions } from '../files/comparing.js';
import type { Reading } from '../files/driver/file-set.js';
import type { RoleInput } from '../files/driver/inputs.js';
import { type Read, readWhole, type WholeRead } from '../files/driver/read.js';
import { readingLong, widen } from '../files/join/long-table.js';
import type { Model } from '../files/schema/models.js';
import { addSubjects } from '../files/schema/subjects.js';
import type { Comparison } from '../report/types.js';
import { type FilesOptions, pathReading } from './evaluate.js';
import { checkDistinct } from './folders.js';
import { inputsUnder, titleOf } from './inputs.js';
import { STANDARD_INPUT } from './paths.js';

export interface Layout {
  paths: readonly string[];
  /** The columns of predictions and scores that the caller has named. */
  outputs: readonly Model[];
  /** The column that names each row's model. */
  model?: string;
}

/** Each file's name without its extension, with as few folders as tell them apart, and failing that with its extension. */
export function modelNames(paths: readonly string[]): string[] {
  const stemOf = (path: string): string => basename(resolve(path)).replace(/(?<=.)(\.[a-z]\w*)?(\.gz)?$/i, '');
  const spellings = paths.map((path) => {
    if (path === STANDARD_INPUT) return ['stdin'];
    const folders = dirname(resolve(path)).split(sep);
    const within = (name: string): string[] => [
      name,
      ...folders.map((_, at) => [...folders.slice(-1 - at), name].join('/')),
    ];
    return [...within(stemOf(path)), ...within(basename(path))];
  });
  return spellings.map(
    (own) => own.find((name) => !spellings.some((other) => other !== own && other.includes(name))) ?? own[0],
  );
}

/** Where each model has its own rows, the named columns are those of every model. */
function withOutputs(options: FilesOptions, outputs: readonly Model[]): FilesOptions {
  const twice = outputs.find(({ role }, index) => outputs.findIndex((other) => other.role === role) < index);
  if (!twice) return { ...options, ...Object.fromEntries(outputs.map(({ role, name }) => [role, name])) };
  throw new AciertoError(
    'invalid-option',
    say`With ${option('model')}, all the models have their ${option(twice.role)} in the same place.`,
    'Give it once.',
  );
}

/** The rows of a long table repeat by design, so subjects are only read here, and are watched once there is a row an item. */
function withSubjects(reading: Reading): Reading {
  if (reading.request.roles.clusters !== undefined) return reading;
  return { ...reading, amend: (plan, table) => void addSubjects(plan, table) };
}

async function readModels(
  { paths, outputs, model }: Layout,
  options: FilesOptions,
): Promise<{ read: WholeRead; models: string[] }> {
  if (model !== undefined)
    return widen(await readWhole(readingLong(withSubjects(pathReading(paths, withOutputs(options, outputs))), model)));
  if (outputs.length >= 2 || paths.length < 2)
    return {
      read: await readWhole(withSubjects(pathReading(paths, options, outputs))),
      models: outputs.map(({ name }) => name),
    };
  checkDistinct(paths);
  const models = modelNames(paths);
  const byRole = paths.map((path, index): RoleInput => {
    const parts = inputsUnder([path]);
    return { role: 'truth', input: parts[0], model: { name: models[index], parts } };
  });
  const reading = pathReading(paths, withOutputs(options, outputs));
  return { read: await readWhole(withSubjects({ ...reading, inputs: { byRole } })), models };
}

/** Paired tests need the rows themselves, so the columns are read whole. */
export async function compareFiles(
  layout: Layout,
  options: FilesOptions,
  questions: FileQuestions,
): Promise<Read & { comparison: Comparison }> {
  const { read, models } = await readModels(layout, options);
  return { ...read, name: titleOf(layout.paths, read.name), comparison: compareColumns(read, models, questions) };
}
