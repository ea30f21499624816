// Each allocation and each kernel call of a job is made to fail in turn.

import { afterEach, describe, expect, test, vi } from 'vitest';
import { BINARY } from '../../src/engine/wasm/count/generated.js';
import { embedded } from '../../src/engine/wasm/memory/module.js';
import { AciertoError, allocate, compare, Evaluator, evaluate, f1, ranking, rocAuc } from '../../src/index.js';
import { column, random } from './helpers.js';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
});

/** How many more steps succeed before one fails. */
let fuse = Infinity;

function breakAllocations(): void {
  for (const name of ['ArrayBuffer', 'Uint8Array', 'Int32Array', 'Uint32Array', 'Float64Array']) {
    const construct = (Type, parameters) => {
      if (typeof parameters[0] === 'number' && fuse-- === 0) throw new RangeError('Array buffer allocation failed');
      return new Type(...parameters);
    };
    vi.stubGlobal(name, new Proxy(globalThis[name], { construct }));
  }
}

/** A module whose kernels can trap after they have written to their tables. */
function trappingEngine(): WebAssembly.Module {
  const { Instance } = WebAssembly;
  const trapping =
    (kernel) =>
    (...parameters) => {
      const result = kernel(...parameters);
      if (fuse-- === 0) throw new WebAssembly.RuntimeError('unreachable');
      return result;
    };
  vi.spyOn(WebAssembly, 'Instance').mockImplementation(
    class {
      readonly exports: object;
      constructor(module, imports) {
        const entries = Object.entries(new Instance(module, imports).exports);
        this.exports = Object.fromEntries(
          entries.map(([name, value]) => [name, typeof value === 'function' ? trapping(value) : value]),
        );
      }
    },
  );
  return embedded(BINARY)() as WebAssembly.Module;
}

/** Fails the job at its first step, then its second, and so on until it ends. Returns its result. */
function failEachStep<T>(code: string, job: () => T, check = () => {}): T {
  for (let step = 0; ; step++) {
    fuse = step;
    try {
      const result = job();
      expect(step).toBeGreaterThan(0);
      return result;
    } catch (error) {
      if (!(error instanceof AciertoError)) throw error;
      expect(error.code).toBe(code);
    } finally {
      fuse = Infinity;
    }
    check();
  }
}

const next = random(1);
const bits = (length: number) => column(Uint8Array, length, () => +(next() < 0.4));
const shares = (length: number) => column(Float64Array, length, next);
const ROWS = 40;
const scored = (groups: number) => ({
  truth: bits(ROWS),
  scores: shares(ROWS),
  groups: { site: column(Array, ROWS, (row) => `site ${row % groups}`) },
});
const multilabel = () => ({
  truth: { data: bits(3 * ROWS), shape: [ROWS, 3] },
  scores: { data: shares(3 * ROWS), shape: [ROWS, 3] },
});

const CASES = [
  ['kept rows', {}, scored(2), scored(3)],
  ['binned rows', { binned: true }, scored(2), scored(3)],
  ['binned multilabel rows', { binned: true, multilabel: true }, multilabel(), multilabel()],
] as const;

describe.each([
  ['out-of-memory', () => void breakAllocations()],
  ['engine-failed', trappingEngine],
])('%s', (code, prepare) => {
  test.each(CASES)('leaves an evaluator of %s as it was', (_, options, first, second) => {
    const expected = new Evaluator(options).update(first).update(second).report();
    const evaluator = new Evaluator({ ...options, engine: prepare() }).update(first);
    const before = evaluator.serialize();
    failEachStep(
      code,
      () => evaluator.update(second),
      () => expect(evaluator.serialize().join()).toBe(before.join()),
    );
    expect(evaluator.report()).toEqual(expected);
  });

  test('does not spoil the next call', () => {
    const { truth, scores } = scored(1);
    const predicted = bits(ROWS);
    const calls = [
      (options) => f1(truth, predicted, { ...options, weights: scores }),
      (options) => rocAuc([...truth], scores, options),
      (options) => ranking(truth, scores, options).averagePrecision(),
      (options) => evaluate({ truth, predicted }, options),
      (options) => new Evaluator(options).update({ truth, scores }).update({ truth, scores }).report(),
      (options) => compare({ truth, models: { a: { predicted }, b: { predicted: truth } } }, options).models,
    ];
    const expected = calls.map((call) => call({}));
    const engine = prepare();
    expect(calls.map((call) => failEachStep(code, () => call({ engine })))).toEqual(expected);
  });
});

test.each(CASES.slice(1))('a merge of %s that runs out of memory leaves no trace', (_, options, first, second) => {
  const [evaluator, other] = [first, second].map((columns) => new Evaluator(options).update(columns));
  const before = evaluator.serialize();
  breakAllocations();
  failEachStep(
    'out-of-memory',
    () => evaluator.merge(other),
    () => expect(evaluator.serialize().join()).toBe(before.join()),
  );
  expect(evaluator.report().samples).toBe(2 * ROWS);
});

test('small batches outlive a failure to join them', () => {
  const evaluator = new Evaluator();
  const batch = { truth: [0, 1], scores: [0.2, 0.7] };
  for (let count = 0; count < 255; count++) evaluator.update(batch);
  breakAllocations();
  for (let count = 0; count < 2; count++) failEachStep('out-of-memory', () => evaluator.update(batch));
  expect(evaluator.report().matrix).toEqual([
    [257, 0],
    [0, 257],
  ]);
});

test('allocate gives ordinary arrays when no memory can be reserved', () => {
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(
    class {
      constructor() {
        throw new RangeError('could not allocate memory');
      }
    },
  );
  expect(allocate(2 ** 20, { truth: Uint8Array }).truth.buffer.byteLength).toBe(2 ** 20);
});

test('sorts of growing inputs make few arenas', () => {
  const engine = embedded(BINARY)() as WebAssembly.Module;
  const [truth, scores] = [bits(500_000), shares(500_000)];
  const { Memory } = WebAssembly;
  let made = 0;
  const construct = (Type, parameters) => {
    made++;
    return new Type(...parameters);
  };
  WebAssembly.Memory = new Proxy(Memory, { construct });
  try {
    for (let rows = 300_000; rows <= 500_000; rows += 20_000)
      rocAuc(truth.subarray(0, rows), scores.subarray(0, rows), { engine });
  } finally {
    WebAssembly.Memory = Memory;
  }
  // The workspace, an arena, and one of twice its size.
  expect(made).toBe(3);
});
