// Workers, started when first needed and kept for later calls. The host says how to start one.

import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import type { Order, Reply } from './messages.js';
import { SharedMemory } from './shared-memory.js';

export interface Thread {
  post(order: Order): void;
  /** Lets it end. */
  close(): void;
  /** Hands over at once the replies that have come, with no turn of the event loop. */
  poll?(): void;
  /** Whether it is in use. Only then may it keep the host alive. */
  hold?(isHeld: boolean): void;
}

export interface Listener {
  onReply(reply: Reply): void;
  /** The thread has ended, or cannot be used again. */
  onEnd(reason: string): void;
}

/** What a pool needs of a round that is under way. */
export interface Member {
  readonly threads: readonly Thread[];
  receive(reply: Reply, from: Thread): void;
  fail(reason: string): void;
}

export const workerFailure = (reason: string): AciertoError =>
  new AciertoError(
    'worker-failed',
    `A worker thread failed (${printable(reason)}), so there is no result.`,
    say`Try ${option('threads', 1)}.`,
  );

export class Pool {
  readonly memory = new SharedMemory();
  private threads: Thread[] = [];
  private readonly rounds = new Map<number, Member>();
  private lastRound = 0;

  /** With `sharesMemory`, threads take jobs from one counter, and need no word from this one between jobs. */
  constructor(
    private readonly start: (listener: Listener) => Thread,
    readonly sharesMemory: boolean,
  ) {}

  /** So many workers, of which some may still be starting. */
  hire(count: number): Thread[] {
    try {
      while (this.threads.length < count) this.threads.push(this.startOne());
    } catch (error) {
      throw workerFailure((error as Error).message);
    }
    return this.threads.slice(0, count);
  }

  /** Returns the round's number. */
  enter(round: Member): number {
    this.rounds.set(++this.lastRound, round);
    for (const thread of round.threads) thread.hold?.(true);
    return this.lastRound;
  }

  leave(round: number): void {
    this.rounds.delete(round);
    this.rest();
  }

  /** After any use. Shared memory is kept only as long as there are workers, whose end lets it go. */
  rest(): void {
    if (this.rounds.size === 0) for (const thread of this.threads) thread.hold?.(false);
    if (this.threads.length === 0) this.memory.clear();
  }

  /** Ends the workers, and fails any call that is using them. A later call starts new ones. */
  close(): void {
    for (const thread of this.threads) this.dismiss(thread, 'its pool was closed');
  }

  private startOne(): Thread {
    const thread = this.start({
      onReply: (reply) => {
        const round = this.rounds.get(reply.round);
        if (round) round.receive(reply, thread);
        else if (reply.kind === 'ask') thread.post({ kind: 'ticket', round: reply.round, index: Infinity });
      },
      onEnd: (reason) => this.dismiss(thread, reason),
    });
    return thread;
  }

  private dismiss(thread: Thread, reason: string): void {
    this.threads = this.threads.filter((other) => other !== thread);
    thread.close();
    this.memory.clear();
    for (const round of this.rounds.values()) if (round.threads.includes(thread)) round.fail(reason);
  }
}

/** A pool, and the most threads that one call may use, its own included. */
export interface Threads {
  pool: Pool;
  most: number;
}
