// A pool of Web Workers. They share no memory, so a page needs no cross-origin isolation.

import type { Order, Reply } from './messages.js';
import { Pool } from './pool.js';
import { serve, type Task } from './serve.js';

/** As much of a `Worker` as a pool uses. */
export interface WebWorker {
  postMessage(message: unknown): void;
  addEventListener(type: string, listener: (event: Event) => void): void;
  terminate(): void;
}

export function webPool(startWorker: () => WebWorker): Pool {
  return new Pool(({ onReply, onEnd }) => {
    const worker = startWorker();
    worker.addEventListener('message', (event) => onReply((event as MessageEvent<Reply>).data));
    for (const type of ['error', 'messageerror'])
      worker.addEventListener(type, (event) => onEnd((event as ErrorEvent).message ?? 'its script did not load'));
    return { post: (order) => worker.postMessage(order), close: () => worker.terminate() };
  }, false);
}

/** Runs in the worker. */
export function serveWeb(tasks: Readonly<Record<string, Task>>): void {
  const receive = serve(tasks, (reply, transfer) => postMessage(reply, { transfer }));
  addEventListener('message', ({ data }: MessageEvent<Order>) => receive(data));
}
