// The entry `acierto/files`: prediction files of any supported format, in Node and in browsers.

import type { Report } from '../api/typed-report.js';
import type { Columns } from '../dataset/inputs/types.js';
import { selectEngine } from '../engine/engine.js';
import type { Label } from '../label.js';
import type { BadRows } from '../tally/provenance.js';
import { rolesOf } from './batches.js';
import { type BlobOptions, blobReading, type FileSource, type SeparateFiles } from './blobs.js';
import { withFiles } from './driver/file-set.js';
import { readWhole } from './driver/read.js';
import { onBatch } from './driver/refusals.js';
import { toInputs } from './loaded.js';
import { checkWhole, readReport } from './reading.js';
import { describeFindings } from './schema/findings.js';
import { usualColumns } from './schema/names.js';
import type { Format } from './table.js';

export type { BlobOptions, FileSource, SeparateFiles } from './blobs.js';
export type { ColumnChoice, FileOptions, Progress } from './options.js';
export type { Format } from './table.js';
export { serveFiles, WorkerPool } from './workers.js';

/** The report on a file, which is read a piece at a time. */
export async function evaluateFile(input: FileSource | SeparateFiles, options: BlobOptions = {}): Promise<Report> {
  return readReport(blobReading(input, options));
}

export interface LoadedFile {
  columns: Columns;
  /** The classes of the columns of a matrix, when the file's names gave them. Pass them on as `labels`. */
  labels?: readonly Label[];
  /** With `skipBadRows`, the rows that were passed over. */
  badRows?: BadRows;
  /** What was worked out about the file, where that is not the obvious reading. */
  guesses: readonly string[];
}

/** A file's columns whole, checked as for a report, to be given to `evaluate` or `ranking`. */
export async function loadFile(input: FileSource | SeparateFiles, options: BlobOptions = {}): Promise<LoadedFile> {
  const { whole, plan, name, provenance } = await readWhole(blobReading(input, options));
  const roles = rolesOf(plan, whole.fields);
  return onBatch(plan, whole, name, () => {
    checkWhole(roles, plan);
    const columns = toInputs(roles, selectEngine(plan.options.engine));
    return {
      columns,
      labels: plan.options.labels,
      badRows: provenance.badRows,
      guesses: describeFindings(plan.findings),
    };
  });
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
