// The engine's jobs on a pool, over shared memory. The calling thread takes jobs too, and blocks only for the last few.

import { selectEngine } from '../engine/engine.js';
import { type Crew, type Job, withCrew } from '../engine/jobs.js';
import type { EngineChoice } from '../options/types.js';
import { inSharedMemory } from './arrays.js';
import type { Threads } from './pool.js';
import { Round } from './round.js';
import type { Session } from './serve.js';

/** A blocked thread cannot hear that a worker has died, so after this long it does that worker's job itself. */
const PATIENCE_MS = 5000;

const WORTH_A_WORKER = 2 ** 24;

export interface CrewInput {
  job: string;
  inputs: readonly unknown[];
  engine: EngineChoice | undefined;
}

/** Runs synchronous work whose jobs may use the threads, if there are any. `choice` is the engine for the workers. */
export function onThreads<T>(threads: Threads | undefined, choice: EngineChoice | undefined, work: () => T): T {
  if (!threads?.pool.sharesMemory || threads.most < 2) return work();
  const { pool, most } = threads;
  const allocate: Crew['allocate'] = (bytes) => {
    // Jobs will follow, and workers can start while their input is copied.
    pool.hire(Math.min(most - 1, Math.floor(bytes / WORTH_A_WORKER)));
    return pool.memory.take(bytes);
  };
  const run: Crew['run'] = (engine, job, inputs) =>
    pool.memory.lend(() => {
      const input: CrewInput = { job: job.name, inputs: inSharedMemory(inputs, allocate), engine: choice };
      const round = new Round<ReturnType<typeof job.run>>(pool, Math.min(most, inputs.length) - 1, {
        task: 'engine',
        input,
        count: inputs.length,
      });
      return takePart(round, (index) => job.run(engine, inputs[index]));
    });
  try {
    return pool.memory.lend(() => withCrew({ size: most, allocate, run }, work));
  } finally {
    pool.rest();
  }
}

/** Every job's outcome. */
function takePart<Output>(round: Round<Output>, runHere: (index: number) => Output): Output[] {
  const { outcomes, count } = round;
  try {
    for (let index = round.take(); index !== undefined; index = round.take()) outcomes.set(index, runHere(index));
    return Array.from({ length: count }, (_, index) => {
      round.block(index, PATIENCE_MS);
      return outcomes.get(index) ?? runHere(index);
    });
  } finally {
    round.leave();
  }
}

/** Runs no job elsewhere, but what is kept for jobs under it lies in shared memory, for a larger crew to read later. */
export const CREW_OF_ONE: Crew = {
  size: 1,
  allocate: (bytes) => new SharedArrayBuffer(bytes),
  run: (engine, job, inputs) => inputs.map((input) => job.run(engine, input)),
};

/** A worker's side. A job that throws is given up, so that the calling thread meets the error itself. */
export function crewSession(jobs: readonly Job<never, unknown>[], { job, inputs, engine }: CrewInput): Session {
  const known = jobs.find(({ name }) => name === job);
  if (!known) throw new Error(`there is no job called ${job}`);
  return {
    run(index) {
      try {
        return known.run(selectEngine(engine), inputs[index] as never);
      } catch {
        return undefined;
      }
    },
  };
}
