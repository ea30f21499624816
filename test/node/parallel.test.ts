// Workers run the built package, so these tests do too.
import { syncBuiltinESMExports } from 'node:module';
import threads from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { evaluate } from '../../dist/index.js';
import { evaluateInParallel } from '../../dist/node.js';

const received = vi.spyOn(threads, 'receiveMessageOnPort');
syncBuiltinESMExports();

/** The report from a run in which a worker did a job. Workers may miss the first. */
async function withWorkers(columns, options) {
  for (let attempt = 0; attempt < 50; attempt++) {
    received.mockClear();
    const report = await evaluateInParallel(columns, { ...options, threads: 3 });
    if (received.mock.results.some(({ value }) => value?.message.outcome)) return report;
  }
  throw new Error('No worker did a job.');
}

const filled = (Type, length, value) => new Type(length).map((_, at) => value(at));
const share = (at) => ((at * 7919) % 1_000_003) / 1_000_003;
const [rows, width] = [60_000, 40];
// A view that starts inside its buffer must be shared from the right place.
const data = filled(Float32Array, rows * width + 3, share).subarray(3);
const scores = { data, shape: [rows, width] };
const truth = filled(Int32Array, rows, (row) => (row * row + (row >> 3)) % width);
const weights = filled(Float64Array, rows, (row) => 0.1 + share(row));
const indicators = { data: filled(Uint8Array, rows * width, (at) => +(share(3 * at) < 0.05)), shape: [rows, width] };
const masked = { ...indicators, data: indicators.data.map((cell, at) => (share(5 * at) < 0.2 ? 255 : cell)) };

test.each([
  ['logits', { truth, scores }, { logits: true, topK: 5 }],
  ['weighted logits on the JS engine', { truth, scores, weights }, { logits: true, engine: 'js' }],
  ['multilabel scores', { truth: indicators, scores }, { multilabel: true }],
  ['masked multilabel scores', { truth: masked, scores }, { multilabel: true, ignore: 255 }],
  ['one column', { truth: indicators.data, scores: data }, {}],
])('%s give the report of one thread, to the last digit', async (_, columns, options) => {
  expect(await withWorkers(columns, options)).toEqual(evaluate(columns, options));
});

test('a later call does not change an earlier report, or see its scores', async () => {
  const others = { truth, scores: { ...scores, data: data.toReversed() } };
  const first = await withWorkers({ truth, scores }, { logits: true });
  expect(await withWorkers(others, { logits: true })).toEqual(evaluate(others, { logits: true }));
  expect(first).toEqual(evaluate({ truth, scores }, { logits: true }));
});

test('it refuses as evaluate does, by rejecting', async () => {
  const columns = { truth: [1, 0], scores: [0.5, Number.NaN] };
  await expect(evaluateInParallel(columns)).rejects.toMatchObject({ place: { argument: 'scores', row: 1 } });
  await expect(evaluateInParallel(columns, { threads: 0 })).rejects.toMatchObject({ code: 'invalid-option' });
  await expect(evaluateInParallel(columns, null)).rejects.toMatchObject({ code: 'invalid-option' });
});
