// One list of jobs, shared between this thread and some of a pool's workers.

import { type Assignment, IS_STOPPED, NEXT, REPLIES, type Reply } from './messages.js';
import { type Member, type Pool, type Thread, workerFailure } from './pool.js';

export class Round<Outcome> implements Member {
  /** By job, until they are merged. Undefined is a job that was given up. */
  readonly outcomes = new Map<number, Outcome | undefined>();
  readonly threads: readonly Thread[];
  readonly count: number;
  private readonly number: number;
  private readonly counters: Int32Array;
  /** The first job, plus those that this thread took and those that workers have answered. */
  private settled: number;
  private failure: string | undefined;
  private wake = (): void => {};

  /** The jobs before `first` are this thread's. */
  constructor(
    private readonly pool: Pool,
    workers: number,
    assignment: Assignment,
    first = 0,
  ) {
    this.count = assignment.count;
    this.counters = new Int32Array(pool.sharesMemory ? new SharedArrayBuffer(12) : new ArrayBuffer(12));
    this.counters[NEXT] = this.settled = first;
    this.threads = pool.hire(workers);
    this.number = pool.enter(this);
    try {
      for (const thread of this.threads)
        thread.post({ kind: 'begin', round: this.number, counters: this.counters, ...assignment });
    } catch (error) {
      this.fail((error as Error).message);
    }
  }

  /** The next job that no thread has taken, if there is one. */
  take(): number | undefined {
    const index = Atomics.add(this.counters, NEXT, 1);
    if (index >= this.count) return undefined;
    this.settled++;
    return index;
  }

  receive(reply: Reply, from: Thread): void {
    if (reply.kind === 'ask') {
      from.post({ kind: 'ticket', round: this.number, index: Atomics.add(this.counters, NEXT, 1) });
    } else if (reply.kind === 'failed') {
      this.fail(reply.reason);
    } else {
      this.outcomes.set(reply.index, reply.outcome as Outcome | undefined);
      this.settled++;
      this.wake();
    }
  }

  fail(reason: string): void {
    this.failure ??= reason;
    this.wake();
  }

  /** Takes in the replies that have come, and throws if a worker has failed. */
  collect(): void {
    for (const thread of this.threads) thread.poll?.();
    if (this.failure !== undefined) throw workerFailure(this.failure);
  }

  /** Waits for a reply, a failure or the signal. */
  async wait(signal?: AbortSignal): Promise<void> {
    if (this.failure !== undefined || signal?.aborted) return;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      signal?.addEventListener('abort', this.wake);
    });
    signal?.removeEventListener('abort', this.wake);
  }

  /** Blocks this thread until a job's outcome has come, or no worker has replied for so many milliseconds. */
  block(index: number, patience: number): void {
    for (let isLate = false; !isLate; ) {
      const replies = Atomics.load(this.counters, REPLIES);
      this.collect();
      if (this.outcomes.has(index)) return;
      isLate = Atomics.wait(this.counters, REPLIES, replies, patience) === 'timed-out';
    }
  }

  /**
   * Calls off the jobs that are left, and waits for workers to put down those that they hold. The process may exit next,
   * and Node can abort if that stops a worker for which V8 is compiling.
   */
  async stop(): Promise<void> {
    Atomics.store(this.counters, IS_STOPPED, 1);
    const taken = Math.min(this.count, Atomics.exchange(this.counters, NEXT, this.count));
    while (this.pool.sharesMemory && this.settled < taken && this.failure === undefined) await this.wait();
    this.leave();
  }

  /** Later replies are dropped. */
  leave(): void {
    Atomics.store(this.counters, NEXT, this.count);
    this.pool.leave(this.number);
  }
}
