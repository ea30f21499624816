// The entry `acierto/node`: files by their paths, on all cores.

import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { reportOnFiles } from '../files/reading.js';
import type { Report } from '../report/types.js';
import { type FilesOptions, tallyFiles } from './evaluate.js';

export type { FilesOptions } from './evaluate.js';

/**
 * The report on files and folders that make one data set. With no paths, each role in the options is `FILE` or
 * `FILE:COLUMN`, and the files are joined by order or by `id`.
 */
export async function evaluateFiles(paths: string | readonly string[], options: FilesOptions = {}): Promise<Report> {
  const list = typeof paths === 'string' ? [paths] : paths;
  if (!Array.isArray(list) || !list.every((path) => typeof path === 'string')) {
    throw new AciertoError('invalid-file', `The paths are ${show(paths)}.`, 'Pass a path, or an array of them.');
  }
  const { tally, plan, name } = await tallyFiles(list, options);
  return reportOnFiles(tally, plan, name);
}
