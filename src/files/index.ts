// The entry `acierto/files`: prediction files of any supported format, in Node and in browsers.

import type { Columns } from '../columns/batch.js';
import type { Label } from '../columns/label.js';
import { AciertoError, show } from '../errors.js';
import type { Report } from '../report/types.js';
import { BatchReader, toColumns } from './batches.js';
import { usualColumns } from './names.js';
import { openTable } from './open.js';
import { type FileOptions, type Request, toRequest } from './options.js';
import { makePlan } from './plan.js';
import { ticker } from './progress.js';
import { checkColumns, Gathering, hintsFor, loadWhole, onBatch, reportOnFiles } from './reading.js';
import { blobSource, piecesOfStream, type Source, streamSource } from './source.js';
import type { Format, Table } from './table.js';

export type { ColumnChoice, FileOptions, Progress } from './options.js';
export type { Format } from './table.js';

/** A `File` is a `Blob`. A stream gives bytes. */
export type FileSource = Blob | ReadableStream<Uint8Array>;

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
    `The file is ${show(input)}. Pass a File, a Blob or a ReadableStream; for paths, use evaluateFiles from acierto/node.`,
  );
}

async function withTable<T>(
  input: FileSource,
  options: FileOptions,
  use: (table: Table, request: Request, onRows: (rows: number) => void) => Promise<T>,
): Promise<T> {
  const request = toRequest(options);
  const { signal } = request.watch;
  const source = sourceOf(input, signal);
  try {
    const tick = ticker(request.watch, source.size);
    return await use(await openTable(source, hintsFor(request)), request, (rows) => tick(rows, source.progress));
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await source.close();
  }
}

/** The report on a file, which is read a piece at a time. */
export function evaluateFile(input: FileSource, options: FileOptions = {}): Promise<Report> {
  return withTable(input, options, async (table, request, onRows) => {
    const gathering = new Gathering(new BatchReader(makePlan(table, request)));
    await gathering.add(table, undefined, onRows);
    return reportOnFiles(gathering.tally, gathering.reader.plan, table.name);
  });
}

export interface LoadedFile {
  columns: Columns;
  /** The classes of the columns of a matrix, when the file's names gave them. Pass them on as `labels`. */
  labels?: readonly Label[];
}

/** A file's columns whole, checked as for a report, to be given to `evaluate` or `ranking`. */
export function loadFile(input: FileSource, options: FileOptions = {}): Promise<LoadedFile> {
  return withTable(input, options, async (table, request, onRows) => {
    const plan = makePlan(table, request);
    const whole = await loadWhole(new BatchReader(plan), [table], onRows);
    const columns = toColumns(plan, whole.fields);
    onBatch(plan, whole, table.name, () => checkColumns(columns, plan));
    return { columns, labels: plan.options.labels };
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
  return withTable(input, options, async (table) => {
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
