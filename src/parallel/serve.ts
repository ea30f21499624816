// A worker's side of the pool: it takes the jobs of each round until none is left.

import { isShared } from '../engine/jobs.js';
import { buffersOf } from './arrays.js';
import { IS_STOPPED, NEXT, type Order, REPLIES, type Reply } from './messages.js';

export interface Session {
  /** The outcome's arrays are transferred. Undefined gives the job up. */
  run(index: number): unknown;
  close?(): Promise<void>;
}

/** Starts on a round's input. A long job asks `isStopped` as it goes, since no worker is ever stopped from outside. */
export type Task = (input: never, isStopped: () => boolean) => Session | Promise<Session>;

/** Returns what to call with each order. */
export function serve(
  tasks: Readonly<Record<string, Task>>,
  post: (reply: Reply, transfer: ArrayBuffer[]) => void,
): (order: Order) => void {
  const waiting = new Map<number, (index: number) => void>();

  function take(round: number, counters: Int32Array): number | Promise<number> {
    if (isShared(counters)) return Atomics.add(counters, NEXT, 1);
    post({ kind: 'ask', round }, []);
    return new Promise((resolve) => waiting.set(round, resolve));
  }

  function reply(message: Reply, counters: Int32Array): void {
    post(message, buffersOf(message));
    Atomics.add(counters, REPLIES, 1);
    Atomics.notify(counters, REPLIES);
  }

  async function work({ round, task, input, count, counters }: Order & { kind: 'begin' }): Promise<void> {
    const session = await tasks[task](input as never, () => Atomics.load(counters, IS_STOPPED) === 1);
    try {
      for (let index = await take(round, counters); index < count; index = await take(round, counters))
        reply({ kind: 'done', round, index, outcome: await session.run(index) }, counters);
    } finally {
      await session.close?.();
    }
  }

  return (order) => {
    const { round } = order;
    if (order.kind === 'begin') {
      work(order).catch((error: Error) => reply({ kind: 'failed', round, reason: error.message }, order.counters));
      return;
    }
    waiting.get(round)?.(order.index);
    waiting.delete(round);
  };
}
