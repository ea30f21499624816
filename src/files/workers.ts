// Reading a Blob on Web Workers. The application starts them, since only its bundler knows where their script will lie.

import { checkOptions, rule, wholeNumber } from '../options/check.js';
import type { Threads } from '../parallel/pool.js';
import { serveWeb, type WebWorker, webPool } from '../parallel/web.js';
import type { Input } from './driver/inputs.js';
import { filesTask } from './driver/piece-reader.js';
import { blobSource } from './io/source.js';

export function blobInput(address: { blob: Blob; name: string }): Input {
  const { blob, name } = address;
  return { name, size: blob.size, address, open: () => blobSource(blob, name) };
}

const RULES = {
  start: rule((value) => typeof value === 'function', 'a function that returns a new Worker'),
  threads: wholeNumber(1, 1024),
};

/** Workers for `evaluateFile` and `loadFile`. They start when a file is large enough, and serve later calls too. */
export class WorkerPool {
  /** @internal */
  readonly threads: Threads;

  /**
   * `start` returns a new `Worker`, whose script calls `serveFiles()`. `threads` is the most to use, the calling one
   * included: all cores by default.
   */
  constructor(start: () => WebWorker, threads: number = navigator.hardwareConcurrency) {
    checkOptions({ start: start ?? null, threads }, RULES);
    this.threads = { pool: webPool(start), most: threads };
  }

  /** Ends the workers. A later call starts new ones. */
  close(): void {
    this.threads.pool.close();
  }
}

/** All that the script of a `WorkerPool`'s worker has to call. */
export function serveFiles(): void {
  serveWeb({ files: filesTask(blobInput) });
}
