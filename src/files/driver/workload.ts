// How many threads some files are worth, by their names and sizes.

import type { Threads } from '../../parallel/pool.js';
import type { Input } from './inputs.js';

type Listed = Pick<Input, 'name' | 'size'>;

/** Work is measured in bytes of CSV. A thread reads about this many in the time that another takes to start. */
const WORTH_A_THREAD = 2 ** 25;
const OPENING_A_FILE = 2 ** 18;
/** Typed files may pack any number of rows into few bytes, but a span has many rows. */
const A_SPAN = 2 ** 20;

const GZIP = /\.gz$/i;
const COSTS_OF_A_BYTE: [RegExp, number][] = [
  [GZIP, 8],
  [/\.parquet$/i, 4],
  [/\.(jsonl|ndjson)$/i, 2],
  [/\.(npy|arrows?|feather)$/i, 0.5],
];

const workOf = ({ name, size = 0 }: Listed): number =>
  OPENING_A_FILE + size * (COSTS_OF_A_BYTE.find(([pattern]) => pattern.test(name))?.[1] ?? 1);

/** How many workers to use beside this thread. A stream cannot be opened again, here or in a worker. */
export function workersFor(files: readonly Listed[], most: number, spans = 0): number {
  if (files.some(({ size }) => size === undefined)) return 0;
  const work = files.reduce((total, file) => total + workOf(file), 0);
  return Math.max(0, Math.min(most, Math.floor(Math.max(work, spans * A_SPAN) / WORTH_A_THREAD)) - 1);
}

/** Starts workers before any file is opened, so that they are ready sooner. A gzip file is one job. */
export function hireEarly({ pool, most }: Threads, files: readonly Listed[]): void {
  pool.hire(workersFor(files, files.every(({ name }) => GZIP.test(name)) ? Math.min(most, files.length) : most));
}
