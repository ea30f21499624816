// The file driver on paths, with Node's threads.

import type { Reading } from '../files/driver/file-set.js';
import { type Read, readTally } from '../files/driver/read.js';
import { FILE_RULES, type FileOptions, toRequest } from '../files/options.js';
import { checkModels, type Model } from '../files/schema/models.js';
import { wholeNumber } from '../options/check.js';
import type { Tally } from '../tally/tally.js';
import { inputsAt, titleOf } from './inputs.js';
import { nodeThreads } from './pool.js';

export interface ThreadOptions {
  /** The most threads to use, this one included. All cores by default. */
  threads?: number;
}

export interface FilesOptions extends FileOptions, ThreadOptions {}

export const THREAD_RULES = { threads: wholeNumber(1, 1024) };

/** What any of the driver's ways of reading takes. */
export function pathReading(paths: readonly string[], options: FilesOptions, models?: readonly Model[]): Reading {
  const request = toRequest(options, { ...FILE_RULES, ...THREAD_RULES });
  if (models) checkModels(models);
  return {
    inputs: inputsAt(paths, request.roles, models ?? []),
    request,
    models,
    threads: nodeThreads(options.threads),
  };
}

/** For the command, which reads once and exits. */
export async function tallyFiles(paths: readonly string[], options: FilesOptions): Promise<Read & { tally: Tally }> {
  let reading = pathReading(paths, options);
  if (options.intervals) reading = (await import('../files/schema/subjects.js')).asksForClusters(reading);
  const read = await readTally(reading, options.threads === 1 ? 'tally' : 'sharedTally');
  // With nothing to rank, the workers can wind down while the report is made, and the exit need not wait for them.
  if (!read.tally.keepsRows) reading.threads?.pool.close();
  return { ...read, name: titleOf(paths, read.name) };
}
