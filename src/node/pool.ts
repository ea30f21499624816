// The one pool of worker threads, which reading and ranking share.

import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { hireEarly } from '../files/driver/workload.js';
import { type Listener, Pool, type Thread, type Threads } from '../parallel/pool.js';

/** A worker that has had no work for this long ends, and so gives its memory back. */
const IDLE_MS = 10_000;

function startThread({ onReply, onEnd }: Listener): Thread {
  // Unlike a worker's own port, this one can be read while this thread is busy or blocked.
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(new URL('./worker.cjs', import.meta.url), {
    workerData: port2,
    transferList: [port2],
    execArgv: [],
    // It prints nothing, and piping its output would open the host's.
    stdout: true,
    stderr: true,
  });
  worker.on('error', ({ message }) => onEnd(message)).on('exit', (status) => onEnd(`exit status ${status}`));
  port.on('message', onReply).on('messageerror', ({ message }) => onEnd(message));
  port.unref();
  let idle: NodeJS.Timeout | undefined;
  const hold = (isHeld: boolean): void => {
    clearTimeout(idle);
    idle = isHeld ? undefined : setTimeout(onEnd, IDLE_MS, 'it was idle').unref();
    if (isHeld) worker.ref();
    else worker.unref();
  };
  hold(false);
  return {
    hold,
    post: (order) => port.postMessage(order),
    poll() {
      for (let reply = receiveMessageOnPort(port); reply; reply = receiveMessageOnPort(port)) onReply(reply.message);
    },
    // With its port closed, the worker has nothing left to wait for.
    close() {
      clearTimeout(idle);
      worker.unref();
      port.close();
    },
  };
}

const pool = /* @__PURE__ */ new Pool(startThread, true);

/** `most` counts the calling thread. */
export const nodeThreads = (most: number = availableParallelism()): Threads => ({ pool, most });

/** For the command, before it loads the code that reads: starts the workers that these paths are plainly worth. */
export function startWorkersFor(paths: readonly string[], most: number | undefined): void {
  const files = paths.filter(existsSync).map((name) => ({ name, size: statSync(name).size }));
  hireEarly(nodeThreads(most), files);
}
