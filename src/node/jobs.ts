// A data set cut into jobs that any thread can do.

import { AciertoError } from '../errors/error.js';
import type { BatchReader } from '../files/batches.js';
import { TallyBuilder } from '../files/reading.js';
import type { Covered, Format, Span } from '../files/table.js';
import type { TallyState } from '../tally/tally.js';
import type { DataSet, Files } from './data-set.js';
import { LARGE_FILE } from './spare-worker.js';

/** A file, or a span of one. Jobs depend on the files alone, so answers and refusals are the same for any number of threads. */
export interface Job {
  file: number;
  span?: Span;
  /** Its share of the stored bytes. */
  bytes: number;
}

/** A job done apart from those before it. With no state it was refused, perhaps only because its start was guessed. */
export interface Outcome {
  index: number;
  rows: number;
  state?: TallyState;
  covered?: Covered;
}

/** A smaller file is one job, and is not opened until then. Parquet may pack millions of rows into less. */
const WORTH_CUTTING = 2 ** 22;
const FEW_FILES = 8;

/** Roughly what one thread reads in the time that a worker takes to start twice over. */
const WORTH_A_WORKER: Partial<Record<Format, number>> = { csv: LARGE_FILE, npy: 2 ** 28, arrow: 2 ** 27 };
const SLOW_FORMAT = 2 ** 23;
/** Numbers take longer to decode than labels do. */
const PARQUET_JOBS = { labels: 64, numbers: 8 };

/** Spans of text are in bytes, and those of Parquet in row groups. */
function share({ start, end }: Span, spans: readonly Span[], size: number): number {
  const last = Math.min(size, spans[spans.length - 1].end);
  return (size * (Math.min(end, last) - start)) / (last - spans[0].start);
}

export async function listJobs({ files, sizes, plan }: DataSet): Promise<{ jobs: Job[]; isWorthThreads: boolean }> {
  const { table: first, sources } = await files.open(0);
  // Standard input and pipes cannot be opened again, here or in a worker.
  if (sizes.includes(undefined))
    return { jobs: sizes.map((size, file) => ({ file, bytes: size ?? 0 })), isWorthThreads: false };
  const jobs: Job[] = [];
  for (const [file, size = 0] of sizes.entries()) {
    const spans =
      size >= WORTH_CUTTING || (first.format === 'parquet' && sizes.length <= FEW_FILES)
        ? (await files.open(file)).table.spans?.()
        : undefined;
    jobs.push(
      ...(spans && spans.length > 1
        ? spans.map((span) => ({ file, span, bytes: share(span, spans, size) }))
        : [{ file, bytes: size }]),
    );
  }
  const bytes = jobs.reduce((total, job) => total + job.bytes, 0);
  const hasNumbers = plan.fields.some(({ role }) => role === 'scores' || role === 'confidence' || role === 'weights');
  // Only the wanted columns of Parquet are read, so its rows say more than its size.
  const isLarge =
    first.format === 'parquet'
      ? jobs.length >= PARQUET_JOBS[hasNumbers ? 'numbers' : 'labels']
      : bytes >= (/\.gz$/i.test(sources[0].name) ? SLOW_FORMAT : (WORTH_A_WORKER[first.format] ?? SLOW_FORMAT));
  return { jobs, isWorthThreads: jobs.length > 1 && isLarge };
}

export async function doApart(
  files: Files,
  reader: BatchReader,
  jobs: readonly Job[],
  index: number,
): Promise<Outcome> {
  const builder = new TallyBuilder(reader);
  let rows = 0;
  try {
    const { table } = await files.open(jobs[index].file);
    const covered = await builder.add(table, jobs[index].span, (more) => {
      rows += more;
    });
    return { index, rows, covered, state: builder.tally.state() };
  } catch (error) {
    if (!(error instanceof AciertoError)) throw error;
    // What a wrong guess taught the reader of a file's cells must not reach the next job.
    await files.close();
    return { index, rows };
  }
}
