import { describe, expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';

const pair = (truth, other, options = {}, role = 'predicted') =>
  evaluateFile({ truth: new File([truth], 't.csv'), [role]: new File([other], 'p.csv') }, options);
const result = (samples, accuracy, skipped = 0) => ({ samples, skipped, metrics: { accuracy } });
const lines = (count, lineOf) => Array.from({ length: count }, (_, row) => `${lineOf(row)}\n`).join('');
const y = { truth: 'y', predicted: 'y' };

describe('blank lines shift nothing', () => {
  test('one that another file lacks is a missing value', async () => {
    const files = ['truth\ncat\n\ndog\ncat\nowl\n', 'predicted\ncat\ncat\ndog\n\nowl\n'] as const;
    await expect(pair(...files)).rejects.toThrow(/t\.csv, line 3: .*missing/);
    expect(await pair(...files, { missing: 'skip' })).toMatchObject(result(3, 1, 2));
    expect(await pair('\n1\n0\n1\n', '1\n1\n0\n\n', { missing: 'skip' })).toMatchObject(result(2, 1, 2));
  });

  test('or an empty list', async () => {
    expect(await pair('truth\na|b\n\n""\n', 'predicted\nb|a\na\n""\n', { multilabel: true })).toMatchObject(
      result(3, 2 / 3),
    );
  });

  test('one in every file, or at the end, is passed over', async () => {
    expect(await pair('truth\na\n\nb\na\n\n\n', 'predicted\r\na\r\n \r\nb\r\nb')).toMatchObject(result(3, 2 / 3));
    expect(await pair('word\ty\nHe\ta\n\nran\tb\n\nOff\ta\n', 'y\na\n\nb\nb\n', y)).toMatchObject(result(3, 2 / 3));
  });

  test('a row of empty scores keeps its place', async () => {
    const report = pair('truth\n0\n1\n1\n', 'p0,p1\n0.9,0.1\n,\n0.2,0.8\n', { missing: 'skip' }, 'scores');
    expect(await report).toMatchObject(result(2, 1, 1));
  });

  test('across chunks that end in different places', async () => {
    const rows = 600_000;
    const gap = (row) => (row % 7 ? '' : '\n');
    const truth = `truth\n${lines(rows, (row) => gap(row) + (row % 3))}`;
    expect(
      await pair(truth, `pad,y\n${lines(rows, (row) => `${gap(row)}xyz,${row % 3}`)}`, { predicted: 'y' }),
    ).toMatchObject(result(rows, 1));
  });
});

describe('the first line', () => {
  test("is pandas' header above text or fractions", async () => {
    expect(await pair('0\ncat\ndog\ncat\n', '0\ncat\ncat\ndog\n')).toMatchObject(result(3, 1 / 3));
    expect(await pair('truth\n1\n0\n', '0,1\n0.1,0.9\n0.8,0.2\n', {}, 'scores')).toMatchObject(result(2, 1));
  });

  test('is a label above others like it', async () => {
    expect(await pair('0\n1\n0\n1\n', '0\n1\n1\n1\n')).toMatchObject(result(4, 0.75));
    expect(await pair('0\n1\n0\n1\n', '0\n1\n1\n1\n', { header: true })).toMatchObject(result(3, 2 / 3));
  });

  test.each([
    ['only one file shows a header', '0\n1\n0\n', '0\n0.9\n0.2\n', 'scores'],
    ['0 is never a label again', `0\n${'1\n2\n'.repeat(20)}`, `0\n${'1\n2\n'.repeat(20)}`, 'predicted'],
    ['0 turns out to be a label', `0\n${'a\n'.repeat(99)}0\n`, `0\n${'a\n'.repeat(99)}0\n`, 'predicted'],
  ])('is asked about where %s', (_, truth, other, role) =>
    expect(pair(truth, other, {}, role)).rejects.toThrow(/header: true.*header: false/),
  );

  test('that comes again is the header among numbers, and is asked about among words', async () => {
    expect(await pair('truth\n1\ntruth\n0\n', '1\n0\n')).toMatchObject(result(2, 1));
    const named = ['spam\nham\nspam\n', 'spam\nspam\nspam\n', { truth: 'spam', predicted: 'spam' }] as const;
    await expect(pair(...named)).rejects.toThrow(/line 3: .*header: false.*`labels`/);
    expect(await pair(named[0], named[1], { ...named[2], labels: ['ham', 'spam'] })).toMatchObject(result(2, 0.5));
  });

  test('spaces split a line only where a column is named', async () => {
    const cities = 'New York\nNew Delhi\nNew York\n';
    expect((await pair(cities, cities)).labels).toEqual(['New Delhi', 'New York']);
    expect((await pair(cities, cities, { header: false, truth: '2', predicted: '2' })).labels).toEqual([
      'Delhi',
      'York',
    ]);
    await expect(pair(cities, cities, { header: false, truth: '1' })).rejects.toThrow(
      /separator: 'space'.*separator: 'tab'/,
    );
  });
});

describe('keys', () => {
  const table = (name, keys) => `${name},y\n${keys.map((key, row) => `${key},${row % 2}\n`).join('')}`;

  test.each([
    ['PassengerId', [1, 2, 3, 4], [5, 6, 7, 8]],
    ['uuid', ['a', 'b', 'c', 'd'], ['a', 'b', 'c', 'e']],
    ['sample', ['a', 'b', 'c', 'd'], ['d', 'c', 'b', 'x']],
    ['patient', [1, 1, 2, 2], [2, 2, 1, 1]],
    ['doc_id', [1, 1, 2, 2], [2, 2, 1, 1]],
    ['', [0, 1, 2, 3], [0, 1, 3, 2]],
  ])('that disagree are refused: "%s"', async (name, ours, theirs) => {
    const files = [table(name, ours), table(name, theirs)] as const;
    await expect(pair(...files, y)).rejects.toThrow(/not in the same order.*`id.*`byOrder`/);
    expect(await pair(...files, { ...y, byOrder: true })).toMatchObject(result(4, 1));
  });

  test.each([
    ['run_id', ['gold', 'gold', 'gold', 'gold'], ['new', 'new', 'new', 'new']],
    ['class_id', [0, 1, 0, 1], [0, 1, 1, 1]],
  ])('tell rows apart, which "%s" does not', async (name, ours, theirs) =>
    expect(await pair(table(name, ours), table(name, theirs), y)).toMatchObject(result(4, 1)),
  );

  test('are found beside the id of a run', () =>
    expect(pair('run_id,image,y\n7,a,0\n7,b,1\n', 'run_id,image,y\n7,b,1\n7,a,0\n', y)).rejects.toThrow(/"image"/));

  test('are found under two names', () =>
    expect(pair(table('id', [1, 2]), table('example_id', [2, 1]), y)).rejects.toThrow(/one name in both files/));

  test.each([
    ['seconds', [0.31, 0.52], [0.77, 0.12]],
    ['tokens', [31, 52], [77, 31]],
    ['valid', ['yes', 'yes'], ['yes', 'no']],
    ['id', ['007', '8.0'], [7, 8]],
  ])('do not include "%s" here', async (name, ours, theirs) =>
    expect(await pair(table(name, ours), table(name, theirs), y)).toMatchObject(result(2, 1)),
  );
});

describe('a join by id', () => {
  test.each([
    ['numbers', (row) => row * 1_000_003 - 7],
    ['text', (row) => (row % 2 ? `"é, ${row}"` : `日本-${row}`)],
    ['both', (row) => (row % 1000 ? row : `${row}e1`)],
  ])('pairs %s', async (_, idOf) => {
    const rows = 30_000;
    const file = (rowAt) => `id,y\n${lines(rows, (at) => `${idOf(rowAt(at))},${rowAt(at) % 11}`)}`;
    expect(
      await pair(
        file(Number),
        file((at) => (at * 7919) % rows),
        { id: 'id' },
      ),
    ).toMatchObject(result(rows, 1));
  });

  test('pairs timestamps by their instant, however they are spelt', async () => {
    const file = (times, labels) => `at,y\n${lines(3, (row) => `${times[row]},${labels[row]}`)}`;
    const files = [
      file(['2024-01-01 00:00:00', '2024-01-01 00:00:00.000250', '2024-01-01 09:30:00+09'], [0, 1, 2]),
      file(['2024-01-01T00:30:00.000Z', '2024-01-01T00:00:00.00025', '2024-01-01'], [2, 1, 0]),
    ] as const;
    expect(await pair(...files, { id: 'at' })).toMatchObject(result(3, 1));
    await expect(pair(...files, y)).rejects.toThrow(/not in the same order/);
  });

  test('takes several columns', async () => {
    const files = ['doc,n,y\na,1,0\na,11,1\na1,1,2\n', 'n,doc,y\n1,a1,2\n1,a,0\n11,a,1\n'] as const;
    for (const id of [['doc', 'n'], 'doc,n']) expect(await pair(...files, { id })).toMatchObject(result(3, 1));
    await expect(pair(...files, { ...y, id: 'doc' })).rejects.toThrow(
      /line 3: the id "a" is a duplicate of t\.csv, line 2/,
    );
  });

  test.each([
    ['id,y\n-5,0\n', /t\.csv, line 3: the id "日本" is not in p\.csv/],
    ['id,y\n日本,0\n-5,0\nabcde,1\n', /p\.csv, line 4: the id "abcde" is not in t\.csv/],
    ['id,y\n-5,0\n-5,1\n', /p\.csv, line 3: the id -5 is a duplicate of p\.csv, line 2/],
    ['id,y\n,0\n', /p\.csv, line 2: the id is missing/],
  ])('refuses %j', (other, message) =>
    expect(pair('id,y\n-5,0\n日本,1\n', other, { id: 'id' })).rejects.toThrow(message),
  );
});

describe('a bad row takes its partner with it', () => {
  const truth = 'id,y\n1,0\n2\n3,0\n4,1\n5,x,x\n6,1\n';
  const scores = 'id,p\n1,0.1\n2,0.9\n3,error\n4,0.9\n5\n6,0.8\n';

  test.each([{}, { id: 'id' }])('with %j', async (options) => {
    expect(await pair(truth, scores, { skipBadRows: true, ...options }, 'scores')).toMatchObject(result(3, 1, 3));
  });

  test('but excuses no other', () =>
    expect(pair(truth, `${scores}7,0.1\n8,0.1\n`, { skipBadRows: true, id: 'id' }, 'scores')).rejects.toThrow(
      /is not in t\.csv/,
    ));
});
