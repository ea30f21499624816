// test/fixtures/formats.py wrote these files from table.json.
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';
import { evaluate } from '../../src/index.js';
import { evaluateFiles } from '../../src/node/index.js';
import { file, inProject } from '../support/command.js';

const fixture = (name) => inProject(`test/fixtures/formats/${name}`);
const table = JSON.parse(readFileSync(fixture('table.json'), 'utf8'));
const tables = readdirSync(fixture('')).filter((name) => /parquet|feather|arrow/.test(name) && name !== 'runs.parquet');
const labels = evaluate({ truth: table.truth, predicted: table.predicted });
const matrix = evaluate({ truth: table.code, scores: table.probs });
const binary = evaluate({ truth: table.is_cat, scores: table.p_cat });

describe.each(tables)('%s', (name) => {
  const read = (options) => evaluateFiles(fixture(name), options);

  test('gives labels, scores, lists and nested values', async () => {
    expect(await read({})).toEqual(labels);
    expect(await read({ predicted: 'out.label' })).toEqual(labels);
    expect(await read({ truth: 'is_cat', scores: 'p_cat' })).toEqual(binary);
    expect(await read({ truth: 'code', scores: 'probs' })).toEqual(matrix);
    expect(await read({ truth: 'is_cat', scores: 'probs[0]' })).toEqual(binary);
    const lists = { truth: table.truth.map((label) => [label]), predicted: table.tags };
    expect(await read({ predicted: 'tags', multilabel: true })).toEqual(evaluate(lists, { multilabel: true }));
  });

  test('names the row of a null, or skips it', async () => {
    await expect(read({ predicted: 'gappy' })).rejects.toThrow(/row 4: column "gappy" is missing/);
    expect(await read({ predicted: 'gappy', missing: 'skip' })).toMatchObject({
      samples: 51,
      skipped: 9,
      metrics: { accuracy: 1 },
    });
  });

  test('reads from a gzipped stream, and refuses a cut file', async () => {
    const bytes = readFileSync(fixture(name));
    expect(await evaluateFile(new Blob([gzipSync(bytes)]).stream())).toEqual(labels);
    await expect(evaluateFiles(file(name, bytes.subarray(0, bytes.length * 0.8)))).rejects.toThrow(
      /cut short or damaged/,
    );
  });
});

test('a Parquet page that fails its checksum is refused', async () => {
  const bytes = readFileSync(fixture('v2.parquet'));
  bytes[bytes.indexOf('dog')] ^= 1;
  await expect(evaluateFiles(file('flipped.parquet', bytes))).rejects.toThrow(/checksum/);
});

test.each(['wasm', 'js'])('a Parquet code outside its dictionary is refused by %s', async (engine) => {
  const bytes = readFileSync(fixture('runs.parquet'));
  // Three runs of 100, with the codes 0, 1 and 2.
  bytes[bytes.indexOf(Buffer.from([200, 1, 0, 200, 1, 1, 200, 1, 2])) + 8] = 3;
  expect((await evaluateFiles(fixture('runs.parquet'), { engine })).metrics.rocAuc).toBe(1);
  await expect(evaluateFile(new Blob([bytes]), { engine })).rejects.toThrow(/outside its dictionary/);
});

describe('.npy', () => {
  const pair = (truth, scores, options = {}) =>
    evaluateFiles([], { truth: fixture(`${truth}.npy`), scores: fixture(`${scores}.npy`), ...options });

  test.each(['truth-int64', 'truth-big-endian', 'truth-float', 'truth-one-hot'])('%s', async (truth) => {
    expect(await pair(truth, 'scores-float16')).toEqual(matrix);
    expect(await pair(truth, 'scores-fortran')).toEqual(matrix);
  });

  test('booleans, text and a matrix of one column', async () => {
    expect(await pair('truth-bool', 'scores-column')).toEqual(binary);
    expect((await pair('truth-text', 'scores-fortran', { labels: ['cat', 'dog', 'ñu'] })).metrics).toEqual(
      matrix.metrics,
    );
  });

  test('a pickle and a cut file are refused', async () => {
    await expect(pair('pickled', 'scores-column')).rejects.toThrow(/pickled/);
    const cut = file('cut.npy', readFileSync(fixture('truth-int64.npy')).subarray(0, -8));
    await expect(evaluateFiles([], { truth: cut, predicted: cut })).rejects.toThrow(/cut\.npy.*cut short/);
  });
});

describe('separate files', () => {
  const join = (truth, predicted, options = {}) => evaluateFiles([], { truth, predicted, ...options });
  const key = file('key.csv', 'id,y\na,1\nb,0\n007,1\n');

  test('join by id, across formats', async () => {
    const entry = file('entry.jsonl', '{"id":7,"y":0}\n{"id":"a","y":1}\n{"id":"b","y":0}\n');
    expect((await join(key, entry, { id: 'id' })).matrix).toEqual([
      [1, 0],
      [1, 1],
    ]);
    await expect(join(key, entry)).rejects.toThrow(/line 2 has the id "a".*line 1 has 7/);
  });

  test.each([
    ['id,y\na,1\nb,0\n7,1\na,0\n', /line 5: the id "a" is a duplicate of .*line 2/],
    ['id,y\na,1\nb,0\n', /key\.csv, line 4: the id 7 is not in/],
    ['id,y\na,1\nb,0\n7,1\nz,0\n', /other\.csv, line 5: the id "z" is not in/],
    ['id,y\n7,1\nb,\na,1\n', /other\.csv, line 3: column "y" is missing/],
  ])('a fault in %j is placed', (text, message) =>
    expect(join(key, file('other.csv', text), { id: 'id' })).rejects.toThrow(message),
  );

  test('join by order when their chunks differ', async () => {
    const truth = Array.from({ length: 300_001 }, (_, row) => row % 7);
    const predicted = truth.map((label, row) => (row % 11 ? label : 0));
    const paths = [
      file('long.txt', truth.join('\n')),
      file('long.jsonl', predicted.map((pred) => `{"pred":${pred}}\n`).join('')),
    ];
    expect(await join(...paths)).toEqual(evaluate({ truth, predicted }));
  });

  test('the first line of one column', async () => {
    const samples = async (text, column = '') =>
      (await join(file('one.txt', text) + column, file('one.txt', text) + column)).samples;
    expect(await samples('label\nbig cat\nbig dog\n')).toBe(2);
    expect(await samples('kind\n1\n0\n')).toBe(2);
    expect(await samples('kind\na\nb\n', ':kind')).toBe(2);
    expect(await samples('big cat\nbig dog\nbig cat\n')).toBe(3);
    expect(await samples(`rare\n${'a\n'.repeat(1_200_000)}rare\n`)).toBe(1_200_002);
    await expect(samples('kind\na\nb\n')).rejects.toThrow(/may be a header or a label/);
  });

  test('a bare matrix of numbers', async () => {
    const scores = file(
      'scores.txt',
      table.probs.map((row) => row.map((score) => score.toExponential(18)).join(' ')).join('\n'),
    );
    expect(await evaluateFiles([], { truth: fixture('truth-int64.npy'), scores })).toEqual(matrix);
  });
});
