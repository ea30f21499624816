// A worker takes as long to start as the command does, so for a large file one is started before the rest has loaded.

import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

/** From this size on, text is read on several threads. */
export const LARGE_FILE = 2 ** 26;

let spare: Worker | undefined;

const startWorker = (): Worker => new Worker(new URL('./worker.cjs', import.meta.url), { execArgv: [] });

function isLargeText(word: string): boolean {
  try {
    return /\.(csv|tsv|jsonl)$/i.test(word) && statSync(word).size >= LARGE_FILE;
  } catch {
    return false;
  }
}

/** A guess from the command's words, before they are parsed. A spare that is never taken does no harm. */
export function startSpareFor(words: readonly string[]): void {
  if (
    words[0] === 'compare' ||
    !words.some(isLargeText) ||
    /--threads[ =]1\b/.test(words.join(' ')) ||
    availableParallelism() < 2
  )
    return;
  spare = startWorker();
  spare.unref();
  // One that fails before it is taken is replaced, and the failure is then met again.
  spare
    .on('error', () => {})
    .on('exit', () => {
      spare = undefined;
    });
}

/** A worker that waits for its assignment. */
export function takeWorker(): Worker {
  const worker = spare ?? startWorker();
  spare = undefined;
  worker.ref();
  return worker;
}
