// test/fixtures/formats.py wrote these files from table.json.
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';
import { blobSource } from '../../src/files/io/source.js';
import { openTable } from '../../src/files/open.js';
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

describe('Arrow', () => {
  const bytesOf = (...names) => new Blob(names.map((name) => readFileSync(fixture(name))));

  test('streams joined end to end are one table, unless their columns differ', async () => {
    expect((await evaluateFile(bytesOf('stream.arrows', 'stream.arrows'))).samples).toBe(120);
    await expect(evaluateFile(bytesOf('stream.arrows', 'delta.ipc'))).rejects.toThrow(/another Arrow stream/);
    await expect(evaluateFile(bytesOf('stream.arrows', 'table.json'))).rejects.toThrow(/damaged/);
    await expect(evaluateFile(bytesOf('lz4.feather', 'lz4.feather'))).rejects.toThrow(/joined end to end/);
  });

  test.each(['delta.ipc', 'replaced.ipc'])('the dictionary of %s changes between batches', async (name) => {
    const { labels, matrix } = await evaluateFile(bytesOf(name), { truth: 'truth', predicted: 'truth' });
    expect(Object.fromEntries(labels.map((label, at) => [label, matrix?.[at][at]]))).toEqual({ a: 2, b: 1, c: 2 });
  });

  test('batches share a dictionary, and the schema gives metadata', async () => {
    const open = (blob) => openTable(blobSource(blob, 'table'), { names: [] });
    const dictionaries: unknown[] = [];
    for await (const { columns } of (await open(bytesOf('delta.ipc'))).read([{ column: 'truth', use: 'label' }])) {
      expect(columns[0].type).toBe('ordered');
      dictionaries.push(columns[0].dictionary);
    }
    expect(dictionaries[0]).toEqual(['b', 'a', 'c']);
    expect(dictionaries[1]).toBe(dictionaries[0]);
    expect((await open(bytesOf('../matrix/pyarrow-layouts.arrows'))).metadata?.get('made by')).toBe('matrix.py');
  });

  test.each(['union', 'out'])('the column %s is refused by name, as it holds no labels', (predicted) =>
    expect(evaluateFile(bytesOf('../matrix/pyarrow-layouts.arrows'), { predicted })).rejects.toThrow(
      `column "${predicted}" holds neither`,
    ),
  );
});

test.each(['chats.pq', 'chats.ipc'])(
  'records and maps that separate files share are not read as keys: %s',
  async (name) => {
    const roles = { truth: `${fixture(name)}:truth`, predicted: `${fixture(name)}:predicted` };
    expect((await evaluateFiles([], roles)).metrics.accuracy).toBe(2 / 3);
  },
);

describe('.xlsx', () => {
  const read = (name, options = {}) => evaluateFiles(fixture(name), options);

  test('the sheet with the columns is read, past its title and its empty rows', async () => {
    expect((await read('titled.xlsx')).matrix).toEqual(labels.matrix);
    expect((await read('titled.xlsx', { truth: 'is_cat', scores: 'p_cat' })).metrics).toEqual(binary.metrics);
  });

  test('dates are groups, and a fault has the number of its row in the sheet', async () => {
    const day = table.truth.map((_, row) => (row % 2 ? '2024-03-01T12:20:00.000Z' : '2024-02-29'));
    const { groups } = evaluate({ truth: table.truth, predicted: table.predicted, groups: { day } });
    expect((await read('titled.xlsx', { by: 'day' })).groups).toEqual(groups);
    await expect(read('titled.xlsx', { predicted: 'gappy' })).rejects.toThrow(/row 7: column "gappy" is missing/);
  });

  test('one of several sheets must be named', async () => {
    await expect(read('two-sheets.xlsx')).rejects.toThrow(/sheets "old", "new".*sheet/);
    await expect(read('two-sheets.xlsx', { sheet: 'other' })).rejects.toThrow(/no sheet "other"/);
    expect((await read('two-sheets.xlsx', { sheet: 'old' })).metrics.accuracy).toBe(0);
    expect(await read('two-sheets.xlsx', { sheet: 'new', missing: 'skip' })).toMatchObject({ samples: 1, skipped: 1 });
  });

  test('a merged cell holds for each of its rows', async () => {
    const { groups } = await read('laid-out.xlsx', { sheet: 'merged', by: 'site' });
    expect(Object.fromEntries(groups.map(({ group, samples }) => [group.site, samples]))).toEqual({
      north: 3,
      south: 1,
    });
  });

  test("a table's totals are no row", async () =>
    expect(await read('laid-out.xlsx', { sheet: 'totals' })).toMatchObject({
      samples: 4,
      metrics: { accuracy: 0.75 },
    }));

  test('a formula that was never calculated is refused where it is used', async () => {
    expect((await read('laid-out.xlsx', { sheet: 'formulas' })).metrics.accuracy).toBe(0.75);
    await expect(read('laid-out.xlsx', { sheet: 'formulas', predicted: 'opposite' })).rejects.toThrow(
      /row 3: column "opposite" has a formula/,
    );
  });

  test('another archive is refused', () => expect(read('arrays.npz')).rejects.toThrow(/\.npz.*Unzip it/));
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

  test('a second array is refused, in a file and in a pipe', async () => {
    const once = readFileSync(fixture('truth-int64.npy'));
    const [predicted, twice] = [new Blob([once]), new Blob([once, once])];
    for (const truth of [twice, twice.stream()])
      await expect(evaluateFile({ truth, predicted })).rejects.toThrow(/more than one array/);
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
    await expect(join(key, entry)).rejects.toThrow(/line 2: column "id" is "a".*line 1 has 7/);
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
