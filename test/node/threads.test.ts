// Workers run the built package, so these tests do too.
import { spawnSync } from 'node:child_process';
import fs, { appendFileSync, copyFileSync, cpSync, mkdirSync, renameSync, statSync, truncateSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { evaluateFiles } from '../../dist/node.js';
import { command, file, inProject, json, refusal, scratch } from '../support/command.js';

/** Large enough to start workers, with few rows to count. */
const filler = 'x'.repeat(700);
const rows = 100_000;
const lines = (line) => Array.from({ length: rows }, (_, row) => line(row)).join('');
const cells = (row) => `${+(row % 3 === 0)},${((row * 7919) % 1021) / 1021},${((row * 31) % 1013) / 1013},s${row % 5}`;
const HEADER = 'text,truth,score,other,site\n';
const scored = file('scored.csv', HEADER + lines((row) => `${filler},${cells(row)}\r\n`));

/** The report, from a run in which this thread read too little to have made it alone. Workers may miss the first. */
async function withWorkers(path, options, size = statSync(path).size) {
  const reads = vi.spyOn(fs, 'readSync');
  syncBuiltinESMExports();
  try {
    for (let attempt = 0; attempt < 50; attempt++) {
      reads.mockClear();
      const report = await evaluateFiles(path, { ...options, threads: 3 });
      const bytes = reads.mock.results.reduce((total, { value }) => total + value, 0);
      expect(bytes).toBeGreaterThan(0);
      if (bytes < 0.9 * size) return report;
    }
    throw new Error('No worker read any of it.');
  } finally {
    reads.mockRestore();
    syncBuiltinESMExports();
  }
}

test.each([
  ['scores and groups', { by: 'site' }],
  ['sums of weights', { weights: 'other', by: 'site' }],
  ['binned scores', { binned: true }],
  ['columns that are matched to classes', { scores: 'score,other', labels: [0, 1] }],
])('%s are the same to the last digit on any number of threads', async (_, options) => {
  const alone = await evaluateFiles(scored, { scores: 'score', ...options, threads: 1 });
  expect(alone.samples).toBeGreaterThan(0.99 * rows);
  expect(await withWorkers(scored, { scores: 'score', ...options })).toEqual(alone);
});

test('workers give each file the columns of its folders', async () => {
  const text = `truth,predicted\n${'1,1\n0,1\n'.repeat(20_000)}`;
  for (let part = 0; part < 200; part++) {
    mkdirSync(join(scratch, `parts/day=${part % 4}`), { recursive: true });
    file(`parts/day=${part % 4}/${part}.csv`, text);
  }
  const { groups } = await withWorkers(join(scratch, 'parts'), { by: 'day' }, 200 * text.length);
  expect(groups.map(({ group, samples }) => [group.day, samples])).toEqual([0, 1, 2, 3].map((day) => [day, 2e6]));
});

test('quoted text that looks like rows is not counted, and lines still are', () => {
  const text = `text,truth,predicted\n${lines((row) => `"${'x,1,0\n'.repeat(120)}",${row % 2},${row % 2}\n`)}`;
  expect(json(file('quoted.csv', text), '--quote', 'double', '--threads', '3').matrix).toEqual([
    [rows / 2, 0],
    [0, rows / 2],
  ]);
  expect(refusal(file('quoted.csv', `${text}x,1,\n`), '--quote', 'double', '--threads', '3')).toContain(
    `line ${121 * rows + 2}:`,
  );
});

test('the first fault is the one named', () => {
  const record = `{"truth":1,"predicted":0,"text":"${filler.slice(300)}"}\n`;
  const path = file(
    'faults.jsonl',
    lines((row) => (row === 60_000 || row === 90_000 ? '{"truth":\n' : record)),
  );
  for (const threads of ['1', '4']) expect(refusal(path, '--threads', threads)).toContain('line 60001:');
});

test('bad rows are counted once, and named by their true lines', async () => {
  const bad = [40_000, 60_000, 80_000, 99_000];
  const path = file('bad.csv', HEADER + lines((row) => `${filler},${cells(row)}${bad.includes(row) ? ',more' : ''}\n`));
  const options = { scores: 'score', skipBadRows: true };
  const report = await withWorkers(path, options);
  expect(report).toMatchObject({ samples: rows - bad.length, skipped: bad.length });
  for (const row of bad) expect(JSON.stringify(report.notes)).toContain(`line ${row + 2}`);
  expect(await evaluateFiles(path, { ...options, threads: 1 })).toEqual(report);
});

test('a comparison is the same on any number of threads, and names the line of a fault', () => {
  const models = ['--scores', 'score', '--scores', 'other', '--threads'];
  expect(json('compare', scored, ...models, '3')).toEqual(json('compare', scored, ...models, '1'));
  const gap = file('gap.csv', HEADER + lines((row) => `${filler},${row === 70_000 ? '1,0.5,,s0' : cells(row)}\n`));
  expect(refusal('compare', gap, ...models, '3')).toContain('line 70002:');
});

test.each([
  ['cut short', (path) => truncateSync(path, 2 ** 25)],
  ['added to', (path) => appendFileSync(path, `x,${cells(1)}\n`)],
  ['written over', (path) => copyFileSync(scored, path)],
  ['replaced', (path) => renameSync(file('new.csv', `${HEADER}x,${cells(1)}\n`), path)],
])('a file that is %s during the run is refused', async (_, change) => {
  for (const threads of [1, 3]) {
    const path = join(scratch, 'live.csv');
    copyFileSync(scored, path);
    const onProgress = vi.fn().mockImplementationOnce(() => change(path));
    await expect(evaluateFiles(path, { scores: 'score', threads, onProgress })).rejects.toThrow(/changed while/);
  }
});

test('a failed worker fails the run, and a small file needs none', () => {
  const copy = join(scratch, 'broken');
  cpSync(dirname(command), copy, { recursive: true });
  file(
    'broken/worker.cjs',
    `require('node:worker_threads').workerData.once('message', ({ counters }) => {
      Atomics.add(counters, 0, 1);
      require('node:fs').writeFileSync(__dirname + '/taken', '');
      throw new Error('broken');
    });`,
  );
  // The first batch holds this thread up until the worker has taken a piece.
  const script = file(
    'broken/run.mjs',
    `import { evaluateFiles } from './node.js';
    import { existsSync } from 'node:fs';
    const onProgress = ({ totalBytes }) => {
      while (totalBytes > 1000 && !existsSync(new URL('taken', import.meta.url)));
    };
    const run = () => evaluateFiles(process.argv[2], { scores: 'score', threads: 2, onProgress });
    console.log(await run().then(({ samples }) => samples, ({ message }) => message));`,
  );
  file('broken/package.json', '{ "type": "module" }');
  const output = (path) => spawnSync(process.execPath, [script, path], { encoding: 'utf8' }).stdout;
  expect(output(scored)).toMatch(/worker thread failed \(broken\)/);
  expect(output(file('small.csv', 'truth,score\n1,0.9\n0,0.1\n'))).toBe('2\n');
});

test('a signal stops the reading, and the pool serves the next call', async () => {
  const controller = new AbortController();
  const options = { scores: 'score', threads: 3, signal: controller.signal, onProgress: () => controller.abort() };
  await expect(evaluateFiles(scored, options)).rejects.toHaveProperty('name', 'AbortError');
  expect((await withWorkers(scored, { scores: 'score' })).samples).toBe(rows);
});

test('calls at the same time share the pool', async () => {
  const run = (scores) => evaluateFiles(scored, { scores, threads: 3 });
  expect(await Promise.all([run('score'), run('other')])).toEqual([await run('score'), await run('other')]);
});

test('an idle pool does not keep the process alive', () => {
  const script = file(
    'idle.mjs',
    `import { evaluateFiles } from '${pathToFileURL(inProject('dist/node.js'))}';
    let [started, ended] = [0, 0];
    process.on('worker', (worker) => worker.on('exit', () => ended++) && started++);
    process.once('beforeExit', () => console.log(started, ended));
    await evaluateFiles(process.argv[2], { scores: 'score', threads: 2 });`,
  );
  expect(spawnSync(process.execPath, [script, scored], { encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '1 0\n',
  });
});
