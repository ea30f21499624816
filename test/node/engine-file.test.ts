// dist/engine.wasm is for hosts that compile no bytes at run time, so with it nothing else may be compiled.
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { compare, evaluate } from '../../dist/index.js';
import { evaluateFiles } from '../../dist/node.js';
import { file, inProject, json } from '../support/command.js';

const engine = new WebAssembly.Module(readFileSync(inProject('dist/engine.wasm')));
const compiled = vi.fn();

beforeAll(() => {
  const { Module } = WebAssembly;
  const refusing = new Proxy(Module, {
    construct() {
      compiled();
      throw new WebAssembly.CompileError('This host compiles no bytes.');
    },
  });
  WebAssembly.Module = refusing;
  return () => {
    WebAssembly.Module = Module;
  };
});
// Zstandard's own module is tried, and its decoder in JavaScript then takes over.
afterEach(({ task }) => {
  if (!task.name.includes('zstd')) expect(compiled).not.toHaveBeenCalled();
  compiled.mockClear();
});

const column = (Type, length, value) => Type.from({ length }, (_, at) => value(at));
const rows = 3000;
const truth = column(Uint8Array, rows, (row) => row % 3);
const binary = truth.map((label) => +(label === 0));
const scores = column(Float32Array, 3 * rows, (at) => ((at * 7919) % 1021) / 1021);

function expectClose(metrics, expected) {
  expect(Object.keys(metrics)).toEqual(Object.keys(expected));
  for (const name in expected)
    if (Number.isFinite(expected[name])) expect(metrics[name], name).toBeCloseTo(expected[name], 9);
}

test.each([
  ['labels', { truth, predicted: binary }, {}],
  ['scores', { truth: binary, scores: scores.subarray(0, rows) }, { intervals: true }],
  ['binned scores', { truth: binary, scores: scores.subarray(0, rows) }, { binned: true }],
  ['logits', { truth, scores: { data: scores, shape: [rows, 3] } }, { logits: true, topK: 2 }],
])('it evaluates %s as the JS engine does', (_, columns, options) => {
  const metricsOn = (engine) => evaluate(columns, { ...options, engine }).metrics;
  expectClose(metricsOn(engine), metricsOn('js'));
});

test('it compares models', () => {
  const models = { a: { scores: scores.subarray(0, rows) }, b: { scores: scores.subarray(rows, 2 * rows) } };
  const metricsOn = (engine) => compare({ truth: binary, models }, { engine }).models.b.metrics;
  expectClose(metricsOn(engine), metricsOn('js'));
});

const records = Array.from(binary, (label, row) => ({ truth: label, score: scores[row] }));
const csv = `truth,score\n${records.map(({ truth, score }) => `${truth},${score}\n`).join('')}`;

test.each([
  ['run.csv', csv],
  ['run.csv.gz', gzipSync(csv)],
  ['run.jsonl', records.map((record) => JSON.stringify(record)).join('\n')],
  ['run.json', JSON.stringify(records)],
])('it reads %s', async (name, content) => {
  const { metrics } = await evaluateFiles(file(name, content), { engine });
  expectClose(metrics, evaluate({ truth: binary, scores: scores.subarray(0, rows) }, { engine: 'js' }).metrics);
});

const fixture = (name) => inProject(`test/fixtures/formats/${name}`);
const TABLES = [
  'snappy.parquet',
  'zstd.parquet',
  'lz4.parquet',
  'gzip.parquet',
  'lz4.feather',
  'zstd.feather',
  'titled.xlsx',
];

test.each(TABLES)('it reads %s as the command does', async (name) => {
  const { metrics } = await evaluateFiles(fixture(name), { truth: 'truth', predicted: 'predicted', engine });
  expectClose(metrics, json(fixture(name), '--truth', 'truth', '--predicted', 'predicted').metrics);
});

test('it reads .npy files as the command does', async () => {
  const [truth, scores] = [fixture('truth-int64.npy'), fixture('scores-fortran.npy')];
  const { metrics } = await evaluateFiles([], { truth, scores, engine });
  expectClose(metrics, json('--truth', truth, '--scores', scores).metrics);
});
