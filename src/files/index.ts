// The entry `acierto/files`: prediction files of any supported format, in Node and in browsers.

import type { Columns } from '../dataset/inputs/types.js';
import { selectEngine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import { explained } from '../errors/guard.js';
import { show } from '../errors/show.js';
import type { Label } from '../label.js';
import { anything, checkOptions, isRecord } from '../options/check.js';
import type { Report } from '../report/types.js';
import { BatchReader, rolesOf } from './batches.js';
import { ticker } from './io/progress.js';
import {
  blobSource,
  closeAll,
  piecesOfStream,
  type Source,
  streamSource,
  totalProgress,
  totalSize,
} from './io/source.js';
import { openSeparate, type RoleFile } from './join/separate.js';
import { toInputs } from './loaded.js';
import { openTable } from './open.js';
import { type FileOptions, type Request, toRequest } from './options.js';
import { checkWhole, hintsFor, loadWhole, onBatch, reportOnFiles, TallyBuilder } from './reading.js';
import { listOf, usualColumns } from './schema/names.js';
import { makePlan, type Plan } from './schema/plan.js';
import type { Format, Table } from './table.js';

export type { ColumnChoice, FileOptions, Progress } from './options.js';
export type { Format } from './table.js';

/** A `File` is a `Blob`. A stream gives bytes. */
export type FileSource = Blob | ReadableStream<Uint8Array>;

/** A file for each role, such as two .npy arrays. Options of the same names then choose columns within them. */
export interface SeparateFiles {
  truth: FileSource;
  predicted?: FileSource;
  scores?: FileSource;
  confidence?: FileSource;
  weights?: FileSource;
  by?: FileSource;
}

const ROLES = ['truth', 'predicted', 'scores', 'confidence', 'weights', 'by'] as const;

function sourceOf(input: FileSource, signal: AbortSignal | undefined): Source {
  if (typeof (input as Blob)?.arrayBuffer === 'function' && 'size' in input)
    return blobSource(input, (input as File).name || 'the file');
  // Piping lets the signal end a wait for bytes that are not coming.
  if (typeof (input as ReadableStream)?.getReader === 'function') {
    return streamSource(
      piecesOfStream((input as ReadableStream<Uint8Array>).pipeThrough(new TransformStream(), { signal })),
      'the stream',
    );
  }
  throw new AciertoError(
    'invalid-file',
    `The file is ${show(input)}.`,
    'Pass a File, a Blob or a ReadableStream; for paths, use evaluateFiles from acierto/node.',
  );
}

/** `use` gets the table, a way to its plan (which may refuse), and what to call as rows are read. */
async function reading<T>(
  input: FileSource | SeparateFiles,
  options: FileOptions,
  use: (table: Table, plan: () => Plan, onRows: (rows: number) => void) => Promise<T>,
): Promise<T> {
  const request = toRequest(options);
  const { signal } = request.watch;
  const roleFiles =
    isRecord(input) && 'truth' in input ? roleFilesOf(input as unknown as SeparateFiles, request) : undefined;
  const sources = roleFiles?.map(({ source }) => source) ?? [sourceOf(input as FileSource, signal)];
  try {
    const tick = ticker(request.watch, totalSize(sources.map(({ size }) => size)));
    const { table, plan } = roleFiles
      ? await openSeparate(roleFiles, request)
      : { table: await openTable(sources[0], hintsFor(request)), plan: undefined };
    const onRows = (rows: number): void => tick(rows, totalProgress(sources));
    return await use(table, () => plan ?? makePlan(table, request), onRows).finally(() => table.close?.());
  } catch (error) {
    signal?.throwIfAborted();
    throw explained(error);
  } finally {
    await closeAll(sources);
  }
}

function roleFilesOf(files: SeparateFiles, { roles, watch }: Request): RoleFile[] {
  checkOptions(files, Object.fromEntries(ROLES.map((role) => [role, anything])));
  return ROLES.filter((role) => role === 'truth' || files[role]).map((role) => ({
    role: role === 'by' ? 'group' : role,
    source: sourceOf(files[role] as FileSource, watch.signal),
    named: listOf(roles[role]).join(',') || undefined,
  }));
}

/** The report on a file, which is read a piece at a time. */
export function evaluateFile(input: FileSource | SeparateFiles, options: FileOptions = {}): Promise<Report> {
  return reading(input, options, async (table, plan, onRows) => {
    const builder = new TallyBuilder(new BatchReader(plan()));
    await builder.add(table, undefined, onRows);
    return reportOnFiles(builder.tally, builder.reader.plan, table.name);
  });
}

export interface LoadedFile {
  columns: Columns;
  /** The classes of the columns of a matrix, when the file's names gave them. Pass them on as `labels`. */
  labels?: readonly Label[];
}

/** A file's columns whole, checked as for a report, to be given to `evaluate` or `ranking`. */
export function loadFile(input: FileSource | SeparateFiles, options: FileOptions = {}): Promise<LoadedFile> {
  return reading(input, options, async (table, planFor, onRows) => {
    const plan = planFor();
    const whole = await loadWhole(new BatchReader(plan), [table], onRows);
    const roles = rolesOf(plan, whole.fields);
    onBatch(plan, whole, table.name, () => checkWhole(roles, plan));
    return { columns: toInputs(roles, selectEngine(plan.options.engine)), labels: plan.options.labels };
  });
}

export interface FileOutline {
  format: Format;
  columns: string[];
  /** The first column with a usual name for each role: a suggestion to show, where `evaluateFile` would refuse to guess. */
  roles: { truth?: string; predicted?: string; scores?: string[] };
}

/** What a file holds, from its first bytes. */
export function inspectFile(input: FileSource, options: FileOptions = {}): Promise<FileOutline> {
  return reading(input, options, async (table) => {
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
