import { expect } from 'vitest';
import { AciertoError } from '../../src/index.js';

export const ENGINES = ['wasm', 'js'] as const;

/** Seeded, so that a failure repeats. */
export const RUNS = { seed: 2027, numRuns: 60 };

/** FUZZ_RUNS=100000 FUZZ_SEED=7 makes the tests that use these a long fuzzing run. */
const { FUZZ_RUNS, FUZZ_SEED = 1 } = globalThis.process?.env ?? {};
export const fuzzRuns = (usual: number) => ({ seed: Number(FUZZ_SEED), numRuns: Number(FUZZ_RUNS ?? usual) });
export const FUZZ_TIMEOUT = FUZZ_RUNS ? 0 : undefined;

/** Uniform on [0, 1), from a 32-bit xorshift. */
export function random(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** A typed or plain array of `valueAt(row)`. */
export function column(Type, rows: number, valueAt) {
  const values = new Type(rows);
  const isBig = Type.name.startsWith('Big');
  for (let row = 0; row < rows; row++) values[row] = isBig ? BigInt(valueAt(row)) : valueAt(row);
  return values;
}

/** Binary labels with these outcomes. */
export function rowsWith({ tp = 0, fp = 0, fn = 0, tn = 0 }) {
  const truth = [...Array(tp + fn).fill(1), ...Array(fp + tn).fill(0)];
  return { truth, predicted: truth.map((_, row) => +(row < tp || (row >= tp + fn && row < tp + fn + fp))) };
}

function difference(actual, expected, tolerance: number): string | undefined {
  if (actual === expected || Object.is(actual, expected)) return undefined;
  if (typeof expected === 'number' && typeof actual === 'number' && Number.isFinite(expected)) {
    if (Math.abs(actual - expected) <= tolerance * Math.max(1, Math.abs(expected))) return undefined;
  }
  if (typeof expected !== 'object' || !expected || !actual) return ` is ${actual}, not ${expected}`;
  const isList = Array.isArray(expected) || ArrayBuffer.isView(expected);
  if (isList && actual.length !== expected.length) return ` has ${actual.length} entries, not ${expected.length}`;
  for (const key of isList ? expected.keys() : Object.keys(expected)) {
    const found = difference(actual[key], expected[key], tolerance);
    if (found) return `.${key}${found}`;
  }
  return undefined;
}

/** Each field of `expected` is in `actual`, lists are equally long, and numbers agree but for rounding. */
export function expectClose(actual, expected, context = 'value', tolerance = 1e-12): void {
  const found = difference(actual, expected, tolerance);
  expect(found && context + found).toBeUndefined();
}

/** The `AciertoError` that a call throws. */
export function refusal(call: () => unknown): AciertoError {
  try {
    call();
  } catch (error) {
    if (error instanceof AciertoError) return error;
    throw error;
  }
  throw new Error('The call was not refused.');
}
