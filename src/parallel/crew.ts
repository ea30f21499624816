// The engine's jobs on a pool, over shared memory. The calling thread takes jobs too, and blocks only for the last few.

import { selectEngine } from '../engine/engine.js';
import type { Crew, Job } from '../engine/jobs.js';
import type { EngineChoice } from '../options/types.js';
import { inSharedMemory } from './arrays.js';
import type { Threads } from './pool.js';
import { Round } from './round.js';
import type { Session } from './serve.js';

/** A blocked thread cannot hear that a worker has died, so after this long it does that worker's job itself. */
const PATIENCE_MS = 5000;

export interface CrewInput {
  job: string;
  inputs: readonly unknown[];
  engine: EngineChoice | undefined;
}

/** Undefined if there are no threads to lend. `choice` is the engine that workers are to use. */
export function crewOf(threads: Threads | undefined, choice: EngineChoice | undefined): Crew | undefined {
  if (!threads?.pool.sharesMemory || threads.most < 2) return undefined;
  const run: Crew['run'] = (engine, job, inputs) => {
    type Output = ReturnType<typeof job.run>;
    const input: CrewInput = { job: job.name, inputs: inSharedMemory(inputs), engine: choice };
    const workers = Math.min(threads.most, inputs.length) - 1;
    const round = new Round<Output>(threads.pool, workers, { task: 'engine', input, count: inputs.length });
    const { outcomes } = round;
    try {
      for (let index = round.take(); index !== undefined; index = round.take())
        outcomes.set(index, job.run(engine, inputs[index]));
      return inputs.map((own, index) => {
        round.block(index, PATIENCE_MS);
        return outcomes.get(index) ?? job.run(engine, own);
      });
    } finally {
      round.leave();
    }
  };
  return { size: threads.most, run };
}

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
