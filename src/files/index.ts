// The entry `acierto/files`: prediction files of any supported format, in Node and in browsers.

import type { Report } from '../api/typed-report.js';
import { type BlobOptions, blobReading, type FileSource, type SeparateFiles } from './blobs.js';
import { withFiles } from './driver/file-set.js';
import { readReport } from './reading.js';
import { usualColumns } from './schema/names.js';
import type { Format } from './table.js';

export type { BlobOptions, FileSource, SeparateFiles } from './blobs.js';
export { type LoadedFile, type LoadInput, type LoadOptions, loadFile } from './load.js';
export type { ColumnChoice, FileOptions, Progress } from './options.js';
export type { Format } from './table.js';
export { serveFiles, WorkerPool } from './workers.js';

/** The report on a file, which is read a piece at a time. */
export async function evaluateFile(input: FileSource | SeparateFiles, options: BlobOptions = {}): Promise<Report> {
  return readReport(blobReading(input, options));
}

export interface FileOutline {
  format: Format;
  columns: string[];
  /** The first column with a usual name for each role: a suggestion to show, where `evaluateFile` would refuse to guess. */
  roles: { truth?: string; predicted?: string; scores?: string[] };
}

/** What a file holds, from its first bytes. */
export async function inspectFile(input: FileSource, options: BlobOptions = {}): Promise<FileOutline> {
  return withFiles(blobReading(input, options), async ({ tables }) => {
    const { table } = await tables.open(0);
    const [[truth], [predicted], [score]] = (['truth', 'predicted', 'scores'] as const).map((role) =>
      usualColumns(table, role),
    );
    return {
      format: table.format,
      columns: table.columns.filter(Boolean),
      roles: { truth, predicted, scores: score && !predicted ? [score] : undefined },
    };
  });
}
