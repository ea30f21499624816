// Work that other threads may share. Without them, the same jobs run here in turn, so the answer never depends on them.

import { ARRAY_TYPES, type NumericArray, typeOf } from './arrays.js';
import type { Engine } from './engine.js';

/**
 * A pure function of plain data. It only reads its input, since it may be run twice. The arrays of its output move to
 * the calling thread, so they must be its own: not views of its input, or of an engine's memory.
 */
export interface Job<Input, Output> {
  readonly name: string;
  run(engine: Engine, input: Input): Output;
}

export interface Crew {
  /** The most threads that it uses, this one included. */
  readonly size: number;
  /** Runs a job on each input, on this thread and on others, and returns when all are done. */
  run<Input, Output>(engine: Engine, job: Job<Input, Output>, inputs: readonly Input[]): Output[];
}

let crew: Crew | undefined;

/** Lends other threads to synchronous work. */
export function withCrew<T>(lent: Crew | undefined, work: () => T): T {
  const before = crew;
  crew = lent;
  try {
    return work();
  } finally {
    crew = before;
  }
}

/** Only work whose cut cannot change its answer may be cut by this. Other work is cut by its size alone. */
export const threadCount = (): number => crew?.size ?? 1;

/** The outputs, in the order of the inputs. */
export function runJobs<Input, Output>(engine: Engine, job: Job<Input, Output>, inputs: readonly Input[]): Output[] {
  const lent = inputs.length > 1 ? crew : undefined;
  return withCrew(undefined, () => lent?.run(engine, job, inputs) ?? inputs.map((input) => job.run(engine, input)));
}

export const isShared = ({ buffer }: ArrayBufferView): boolean => buffer[Symbol.toStringTag] === 'SharedArrayBuffer';

/** Zeros of the same type, in memory that every thread can read. */
export function sharedLike<T extends NumericArray>(like: T, length: number): T {
  const Type = ARRAY_TYPES[typeOf(like)] as unknown as new (buffer: SharedArrayBuffer) => T;
  return new Type(new SharedArrayBuffer(length * like.BYTES_PER_ELEMENT));
}

/** Zeros for an array that jobs will read. It is shared if there are threads to share it with, which saves copying it. */
export const arrayForJobs = <T extends NumericArray>(like: T, length: number): T =>
  crew ? sharedLike(like, length) : (new ARRAY_TYPES[typeOf(like)](length) as T);
