// The entry `acierto/node`: files by their paths, and arrays, on all cores.

import { evaluate } from '../api/evaluator.js';
import type { AsWritten, Report, ReportOn } from '../api/typed-report.js';
import type { Columns } from '../dataset/inputs/types.js';
import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { readReport } from '../files/reading.js';
import { checkOptions, isRecord } from '../options/check.js';
import type { Options } from '../options/types.js';
import { onThreads } from '../parallel/crew.js';
import { type FilesOptions, pathReading, THREAD_RULES, type ThreadOptions } from './evaluate.js';
import { nodeThreads } from './pool.js';

export type { FilesOptions, ThreadOptions } from './evaluate.js';

/**
 * The report on files and folders that make one data set. With no paths, each role in the options is `FILE` or
 * `FILE:COLUMN`, and the files are joined by order or by `id`.
 */
export async function evaluateFiles(paths: string | readonly string[], options: FilesOptions = {}): Promise<Report> {
  const list = typeof paths === 'string' ? [paths] : paths;
  if (!Array.isArray(list) || !list.every((path) => typeof path === 'string')) {
    throw new AciertoError('invalid-file', `The paths are ${show(paths)}.`, 'Pass a path, or an array of them.');
  }
  return readReport(pathReading(list, options));
}

/** The same report as `evaluate` gives, with the sorting and sweeping of scores shared between threads. */
export function evaluateInParallel<Given extends Columns, Chosen extends Options & ThreadOptions = object>(
  columns: AsWritten<Given, Columns>,
  options?: AsWritten<Chosen, Options & ThreadOptions>,
): Promise<ReportOn<Given, Chosen>>;
export async function evaluateInParallel(columns: Columns, options: Options & ThreadOptions = {}): Promise<Report> {
  if (!isRecord(options as unknown)) return evaluate(columns, options as Options);
  const { threads, ...rest } = options;
  checkOptions({ threads }, THREAD_RULES);
  return onThreads(nodeThreads(threads), rest.engine, () => evaluate(columns, rest));
}
