// Work that other threads may share. Without them, the same jobs run here in turn, so the answer never depends on them.

import {
  ARRAY_TYPES,
  arrayLike,
  bytesOf,
  concatenate,
  copyOf,
  type NumericArray,
  setValues,
  typeOf,
} from './arrays.js';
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
  /** At least so many bytes that every thread can read, for as long as the crew is lent. They need not be zeros. */
  allocate(bytes: number): SharedArrayBuffer;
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

/** An array of the same type, on other memory. */
export function viewLike<T extends NumericArray>(like: T, buffer: ArrayBufferLike, byte: number, length: number): T {
  const Type = ARRAY_TYPES[typeOf(like)] as unknown as new (buffer: ArrayBufferLike, byte: number, length: number) => T;
  return new Type(buffer, byte, length);
}

/** A smaller array is seldom read by several threads, and is cheap to copy when it is. */
const WORTH_SHARING = 2 ** 18;

function sharedLike<T extends NumericArray>(like: T, length: number): T | undefined {
  const bytes = length * like.BYTES_PER_ELEMENT;
  return crew && bytes >= WORTH_SHARING ? viewLike(like, crew.allocate(bytes), 0, length) : undefined;
}

/** Zeros for an array that jobs will read. It is shared if there is a crew, which saves copying it. */
export function arrayForJobs<T extends NumericArray>(like: T, length: number): T {
  const shared = sharedLike(like, length);
  if (shared) bytesOf(shared).fill(0);
  return shared ?? arrayLike(like, length);
}

function joinShared<T extends NumericArray>(pieces: readonly T[]): T | undefined {
  const whole = sharedLike(
    pieces[0],
    pieces.reduce((total, { length }) => total + length, 0),
  );
  for (let index = 0, at = 0; whole && index < pieces.length; at += pieces[index++].length)
    setValues(whole, pieces[index], at);
  return whole;
}

/** Arrays of one type end to end, for any number of `runJobs` to read with no further copy. */
export const forJobs = <T extends NumericArray>(...pieces: T[]): T =>
  pieces.length === 1 && isShared(pieces[0]) ? pieces[0] : (joinShared(pieces) ?? concatenate(pieces));

/** Always a copy, and a shared one if there is a crew. */
export const copyForJobs = <T extends NumericArray>(array: T): T => joinShared([array]) ?? copyOf(array);
