// Workers run the built package, so these tests do too.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluateFiles } from '../../dist/node.js';
import { command, file, json, refusal, scratch } from '../support/command.js';

/** Large enough to start workers, with few rows to count. */
const filler = 'x'.repeat(700);
const rows = 100_000;
const lines = (line) => Array.from({ length: rows }, (_, row) => line(row)).join('');
const scored = file(
  'scored.csv',
  `text,truth,score,site\n${lines((row) => `${filler},${+(row % 3 === 0)},${((row * 7919) % 1024) / 1024},s${row % 5}\r\n`)}`,
);

test('scores and groups are the same on any number of threads', async () => {
  const [one, three] = [
    await evaluateFiles(scored, { by: 'site', threads: 1 }),
    await evaluateFiles(scored, { by: 'site', threads: 3 }),
  ];
  expect(one.samples).toBe(rows);
  expect(three).toEqual(one);
});

test('quoted text that looks like rows is not counted, and lines still are', () => {
  const text = `text,truth,predicted\n${lines((row) => `"${'x,1,0\n'.repeat(120)}",${row % 2},${row % 2}\n`)}`;
  expect(json(file('quoted.csv', text), '--threads', '3').matrix).toEqual([
    [rows / 2, 0],
    [0, rows / 2],
  ]);
  expect(refusal(file('quoted.csv', `${text}x,1,\n`), '--threads', '3')).toContain(`line ${121 * rows + 2}:`);
});

test('the first fault is the one named', () => {
  const path = file(
    'faults.jsonl',
    lines((row) =>
      row === 60_000 || row === 90_000 ? '{"truth":\n' : `{"truth":1,"predicted":0,"text":"${filler.slice(500)}"}\n`,
    ),
  );
  for (const threads of ['1', '4']) expect(refusal(path, '--threads', threads)).toContain('line 60001:');
});

test('bytecode that is damaged, or made from other source, is not run', () => {
  const copy = join(scratch, 'edited');
  cpSync(dirname(command), copy, { recursive: true });
  const files = readdirSync(copy, { recursive: true, encoding: 'utf8' }).map((name) => join(copy, name));
  const small = file('small.csv', 'truth,predicted\n1,1\n');
  const output = () => spawnSync(process.execPath, [join(copy, 'cli.cjs'), small], { encoding: 'utf8' }).stdout;
  for (const path of files.filter((name) => name.endsWith('.cjs')))
    writeFileSync(path, readFileSync(path, 'utf8').replace('Confusion matrix', 'Confusion MATRIX'));
  expect(output()).toContain('Confusion MATRIX');
  for (const path of files.filter((name) => name.endsWith('.v8'))) writeFileSync(path, readFileSync(path).fill(0, 200));
  expect(output()).toContain('Confusion MATRIX');
});

test('a failed worker fails the run, and a small file needs none', () => {
  const alone = join(scratch, 'cli.cjs');
  cpSync(dirname(command), scratch, { recursive: true });
  file(
    'worker.cjs',
    "require('node:worker_threads').parentPort.once('message', ({ counter }) => { Atomics.add(counter, 0, 1); throw new Error('broken'); });",
  );
  const run = (...paths) => spawnSync(process.execPath, [alone, ...paths, '--threads', '2'], { encoding: 'utf8' });
  expect(run(...Array(40).fill(scored))).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/worker thread failed \(broken\)/),
  });
  expect(run(file('small.csv', 'truth,predicted\n1,1\n')).status).toBe(0);
});

test('a signal stops the library, and Ctrl-C the command', async () => {
  const controller = new AbortController();
  const reading = evaluateFiles([scored, scored], {
    threads: 2,
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await expect(reading).rejects.toHaveProperty('name', 'AbortError');

  const child = spawn(process.execPath, [command, ...Array(1000).fill(scored), '--threads', '2']);
  setTimeout(() => child.kill('SIGINT'), 300);
  expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
});
