import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseTime, periodName } from '../../src/files/filter/times.js';
import { evaluateFile } from '../../src/files/index.js';

const names = ['truth', 'score', 'amount', 'region', 'ts'];
const rows = [
  [1, 0.9, 5, 'eu', '2026-12-02T01:00:00Z'],
  [0, 0.8, 10, 'eu', '2026-12-01T23:30:00-02:00'],
  [1, 0.2, 99.5, 'NA', '2026-12-01 08:00:00'],
  [0, 0.1, 1000, '007', '2026-11-29'],
  [1, 0.7, null, null, null],
];
const csv = (body) => new File([[names, ...body].map((row) => `${row.join(',')}\n`).join('')], 'log.csv');
const jsonl = (body) =>
  new File(
    body.map((row) => `${JSON.stringify(Object.fromEntries(names.map((name, at) => [name, row[at]])))}\n`),
    'log.jsonl',
  );
const fixture = (name) => new File([readFileSync(new URL(`../fixtures/diagnosis/${name}`, import.meta.url))], name);
const sizes = ({ groups }) => groups.map(({ group, samples }) => [...Object.values(group), samples]);

test('times agree with Date, and impossible ones are NaN', () => {
  for (let time = -3e12; time < 8e12; time += 7_777_777_777) expect(parseTime(new Date(time).toISOString())).toBe(time);
  for (const text of [
    '2024-02-29 23:00-01',
    '2024/03/01',
    '2024-03',
    '2024-03-01T05:30:00+0530',
    '2024-03-01 00:00:00 UTC',
  ])
    expect(parseTime(text), text).toBe(Date.UTC(2024, 2, 1));
  for (const text of ['2026-02-29', '2026-13-01', '01/12/2026', '2026-12-01T25:00', '2026-12-01T08:00 CET', '20261201'])
    expect(parseTime(text), text).toBeNaN();
  expect([-4, -3, 3, 4].map((day) => periodName('week', day))).toEqual([
    '1969-12-22',
    '1969-12-29',
    '1969-12-29',
    '1970-01-05',
  ]);
});

describe.each([
  ['CSV', csv, 'wasm'],
  ['JSON Lines', jsonl, 'wasm'],
  ['JSON Lines', jsonl, 'js'],
] as const)('%s', (_, file, engine) => {
  const read = (options, body: unknown[][] = rows) => evaluateFile(file(body), { engine, scores: 'score', ...options });

  test.each([
    ['region=eu', 2],
    ['region!=eu', 3],
    ['region=NA', 1],
    ['region=007', 1],
    ['region=', 1],
    ['amount=10.0', 1],
    ['amount<10', 1],
    ['amount<=10', 2],
    ['amount>10', 2],
    ['amount!=10', 4],
    ['ts=2026-12-02', 2],
    ['ts<=2026-12-01', 2],
    ['ts>2026-12-02T01:00Z', 1],
    ['ts=2026-11', 1],
    ['day(ts)=2026-12-01', 1],
    [['region=eu', 'amount>=10'], 1],
  ])('%s', async (where, samples) => expect((await read({ where })).samples).toBe(samples));

  test('ranges and periods come in their order', async () => {
    expect(sizes(await read({ by: 'cut(amount,9,100)' }))).toEqual([
      ['[-inf, 9)', 1],
      ['[9, 100)', 2],
      ['[100, inf)', 1],
      [null, 1],
    ]);
    expect(sizes(await read({ by: 'week(ts)' }))).toEqual([
      ['2026-11-23', 1],
      ['2026-11-30', 3],
      [null, 1],
    ]);
  });

  test('a bad value counts only in a row that is kept', async () => {
    const body = [...rows, [1, 'pending', 'much', 'us', 'soon']];
    const line = file === csv ? 7 : 6;
    expect((await read({ where: ['amount>=0', 'region=eu'], by: 'day(ts)' }, body)).samples).toBe(2);
    await expect(read({ where: 'region!=eu' }, body)).rejects.toMatchObject({ location: { line, column: 'score' } });
    const sound = [...rows, [1, 0.5, 'much', 'us', 'soon']];
    await expect(read({ where: 'amount>=0' }, sound)).rejects.toMatchObject({ location: { line, column: 'amount' } });
    await expect(read({ by: 'day(ts)' }, sound)).rejects.toMatchObject({ location: { line, column: 'ts' } });
    expect(await read({ where: 'ts>=2026-12-01', skipBadRows: true }, sound)).toMatchObject({ samples: 3, skipped: 1 });
  });
});

test.each([
  [{ where: 'region' }, 'has none of'],
  [{ where: 'amount=>5' }, 'is not one condition'],
  [{ where: 'region=eu and amount>5' }, 'is not one condition'],
  [{ where: 'ts>=12/01/2026' }, 'neither a number nor a date'],
  [{ where: 'amount>much' }, 'cannot be compared'],
  [{ where: 'regoin=eu' }, 'has no column "regoin"'],
  [{ where: 'region=EU' }, 'no row meets'],
  [{ by: 'cut(amount,100,10)' }, 'rising order'],
  [{ by: 'day(amount)' }, 'not a date'],
])('%o is refused', (options, words) => expect(evaluateFile(csv(rows), options)).rejects.toThrow(words));

test.each(['log.parquet', 'log.arrow'])('%s is filtered within and across its row groups', async (name) => {
  const expected = {
    'amount<=0.1': 2,
    'amount>=99.9': 2001,
    'amount=100': 1,
    'region=us': 1800,
    'ts=2026-12-07': 144,
    'text=note 2001': 1,
  };
  for (const [where, samples] of Object.entries(expected))
    expect((await evaluateFile(fixture(name), { where, labels: [0, 1] })).samples, where).toBe(samples);
  expect(sizes(await evaluateFile(fixture(name), { by: 'week(ts)' })).map(([, samples]) => samples)).toEqual([
    864, 1008, 1008, 120,
  ]);
});

test('grouping by thousands of numbers points to cut()', async () => {
  const { notes } = await evaluateFile(fixture('log.parquet'), { by: 'amount' });
  expect(notes.find(({ code }) => code === 'many-values')?.message).toContain('cut(amount,');
});
