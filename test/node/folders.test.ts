import { linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { evaluateFiles } from '../../src/node/index.js';
import { file, scratch } from '../support/command.js';

const ROW = 'truth,predicted\n1,1\n';

/** Writes files, by their paths inside a new folder. */
function folder(name, files) {
  for (const [path, content] of Object.entries(files)) file(`${name}/${path}`, content);
  return join(scratch, name);
}

test('a folder is its data files', async () => {
  const parts = folder('parts', {
    _SUCCESS: '',
    '.a.crc': '',
    'a.csv': ROW,
    'b.csv': 'Predicted,Truth\n1,0\n',
    'c.csv': 'truth,predicted\n',
  });
  expect((await evaluateFiles(parts)).matrix).toEqual([
    [0, 1],
    [0, 1],
  ]);
});

test('an empty part is passed over only in a job that finished', async () => {
  const job = folder('job', { 'part-0.json': '', 'part-1.json': '{"truth":1,"predicted":1}\n' });
  await expect(evaluateFiles(job)).rejects.toThrow(/part-0\.json.*empty/);
  file('job/_SUCCESS', '');
  expect((await evaluateFiles(job)).samples).toBe(1);
});

describe('partition folders', () => {
  const table = folder('run=1/table', {
    'site=a%2Fb%3D%C3%B1/truth=1/0.csv': 'predicted\n1\n0\n',
    'site=100%/truth=0/0.csv': 'predicted\n0\n',
    'site=__HIVE_DEFAULT_PARTITION__/truth=0/0.csv': 'predicted\n0\n',
  });

  test('are columns, with escapes and missing values', async () => {
    const { groups, metrics } = await evaluateFiles(table, { by: 'site' });
    expect(groups.map(({ group, samples }) => [group.site, samples])).toEqual([
      ['100%', 1],
      ['a/b=ñ', 2],
      [null, 1],
    ]);
    expect(metrics.accuracy).toBe(0.75);
  });

  test('count where files are named one by one, but not above what all of them share', async () => {
    const files = ['site=100%/truth=0/0.csv', 'site=a%2Fb%3D%C3%B1/truth=1/0.csv'].map((path) => join(table, path));
    expect((await evaluateFiles(files, { by: 'site' })).groups).toHaveLength(2);
    await expect(evaluateFiles(files, { by: 'run' })).rejects.toThrow(/no column "run"/);
  });

  test('may hold every role', async () => {
    const sorted = folder('sorted', { 'truth=a/pred=a/0.csv': 'name\nx\ny\n', 'truth=a/pred=b/0.csv': 'name\nz\n' });
    expect((await evaluateFiles(sorted)).matrix[0]).toEqual([2, 1]);
  });
});

test.each([
  ['_delta_log/0.json', 'day=1', /Delta.*delta_scan/],
  ['metadata/v1.metadata.json', 'data', /Iceberg.*iceberg_scan/],
  ['.hoodie/hoodie.properties', 'day=1', /Hudi/],
  ['_spark_metadata/0', 'day=1', /Spark stream/],
  ['_temporary/0/part-2.csv', 'day=1', /_temporary.*not finished/],
])('a table with %s is refused, from outside and from inside', async (mark, inner, message) => {
  const name = mark.split('/')[0].slice(1);
  const table = folder(name, { [mark]: '{}', [`${inner}/0.csv`]: ROW, [`${inner}/1.csv`]: ROW });
  const files = ['0.csv', '1.csv'].map((part) => join(table, inner, part));
  for (const paths of [[table], [join(table, inner)], files])
    await expect(evaluateFiles(paths)).rejects.toThrow(message);
  expect((await evaluateFiles(files[0])).samples).toBe(1);
});

test("Hugging Face's folders give the files that their state lists, of one split", async () => {
  const saved = folder('saved', {
    'dataset_dict.json': '{"splits": ["train", "test"]}',
    'test/state.json': '{"_data_files": [{"filename": "data-0.csv"}]}',
    'test/dataset_info.json': '{}',
    'test/data-0.csv': ROW,
    'test/cache-1.csv': ROW,
  });
  expect((await evaluateFiles(join(saved, 'test'))).samples).toBe(1);
  await expect(evaluateFiles(saved)).rejects.toThrow(/splits "train", "test"/);
});

test('no file counts twice', async () => {
  const [first, zipped] = [file('twice/a.csv', ROW), file('twice/a.csv.gz', gzipSync(ROW))];
  const [soft, hard] = ['soft.csv', 'hard.csv'].map((name) => join(scratch, name));
  symlinkSync(first, soft);
  linkSync(first, hard);
  for (const other of [first, `${scratch}/twice/../twice/a.csv`, soft, hard, zipped])
    await expect(evaluateFiles([other, first])).rejects.toThrow(/count twice/);
  await expect(evaluateFiles(join(scratch, 'twice'))).rejects.toThrow(/a\.csv\.gz.*beside "a\.csv"/);
  expect((await evaluateFiles([first, file('copy.csv', ROW)])).samples).toBe(2);
});
