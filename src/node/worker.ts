// A worker thread: takes jobs from the shared counter until none is left.

import { parentPort } from 'node:worker_threads';
import { BatchReader } from '../files/batches.js';
import { Files } from './data-set.js';
import { doApart } from './jobs.js';
import type { Assignment } from './threads.js';

async function work({ paths, hints, plan, jobs, counter }: Assignment): Promise<void> {
  const [files, reader] = [new Files(paths, hints), new BatchReader(plan)];
  for (let index = Atomics.add(counter, 0, 1); index < jobs.length; index = Atomics.add(counter, 0, 1)) {
    const outcome = await doApart(files, reader, jobs, index);
    const arrays = outcome.state?.rows.flatMap(Object.values).filter(ArrayBuffer.isView) ?? [];
    parentPort?.postMessage(outcome, [...new Set(arrays.map(({ buffer }) => buffer as ArrayBuffer))]);
  }
  await files.close();
}

// A rejection ends the worker with an error, which fails the run.
parentPort?.once('message', work);
