// The typed arrays within plain data, which cross between threads without the copy that posting would make.

import { isNumericArray, type NumericArray } from '../engine/arrays.js';
import { type Crew, isShared, viewLike } from '../engine/jobs.js';

const holdsObjects = (value: unknown): value is object =>
  Array.isArray(value) || (typeof value === 'object' && value !== null && value.constructor === Object);

/** Those that are not in shared memory. */
function privateArraysIn(value: unknown, found: NumericArray[] = []): NumericArray[] {
  if (isNumericArray(value)) {
    if (!isShared(value)) found.push(value);
  } else if (holdsObjects(value)) {
    for (const part of Array.isArray(value) ? value : Object.values(value)) privateArraysIn(part, found);
  }
  return found;
}

/** The buffers to transfer with a value whose arrays are its own. */
export const buffersOf = (value: unknown): ArrayBuffer[] => [
  ...new Set(privateArraysIn(value).map(({ buffer }) => buffer as ArrayBuffer)),
];

/** The same data, with its arrays in shared memory. Of each buffer, the stretch that they cover is copied once. */
export function inSharedMemory<T>(value: T, allocate: Crew['allocate']): T {
  const stretches = new Map<ArrayBufferLike, { start: number; end: number }>();
  for (const { buffer, byteOffset, byteLength } of privateArraysIn(value)) {
    const { start, end } = stretches.get(buffer) ?? { start: Infinity, end: 0 };
    // Starting on a multiple of 8 keeps every view aligned.
    stretches.set(buffer, {
      start: Math.min(start, byteOffset - (byteOffset % 8)),
      end: Math.max(end, byteOffset + byteLength),
    });
  }
  if (stretches.size === 0) return value;
  const room = ({ start, end }: { start: number; end: number }): number => 8 * Math.ceil((end - start) / 8);
  const shared = allocate([...stretches.values()].reduce((total, stretch) => total + room(stretch), 0));
  const shifts = new Map<ArrayBufferLike, number>();
  let at = 0;
  for (const [buffer, stretch] of stretches) {
    new Uint8Array(shared, at).set(new Uint8Array(buffer, stretch.start, stretch.end - stretch.start));
    shifts.set(buffer, at - stretch.start);
    at += room(stretch);
  }
  const moved = (part: unknown): unknown => {
    if (Array.isArray(part)) return part.map(moved);
    if (holdsObjects(part)) return Object.fromEntries(Object.entries(part).map(([key, own]) => [key, moved(own)]));
    if (!isNumericArray(part) || isShared(part)) return part;
    return viewLike(part, shared, part.byteOffset + (shifts.get(part.buffer) as number), part.length);
  };
  return moved(value) as T;
}
