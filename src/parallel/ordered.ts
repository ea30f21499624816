// Jobs are done in any order and merged in theirs, so the result and the first refusal never depend on the threads.

import type { Round } from './round.js';

export interface Merger<Outcome> {
  /** The first job that is not merged yet. */
  readonly next: number;
  /** Does that job here, knowing all that came before it. */
  runNext(): Promise<void>;
  /** Does a later job here, as a worker would. */
  runApart(index: number): Promise<Outcome | undefined>;
  /** Merges the next job's outcome, or does the job again if that will not serve. */
  merge(outcome: Outcome | undefined): Promise<void>;
}

/** This thread merges what it can, and otherwise takes a job like any worker. It waits only when none is left. */
export async function mergeInOrder<Outcome>(
  round: Round<Outcome>,
  merger: Merger<Outcome>,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { outcomes } = round;
  while (merger.next < round.count) {
    signal?.throwIfAborted();
    round.collect();
    const outcome = outcomes.get(merger.next);
    if (outcomes.delete(merger.next)) {
      await merger.merge(outcome);
      continue;
    }
    const index = round.take();
    if (index === undefined) await round.wait(signal);
    else if (index === merger.next) await merger.runNext();
    else outcomes.set(index, await merger.runApart(index));
  }
}
